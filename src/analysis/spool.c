#include "analysis/spool.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/context.h"

static ms_status fail(ms_context *context) {
    return MS_FAIL_AT(context, MS_ERROR_SYSTEM, "standard input", 0, "cannot keep a copy: %s",
                      strerror(errno));
}

static ms_status drain(FILE *copy, ms_context *context) {
    enum { PATIENCE_MILLISECONDS = 50 };
    char block[1 << 16];
    for (;;) {
        MS_TRY(ms_report(context, "reading standard input", NAN));
        if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, PATIENCE_MILLISECONDS) <= 0)
            continue;
        ssize_t size = read(STDIN_FILENO, block, sizeof block);
        if (size == 0)
            return fflush(copy) == 0 ? MS_OK : fail(context);
        if (size < 0 ? errno != EINTR : fwrite(block, (size_t)size, 1, copy) != 1)
            return fail(context);
    }
}

ms_status ms_rewind_input(ms_context *context) {
    if (isatty(STDIN_FILENO))
        return MS_FAIL_AT(context, MS_ERROR_INPUT, "standard input", 0,
                          "it is the terminal; pipe the data in, or name a file");
    if (lseek(STDIN_FILENO, 0, SEEK_SET) == 0)
        return MS_OK;
    FILE *copy = tmpfile();
    if (!copy)
        return fail(context);
    ms_status status = drain(copy, context);
    bool replaced = dup2(fileno(copy), STDIN_FILENO) >= 0;
    fclose(copy);
    if (!replaced || lseek(STDIN_FILENO, 0, SEEK_SET) != 0 ||
        (status != MS_OK && ftruncate(STDIN_FILENO, 0) != 0))
        return fail(context);
    return status;
}
