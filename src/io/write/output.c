/* Files written whole or not at all. */
#include "io/write/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/context.h"
#include "base/numeric.h"
#include "io/write/paths.h"
#include "io/write/permissions.h"

static ms_status fail_to_write(const char *name, int cause, ms_context *context) {
    if (cause == ECANCELED || cause == EINTR)
        return MS_FAIL(context, MS_CANCELLED, "cancelled");
    if (cause == ENOMEM)
        return MS_FAIL_MEMORY(context);
    return MS_FAIL_AT(context, MS_ERROR_SYSTEM, name, 0, "cannot write: %s%s",
                      cause == ENOSPC ? "the disk is full: " : "", strerror(cause));
}

static bool is_input(const struct stat *facts, const char *const *inputs) {
    struct stat other;
    for (; inputs && *inputs; inputs++)
        if (ms_path_facts(*inputs, STDIN_FILENO, &other) && ms_is_same_file(facts, &other))
            return true;
    return false;
}

/* Gives the temporary file a name beside the target, and creates it if it is not yet open. It is
 * made by open and not by mkstemp, so that a new file gets the modes that the umask allows. */
static bool name_temporary(ms_output *output, mode_t mode) {
    int folder = ms_folder_length(output->target);
    size_t size = (size_t)folder + 64;
    char *name = ms_allocate(size, 1);
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", output->descriptor);
    bool is_open = output->descriptor >= 0;
    for (int attempt = 0; name; attempt++) {
        snprintf(name, size, "%.*s.modscope-%ld-%d.tmp", folder, output->target, (long)getpid(),
                 attempt);
        if (!is_open)
            output->descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (is_open ? linkat(AT_FDCWD, self, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0
                    : output->descriptor >= 0) {
            output->temporary = name;
            return true;
        }
        if (errno != EEXIST)
            break;
    }
    free(name);
    return false;
}

/* Where the system allows, the file has no name until it is whole, so a kill leaves nothing. */
static bool create_temporary(ms_output *output, const struct stat *old) {
    mode_t mode = old ? 0600 : 0666;
#ifdef O_TMPFILE
    char folder[PATH_MAX + 2];
    snprintf(folder, sizeof folder, "%.*s.", ms_folder_length(output->target), output->target);
    if (access("/proc/self/fd", X_OK) == 0)
        output->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
#endif
    if (output->descriptor < 0 && !name_temporary(output, mode))
        return false;
    output->owned = true;
    if (old)
        ms_copy_permissions(output->target, old, output->descriptor);
    return true;
}

/* The standard stream that is open on this file, as in `-o log >>log`, or -1. */
static int standard_stream(const struct stat *facts) {
    struct stat stream;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &stream) == 0 && ms_is_same_file(facts, &stream))
            return descriptor;
    return -1;
}

/* Whoever opened a descriptor chose whether to erase or to append, and will close it. */
static bool borrow(ms_output *output, int descriptor) {
    int flags = fcntl(descriptor, F_GETFL);
    output->descriptor = descriptor;
    errno = EBADF;
    return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

/* `old` is what the path holds, or NULL. False with errno set. A trial leaves devices shut: opening
 * a FIFO waits for its reader, and closing it ends the data. */
static bool attach(ms_output *output, const char *path, const struct stat *old, bool trial) {
    int named = -1;
    if (strcmp(path, "-") == 0)
        return borrow(output, STDOUT_FILENO);
    output->target = ms_follow_links(path, &named);
    if (!output->target)
        return false;
    int stream = old ? standard_stream(old) : -1;
    if (named >= 0)
        stream = ms_is_own_descriptor(output->target, named) ? named : -1;
    if (named < 0 && stream < 0 && (!old || S_ISREG(old->st_mode)))
        return (!old || access(path, W_OK) == 0) && create_temporary(output, old);
    free(output->target);
    output->target = NULL;
    if (stream >= 0)
        return borrow(output, stream);
    if (trial)
        return access(path, W_OK) == 0;
    output->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
    output->owned = output->descriptor >= 0;
    return output->owned;
}

static ms_status prepare(ms_output *output, const char *path, const char *const *inputs,
                         bool trial) {
    struct stat facts;
    bool exists = ms_path_facts(path, STDOUT_FILENO, &facts);
    if (exists && S_ISREG(facts.st_mode) && is_input(&facts, inputs))
        return ms_refuse_replacing_input(path, output->context);
    if (!*path || (exists && S_ISDIR(facts.st_mode)))
        return fail_to_write(output->name, *path ? EISDIR : ENOENT, output->context);
    if (!attach(output, path, exists ? &facts : NULL, trial))
        return fail_to_write(output->name, errno, output->context);
    return MS_OK;
}

static ms_status start(const char *path, const char *const *inputs, bool trial, ms_output **output,
                       ms_context *context) {
    *output = NULL;
    ms_output *made = ms_allocate(1, sizeof *made);
    if (!made)
        return MS_FAIL_MEMORY(context);
    made->descriptor = -1;
    made->context = context;
    made->name = strdup(strcmp(path, "-") ? path : "standard output");
    ms_status status = made->name ? prepare(made, path, inputs, trial) : MS_FAIL_MEMORY(context);
    if (status != MS_OK) {
        ms_output_close(made, status, context);
        return status;
    }
    made->is_terminal = isatty(made->descriptor);
    *output = made;
    return MS_OK;
}

ms_status ms_output_open(const char *path, const char *const *inputs, ms_output **output,
                         ms_context *context) {
    return start(path, inputs, false, output, context);
}

ms_status ms_output_try(const char *path, const char *const *inputs, bool *has_target,
                        ms_context *context) {
    ms_output *output = NULL;
    MS_TRY(start(path, inputs, true, &output, context));
    *has_target = output->target != NULL;
    ms_output_close(output, MS_CANCELLED, context);
    return MS_OK;
}

ms_status ms_output_check(const char *path, const char *const *inputs, ms_context *context) {
    bool has_target = false;
    return ms_output_try(path, inputs, &has_target, context);
}

bool ms_write_all(int descriptor, const char *bytes, size_t size, ms_context *context) {
    while (size > 0) {
        if (context->cancelled && context->cancelled(context->user)) {
            errno = ECANCELED;
            return false;
        }
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno != EINTR)
            return false;
        bytes += MS_MAX(written, 0);
        size -= (size_t)MS_MAX(written, 0);
    }
    return true;
}

