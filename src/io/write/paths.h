/* Where the path of an output leads. */
#ifndef MS_IO_PATHS_H
#define MS_IO_PATHS_H

#include <modscope/io.h>
#include <sys/stat.h>

/* As stat, where "-" stands for the descriptor `standard`. Returns whether the file exists. */
bool ms_path_facts(const char *path, int standard, struct stat *facts);
bool ms_is_same_file(const struct stat *left, const struct stat *right);
/* The length of a path up to and with its last slash. */
int ms_folder_length(const char *path);

/* The end of a chain of symbolic links, which need not exist, for free(); or NULL with errno set.
 * The chain stops at a name such as /dev/fd/3, and *descriptor is then its number, or else -1. */
char *ms_follow_links(const char *path, int *descriptor);
/* Whether such a name is of this process's descriptor, and not of another's. */
bool ms_is_own_descriptor(const char *path, int descriptor);

ms_status ms_refuse_replacing_input(const char *path, ms_context *context);

/* How many bytes of folders begin both paths, of the first `most` of `first`. */
size_t ms_shared_folders(const char *first, const char *other, size_t most);

#endif
