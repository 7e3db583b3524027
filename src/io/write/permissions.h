/* Carrying a file's owner, permissions and extended attributes over to its replacement. */
#ifndef MS_IO_PERMISSIONS_H
#define MS_IO_PERMISSIONS_H

#include <sys/stat.h>

/* Gives the open file, which only its owner may use so far, all that this user may give it of the
 * file at `path`, whose facts are `old`. What cannot be kept narrows access, and never widens it.
 */
void ms_copy_permissions(const char *path, const struct stat *old, int file);

#endif
