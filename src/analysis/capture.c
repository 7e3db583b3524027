#include "analysis/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "analysis/examples.h"
#include "base/context.h"
#include "io/formats/cell_ranger.h"

enum { BLOCK_BYTES = 1 << 16, PATIENCE_MILLISECONDS = 50 };

/* A shared object. */
typedef struct contents {
    char *bytes;
    size_t size, capacity;
    bool mapped;
} contents;

static void release(void *object) {
    contents *self = object;
    if (self->mapped)
        munmap(self->bytes, self->size);
    else
        free(self->bytes);
}

static bool is_standard_input(const char *path) {
    return strcmp(path, "-") == 0;
}

static bool is_pipe(const char *path) {
    struct stat facts;
    return is_standard_input(path) || (stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode));
}

static bool is_regular(const char *path) {
    struct stat facts;
    return !is_standard_input(path) && stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

/* A size of 0 is the end. A slow pipe does not hold up a cancellation. */
static ms_status read_block(int file, const char *path, char *block, size_t *size,
                            ms_context *context) {
    for (;;) {
        MS_TRY(ms_report(context, is_standard_input(path) ? "reading standard input" : "", NAN));
        if (poll(&(struct pollfd){file, POLLIN, 0}, 1, PATIENCE_MILLISECONDS) <= 0)
            continue;
        ssize_t count = read(file, block, BLOCK_BYTES);
        *size = (size_t)count;
        if (count >= 0)
            return MS_OK;
        if (errno != EINTR && errno != EAGAIN)
            return MS_FAIL_AT(context, MS_ERROR_SYSTEM, path, 0, "%s", strerror(errno));
    }
}

static ms_status read_all(int file, const char *path, contents *into, ms_context *context) {
    for (size_t size = 1; size > 0; into->size += size) {
        if (!MS_RESERVE(into->bytes, into->capacity, into->size + BLOCK_BYTES))
            return MS_FAIL_MEMORY(context);
        MS_TRY(read_block(file, path, into->bytes + into->size, &size, context));
    }
    return MS_OK;
}

static ms_status fail_to_keep(const char *path, ms_context *context) {
    return MS_FAIL_AT(context, MS_ERROR_SYSTEM, is_standard_input(path) ? "standard input" : path,
                      0, "cannot keep a copy: %s", strerror(errno));
}

static ms_status drain(int file, const char *path, FILE *copy, contents *into,
                       ms_context *context) {
    char block[BLOCK_BYTES];
    for (size_t size = 1; size > 0; into->size += size) {
        MS_TRY(read_block(file, path, block, &size, context));
        if (fwrite(block, 1, size, copy) != size || (size == 0 && fflush(copy) != 0))
            return fail_to_keep(path, context);
    }
    void *map = into->size ? mmap(NULL, into->size, PROT_READ, MAP_PRIVATE, fileno(copy), 0) : NULL;
    if (map == MAP_FAILED)
        return fail_to_keep(path, context);
    into->bytes = map;
    into->mapped = map;
    return MS_OK;
}

/* A pipe may bring more than memory can spare, so its copy is a nameless file. */
static ms_status read_pipe(int file, const char *path, contents *into, ms_context *context) {
    FILE *copy = tmpfile();
    if (!copy)
        return fail_to_keep(path, context);
    ms_status status = drain(file, path, copy, into, context);
    fclose(copy);
    return status;
}

static ms_status capture(ms_settings *settings, const char *path, ms_context *context) {
    bool standard = is_standard_input(path);
    if (standard && isatty(STDIN_FILENO))
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, "standard input", 0,
                          "it is the terminal; pipe the data in, or name a file");
    bool piped = is_pipe(path);
    int file = standard                    ? STDIN_FILENO
               : piped || is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                                           : -1;
    if (file < 0)
        return MS_OK;
    contents *copy = ms_shared_new(sizeof *copy, release);
    ms_status status =
        copy ? (piped ? read_pipe : read_all)(file, path, copy, context) : MS_FAIL_MEMORY(context);
    if (!standard)
        close(file);
    /* After a failure it is empty, so that no later read takes the rest of a pipe for the whole. */
    ms_attachment attached = {path, .bytes = ""};
    if (status == MS_OK && copy->size > 0)
        attached = (ms_attachment){path, NULL, copy->bytes, copy->size, copy};
    ms_status kept =
        status == MS_OK || piped ? ms_settings_attach(settings, &attached, context) : MS_OK;
    ms_shared_drop(copy);
    return status == MS_OK ? kept : status;
}

