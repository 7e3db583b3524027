#include "io/stream/source.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <modscope/support.h>

#include "base/numeric.h"
#include "dataset/number.h"
#include "io/write/output.h"

enum { CHUNK = 256 << 10, LEAST = 64, POLL_MILLISECONDS = 100 };

static ms_status fail_system(const ms_source *source, const char *action) {
    return MS_FAIL_AT(source->context, MS_ERROR_SYSTEM, source->name, 0, "cannot %s: %s", action,
                      strerror(errno));
}

static ms_status pull_descriptor(ms_source *source, char *bytes, size_t room, size_t *count) {
    for (;;) {
        MS_TRY(ms_check_cancelled(source->context));
        /* A pipe may stay silent for ever, and the caller must still be able to cancel. */
        struct pollfd wait = {.fd = source->descriptor, .events = POLLIN};
        if (source->size < 0 && poll(&wait, 1, POLL_MILLISECONDS) <= 0)
            continue;
        ssize_t got = read(source->descriptor, bytes, room);
        if (got >= 0) {
            *count = (size_t)got;
            return MS_OK;
        }
        if (errno != EINTR && errno != EAGAIN)
            return fail_system(source, "read");
    }
}

static void close_descriptor(ms_source *source) {
    close(source->descriptor);
}

ms_status ms_source_open(ms_source *source, const char *path, ms_context *context) {
    bool standard = strcmp(path, "-") == 0;
    *source = (ms_source){.name = standard ? "standard input" : path,
                          .size = -1,
                          .context = context,
                          .pull = pull_descriptor,
                          .descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC)};
    /* Opening a FIFO waits for its writer. */
    while (source->descriptor < 0 && errno == EINTR) {
        MS_TRY(ms_check_cancelled(context));
        source->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    }
    if (source->descriptor < 0)
        return fail_system(source, "open");
    source->finish = standard ? NULL : close_descriptor;
    struct stat facts;
    if (fstat(source->descriptor, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size > 0) {
        source->size = facts.st_size;
        source->is_file = !standard;
    }
    return MS_OK;
}

static ms_status pull_memory(ms_source *source, char *bytes, size_t room, size_t *count) {
    *count = MS_MIN(room, (size_t)(source->size - source->pulled));
    if (*count)
        memcpy(bytes, source->memory + source->pulled, *count);
    return MS_OK;
}

ms_source ms_source_memory(const char *name, const void *bytes, size_t size, ms_context *context) {
    return (ms_source){.name = name,
                       .size = (int64_t)size,
                       .context = context,
                       .pull = pull_memory,
                       .memory = bytes};
}

static void release_layer(ms_source *layer) {
    if (layer->finish)
        layer->finish(layer);
    free(layer->buffer);
}

void ms_source_close(ms_source *source) {
    release_layer(source);
    for (ms_source *layer = source->inner; layer;) {
        ms_source *inner = layer->inner;
        release_layer(layer);
        free(layer);
        layer = inner;
    }
    *source = (ms_source){0};
}

ms_status ms_source_fill(ms_source *source, size_t wanted) {
    size_t held = ms_source_held(source);
    if (held >= wanted || source->ended)
        return MS_OK;
    if (held)
        memmove(source->buffer, source->at, held);
    size_t room = MS_MAX(wanted, held + CHUNK);
    if (source->size >= source->pulled)
        room = MS_MIN(room, held + (size_t)(source->size - source->pulled) + LEAST);
    ms_status status = MS_OK;
    while (status == MS_OK && held < wanted && !source->ended) {
        room = held + LEAST <= room ? room : held + CHUNK;
        if (!MS_RESERVE(source->buffer, source->capacity, room + MS_PADDING))
            return MS_FAIL_MEMORY(source->context);
        size_t count = 0;
        status = source->pull(source, source->buffer + held, room - held, &count);
        held += count;
        source->pulled += (int64_t)count;
        source->ended = count == 0;
    }
    memset(source->buffer + held, 0, MS_PADDING);
    source->at = source->buffer;
    source->end = source->buffer + held;
    if (status != MS_OK || source->inner)
        return status;
    return ms_report(source->context, "reading",
                     source->size > 0 ? fmin(1, (double)source->pulled / (double)source->size)
                                      : NAN);
}

ms_status ms_source_extend(ms_source *source) {
    size_t held = ms_source_held(source);
    if (held > MS_MAX_LINE)
        return MS_REFUSE(source->context, source->line + 1,
                         "the line is longer than the limit of %d MiB, or a quote is not closed",
                         MS_MAX_LINE >> 20);
    return ms_source_fill(source, MS_MIN(2 * held + 2, (size_t)MS_MAX_LINE + 2));
}

ms_status ms_source_drain(ms_source *source) {
    for (source->at = source->end; !source->ended; source->at = source->end)
        MS_TRY(ms_source_fill(source, 1));
    return MS_OK;
}

bool ms_source_begins(const ms_source *source, const char *bytes, size_t count) {
    return ms_source_held(source) >= count && memcmp(source->at, bytes, count) == 0;
}

ms_status ms_source_spool(ms_source *source, char *path, size_t size) {
    if (source->is_file) {
        snprintf(path, size, "%s", source->name);
        return MS_OK;
    }
    const char *folder = getenv("TMPDIR");
    snprintf(path, size, "%s/modscope-XXXXXX", folder && *folder ? folder : "/tmp");
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        return fail_system(source, "make a temporary copy");
    ms_status status = MS_OK;
    while (status == MS_OK && source->at < source->end) {
        if (!ms_write_all(descriptor, source->at, ms_source_held(source), source->context))
            status = fail_system(source, "make a temporary copy");
        source->at = source->end;
        if (status == MS_OK)
            status = ms_source_fill(source, 1);
    }
    close(descriptor);
    if (status != MS_OK)
        unlink(path);
    return status;
}
