/* What a result was computed from, small enough to keep after its graph is gone. The table of
 * settings says which of them matter to what. */
#ifndef TUI_MODEL_PROVENANCE_H
#define TUI_MODEL_PROVENANCE_H

#include "analysis/workspace.h"

/* A shared object. */
typedef struct provenance {
    ms_settings *settings;
    int64_t file_time, file_size; /* when it was read, for it may have changed by the next time */
} provenance;

/* The file is as `read` found it, or with NULL as it is now. NULL if memory runs out. */
provenance *provenance_create(const ms_settings *settings, const provenance *read);
bool provenance_same_file(const provenance *left, const provenance *right);
/* Whether two graphs, or the objectives on them, differ. `text` then says what `then` had. */
bool provenance_differs(const provenance *then, const provenance *now, char *text, size_t size);

/* The method of a study, which the keys 1-5 do not choose. */
const char *settings_study_method(const ms_settings *settings);
/* Whether they agree in all that a study of this kind reads, but for files of labels. */
bool settings_same_study(ms_command kind, const ms_settings *left, const ms_settings *right);

#endif
