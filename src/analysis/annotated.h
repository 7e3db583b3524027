/* The annotations of a workspace, and their use in place of label files. */
#ifndef MS_ANALYSIS_ANNOTATED_H
#define MS_ANALYSIS_ANNOTATED_H

#include <modscope/analysis.h>

#include "analysis/settings.h"

/* The dataset's own, and then those of the setting `annotations`: a shared object, or NULL. Adds to
 * *notes, which are NULL or from malloc. */
ms_status ms_gather_annotations(const ms_settings *settings, const ms_dataset *dataset,
                                ms_annotations **annotations, char **notes, ms_context *context);

/* Whether there is such a file or attachment, which comes before an annotation of that title. */
bool ms_names_a_file(const ms_settings *settings, const char *path);
/* As ms_read_labels_for, but where there is no such file, `path` is the title of an annotation. */
ms_status ms_read_labels_or_annotation(const ms_settings *settings, const char *path,
                                       const ms_dataset *dataset, const ms_annotations *annotations,
                                       ms_labeling **labeling, ms_context *context);

/* Lists them in the summary and, for `info`, in the notes. */
ms_status ms_summarize_annotations(ms_result *self, ms_context *context);

#endif
