/* What a folder holds, and how a file begins. Each task takes the request's path, and succeeds
 * even if that cannot be read. None opens anything but a folder or a regular file. */
#ifndef TUI_WORK_FILES_H
#define TUI_WORK_FILES_H

#include <limits.h>
#include <time.h>

#include "tui/work/product.h"

/* In the order in which they are listed. */
typedef enum file_class {
    FILE_FOLDER,
    FILE_INPUT, /* by its name, or a folder of cells */
    FILE_OTHER,
    FILE_PIPE,
    FILE_UNUSABLE /* a device, a socket or a broken link */
} file_class;

typedef struct file_entry {
    const char *name, *kind;
    file_class class;
    bool is_folder;
    int64_t size; /* of a regular file, or else -1 */
    time_t changed;
} file_entry;

enum { MOST_FILES = 100000 };

/* The data of files_list. The first entry is the parent, if there is one. */
typedef struct listing {
    char place[PATH_MAX]; /* its full path */
    int error;            /* an errno, or 0 */
    bool is_cut;          /* it has more than MOST_FILES */
    int32_t count;
    file_entry *entries;
} listing;

/* The path is empty, for the working folder, or ends in a slash. */
ms_status files_list(product *made, ms_context *context);

/* The data of the next two, beside the product's preview. */
typedef struct glimpse {
    int64_t size; /* -1 unless it is a regular file */
    char notes[MS_MESSAGE_SIZE];
    ms_status refusal; /* or MS_OK */
    char cause[MS_MESSAGE_SIZE];
    char head[4096]; /* empty unless it is text */
} glimpse;

/* Its first rows or lines. */
ms_status files_peek(product *made, ms_context *context);
/* The same, and if it is small, what comes of loading it without options. */
ms_status files_try(product *made, ms_context *context);

/* A shared copy of the text, for a request; or NULL. */
const char *files_share_path(const char *path);
/* 12.3 MB */
ms_view_number files_size(int64_t bytes);

#endif