/* False with errno set. */
static bool empty_buffer(ms_output *output) {
    if (!output->is_draft)
        return ms_write_all(output->descriptor, output->buffer, output->used, output->context);
    if (!MS_RESERVE(output->held, output->held_room, output->held_size + output->used)) {
        errno = ENOMEM;
        return false;
    }
    memcpy(output->held + output->held_size, output->buffer, output->used);
    output->held_size += output->used;
    return true;
}

char *ms_output_room(ms_output *output, size_t size) {
    if (output->used + size > MS_OUTPUT_BUFFER) {
        if (!output->failure && !empty_buffer(output))
            output->failure = errno;
        output->used = 0;
    }
    return output->buffer + output->used;
}

void ms_output_rewind(ms_output *output) {
    ms_output_room(output, MS_OUTPUT_BUFFER);
    if (!output->failure && lseek(output->descriptor, 0, SEEK_SET) < 0)
        output->failure = errno;
}

bool ms_output_write(ms_output *output, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        size_t part = MS_MIN(size - done, (size_t)MS_OUTPUT_BUFFER);
        memcpy(ms_output_room(output, part), (const char *)bytes + done, part);
        output->used += part;
        done += part;
    }
    return !output->failure;
}

ms_status ms_output_report(ms_output *output, int64_t done, int64_t total) {
    if (output->failure)
        return fail_to_write(output->name, output->failure, output->context);
    /* Progress must not be written over a terminal that shows the table, and a stream's belongs to
     * the work that makes its rows. */
    if (!output->is_terminal && !output->is_streamed && output->context->progress)
        output->context->progress(output->context->user, "writing", (double)done / (double)total);
    return MS_OK;
}

ms_status ms_output_progress(ms_output *output, int64_t done, int64_t total) {
    return output->failure || done % 256 == 255 ? ms_output_report(output, done, total) : MS_OK;
}

/* Returns an errno, or 0. A full disk may show only when the data is synced. */
static int commit(ms_output *output) {
    ms_output_room(output, MS_OUTPUT_BUFFER);
    if (output->failure || !output->target)
        return output->failure;
    if ((fsync(output->descriptor) != 0 && errno != EINVAL) ||
        (!output->temporary && !name_temporary(output, 0)))
        return errno;
    output->owned = false;
    return close(output->descriptor) || rename(output->temporary, output->target) ? errno : 0;
}

ms_status ms_output_close(ms_output *output, ms_status status, ms_context *context) {
    if (!output)
        return status;
    int cause = status == MS_OK ? commit(output) : 0;
    if (cause)
        status = fail_to_write(output->name, cause, context);
    if (output->owned)
        close(output->descriptor);
    if (status != MS_OK && output->temporary)
        unlink(output->temporary);
    free(output->name);
    free(output->target);
    free(output->temporary);
    free(output);
    return status;
}
