/* Explorations that are saved unasked, in $XDG_STATE_HOME/modscope. While one is in use, a locked
 * marker stands beside it. A marker without its lock is therefore that of a program that ended
 * without warning, however it did, and the next start tells of its file. */
#ifndef TUI_WORK_RECOVERY_H
#define TUI_WORK_RECOVERY_H

#include <limits.h>

#include <modscope/exploration.h>

/* Start from zeros. */
typedef struct recovery_file {
    char path[PATH_MAX]; /* empty until it has a name */
    int marker;
} recovery_file;

/* The first call gives the file a new name, and later ones replace it. */
ms_status recovery_save(recovery_file *self, const ms_snapshot *snapshot,
                        const ms_viewpoint *viewpoint, ms_context *context);

typedef enum recovery_fate { RECOVERY_REMOVE, RECOVERY_KEEP, RECOVERY_ANNOUNCE } recovery_fate;

/* Leaves it as at the start. */
void recovery_close(recovery_file *self, recovery_fate fate);
/* Lists, once, the files that are to be announced. False if there are none. */
bool recovery_take_news(char *paths, size_t size);

#endif
