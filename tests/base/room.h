/* Tests under a cap on memory, each in a process of its own. */
#ifndef TESTS_BASE_ROOM_H
#define TESTS_BASE_ROOM_H

#include <sys/resource.h>

#include "support/check.h"

enum { MEBIBYTE = 1 << 20 };

/* Caps RLIMIT_AS or RLIMIT_DATA at what is in use and so much more. */
void room_leave(int resource, int mebibytes);
/* Requires `check` to return true in a child process, and not to hang. Skips the test where caps do
 * not work: under a sanitizer or an emulator, or without /proc. */
void room_check(bool (*check)(void));

#endif
