/* The parts of ms_workspace_account, which a sentence for a methods section has too. */
#ifndef MS_ANALYSIS_ACCOUNT_H
#define MS_ANALYSIS_ACCOUNT_H

#include <modscope/figure_options.h>

/* As " from standardized features", or empty. */
ms_account ms_account_of_features(const ms_workspace *workspace);
/* Those that shape the graph, as "threshold 0.2, binarize". */
ms_account ms_account_of_settings(const ms_settings *settings);
ms_account ms_account_of_edits(bool by_hand, int32_t pins);

#endif