ms_status ms_settings_capture(ms_settings *settings, const char *renewed, ms_context *context) {
    const char *path = NULL;
    for (size_t i = 0; (path = ms_settings_file_at(settings, i)); i++)
        if (!ms_settings_is_attached(settings, path) && is_pipe(path))
            MS_TRY(capture(settings, path, context));
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = ms_setting_at(i)); i++) {
        bool renews = renewed && strcmp(renewed, setting->name) == 0;
        for (int at = 0; (path = ms_settings_input_file(settings, setting, at)); at++)
            if (!ms_settings_is_attached(settings, path) || (renews && is_regular(path)))
                MS_TRY(capture(settings, path, context));
    }
    return MS_OK;
}

static uint64_t extend(uint64_t checksum, const void *bytes, size_t size) {
    return ((checksum >> 32) + size) << 32 | crc32_z((uint32_t)checksum, bytes, size);
}

static ms_status extend_by_file(const char *path, uint64_t *checksum, ms_context *context) {
    int file = is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return MS_OK;
    char block[BLOCK_BYTES];
    size_t size = 0;
    ms_status status = MS_OK;
    while ((status = read_block(file, path, block, &size, context)) == MS_OK && size > 0)
        *checksum = extend(*checksum, block, size);
    close(file);
    return status;
}

ms_status ms_file_checksum(const char *path, uint64_t *checksum, ms_context *context) {
    ms_cell_files files;
    *checksum = 0;
    if (!ms_find_cell_files(path, &files))
        return extend_by_file(path, checksum, context);
    for (int i = 0; i < MS_CELL_FILES; i++)
        MS_TRY(extend_by_file(files.paths[i], checksum, context));
    return MS_OK;
}

/* `file` is NULL for an example. */
static ms_status sum_input(const ms_settings *settings, const char *file, uint64_t *checksum,
                           ms_context *context) {
    if (file && !ms_settings_is_attached(settings, file))
        return ms_file_checksum(file, checksum, context);
    ms_attachment input = {.name = file ? file : ms_settings_example(settings)->name};
    if (file)
        input = ms_settings_attachment(settings, file);
    *checksum = input.bytes ? extend(0, input.bytes, input.size)
                            : extend(0, input.name, strlen(input.name) + 1);
    return MS_OK;
}

ms_status ms_input_checksum(const ms_settings *settings, uint64_t *checksum, ms_context *context) {
    const char *file = ms_settings_file(settings);
    MS_TRY(sum_input(settings, file, checksum, context));
    for (size_t i = 1; *checksum != 0 && (file = ms_settings_file_at(settings, i)); i++) {
        uint64_t next = 0;
        MS_TRY(sum_input(settings, file, &next, context));
        uint64_t length = (*checksum >> 32) + (next >> 32);
        uLong crc = crc32_combine((uint32_t)*checksum, (uint32_t)next, (z_off_t)(next >> 32));
        *checksum = next ? length << 32 | crc : 0;
    }
    return MS_OK;
}

uint64_t ms_names_checksum(const ms_names *names) {
    uint64_t checksum = 0;
    for (int32_t node = 0; node < ms_names_count(names); node++) {
        const char *name = ms_names_get(names, node);
        checksum = extend(checksum, name, strlen(name) + 1);
    }
    return checksum;
}
