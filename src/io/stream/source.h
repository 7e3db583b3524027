/* A stream of bytes seen through a window, so that no reader holds a whole file. */
#ifndef MS_IO_STREAM_SOURCE_H
#define MS_IO_STREAM_SOURCE_H

#include <modscope/base.h>

#include "base/context.h"
#include "dataset/bounds.h"

typedef struct ms_source ms_source;

/* Stores up to `room` bytes, which is enough for any character, and their count, which comes as
 * 0 and stays so only at the end. */
typedef ms_status ms_pull(ms_source *source, char *bytes, size_t room, size_t *count);

struct ms_source {
    const char *name;
    /* The window: unread bytes from `at` to `end`, followed by MS_PADDING zeros. */
    const char *at, *end;
    bool ended;   /* nothing follows the window */
    int64_t line; /* the last that was read, from 1 */
    int64_t size; /* of the whole stream, or -1 if unknown */
    int64_t pulled;
    bool is_file;    /* `name` opens these same bytes again */
    bool transcoded; /* whatever the text declares, it is UTF-8 by now */
    ms_context *context;

    ms_pull *pull;
    void (*finish)(ms_source *source); /* optional */
    void *state;
    const char *memory;
    int descriptor;
    ms_source *inner; /* what a filter reads from */
    char *buffer;
    size_t capacity;
};

/* Close a source even if opening it failed. */
ms_status ms_source_open(ms_source *source, const char *path, ms_context *context);
ms_source ms_source_memory(const char *name, const void *bytes, size_t size, ms_context *context);
void ms_source_close(ms_source *source);

static inline size_t ms_source_held(const ms_source *source) {
    return (size_t)(source->end - source->at);
}

/* Makes the window at least this long, unless the stream ends first. Moves what it holds. */
ms_status ms_source_fill(ms_source *source, size_t wanted);
/* Lengthens a window that ends within the line or token being read, up to the limit for one. */
ms_status ms_source_extend(ms_source *source);
/* Passes the rest of the stream, since a compressed one is checked only as it ends. */
ms_status ms_source_drain(ms_source *source);
bool ms_source_begins(const ms_source *source, const char *bytes, size_t count);
/* Fills `path` with the name of a file that holds the stream. Unless is_file, the caller unlinks
 * it. */
ms_status ms_source_spool(ms_source *source, char *path, size_t size);

/* Each turns the source into a filter over what it was, if its first bytes call for that. */
ms_status ms_source_decompress(ms_source *source);
/* A byte-order mark decides, then `encoding`, which may be NULL. */
ms_status ms_source_decode(ms_source *source, const char *encoding);

#endif
