/* Keeping edits and studies that would be lost, in $XDG_STATE_HOME/modscope. */
#ifndef TUI_MODEL_RESCUE_H
#define TUI_MODEL_RESCUE_H

#include <limits.h>

#include "tui/model/study.h"

typedef struct rescue_path {
    char text[PATH_MAX];
} rescue_path;

/* Writes a new file that --init takes. It measures nothing, so it is quick. */
ms_status rescue_save(unsaved edits, rescue_path *path, ms_context *context);
/* Writes the table of a finished study. */
ms_status rescue_save_study(const findings *found, rescue_path *path, ms_context *context);
/* Leaves word of a saved file for the next start. */
ms_status rescue_leave_notice(const rescue_path *path, ms_context *context);
/* True once for the notices left; `paths` then lists their files. */
bool rescue_take_notice(rescue_path *paths);

#endif
