/* Sources that read from another: gzip, and text in an encoding other than UTF-8. */
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#define ZLIB_CONST
#include <zlib.h>

#include <modscope/support.h>

#include "base/numeric.h"
#include "io/stream/source.h"

/* Takes over `state`, even on failure. */
static ms_status push(ms_source *source, ms_pull *pull, void (*finish)(ms_source *), void *state) {
    ms_source filter = {.name = source->name,
                        .size = -1,
                        .context = source->context,
                        .pull = pull,
                        .finish = finish,
                        .state = state,
                        .inner = ms_allocate(1, sizeof filter)};
    if (!filter.inner) {
        finish(&filter);
        return MS_FAIL_MEMORY(source->context);
    }
    *filter.inner = *source;
    *source = filter;
    return ms_source_fill(source, 4);
}

/* Deflate cannot do better than 1032 to 1, and data comes near that only if it says nothing. */
static ms_status check_expansion(const ms_source *source) {
    int64_t packed = source->inner->pulled - (int64_t)ms_source_held(source->inner);
    int64_t ratio = source->pulled / MS_MAX(packed, 1);
    if ((source->pulled > 64 << 20 && ratio > 1000) || (source->pulled > 1 << 30 && ratio > 250))
        return MS_REFUSE(source->context, 0,
                         "the gzip stream expands %lld times, past the limit; if that is right, "
                         "decompress it first",
                         (long long)ratio);
    return MS_OK;
}

static bool is_gzip(const ms_source *source) {
    return ms_source_begins(source, "\x1f\x8b", 2);
}

static ms_status pull_gzip(ms_source *source, char *bytes, size_t room, size_t *count) {
    z_stream *stream = source->state;
    ms_source *inner = source->inner;
    MS_TRY(check_expansion(source));
    while (*count == 0) {
        MS_TRY(ms_source_fill(inner, 2));
        /* Members may follow one another, and zeros may pad the last. */
        if (stream->total_in == 0 && *inner->at == '\0') {
            if (inner->at == inner->end)
                return MS_OK;
            inner->at++;
            continue;
        }
        stream->next_in = (const Bytef *)inner->at;
        stream->avail_in = (uInt)ms_source_held(inner);
        stream->next_out = (Bytef *)bytes;
        stream->avail_out = (uInt)MS_MIN(room, 1 << 20);
        int result = inflate(stream, Z_NO_FLUSH);
        inner->at = (const char *)stream->next_in;
        *count = (size_t)((char *)stream->next_out - bytes);
        if (result == Z_STREAM_END)
            inflateReset(stream);
        else if (result == Z_MEM_ERROR)
            return MS_FAIL_MEMORY(source->context);
        else if (result != Z_OK)
            return MS_REFUSE(source->context, 0, "the gzip stream is %s",
                             result == Z_BUF_ERROR ? "truncated" : "damaged");
    }
    return MS_OK;
}

static void finish_gzip(ms_source *source) {
    inflateEnd(source->state);
    free(source->state);
}

ms_status ms_source_decompress(ms_source *source) {
    enum { GZIP_WINDOW = 16 + MAX_WBITS };
    MS_TRY(ms_source_fill(source, 4));
    if (!is_gzip(source))
        return MS_OK;
    z_stream *stream = ms_allocate(1, sizeof *stream);
    if (!stream || inflateInit2(stream, GZIP_WINDOW) != Z_OK) {
        free(stream);
        return MS_FAIL_MEMORY(source->context);
    }
    return push(source, pull_gzip, finish_gzip, stream);
}

static ms_status pull_text(ms_source *source, char *bytes, size_t room, size_t *count) {
    enum { LONGEST = 16 };
    ms_source *inner = source->inner;
    while (*count == 0) {
        MS_TRY(ms_source_fill(inner, LONGEST));
        char *in = inner->buffer + (inner->at - inner->buffer);
        size_t left = ms_source_held(inner);
        char *out = bytes;
        if (left == 0)
            return MS_OK;
        if (iconv(source->state, &in, &left, &out, &room) == (size_t)-1 && in == inner->at)
            return MS_REFUSE(source->context, 0,
                             "byte %lld is not valid in the text's encoding; name the right one "
                             "with `encoding`",
                             (long long)(inner->pulled - (int64_t)left + 1));
        inner->at = in;
        *count = (size_t)(out - bytes);
    }
    return MS_OK;
}

static void finish_text(ms_source *source) {
    iconv_close(source->state);
}

ms_status ms_source_decode(ms_source *source, const char *encoding) {
    static const struct {
        const char *mark;
        size_t length;
        const char *encoding;
    } marks[] = {{"\xef\xbb\xbf", 3, "UTF-8"},
                 {"\xff\xfe\0\0", 4, "UTF-32LE"},
                 {"\0\0\xfe\xff", 4, "UTF-32BE"},
                 {"\xff\xfe", 2, "UTF-16LE"},
                 {"\xfe\xff", 2, "UTF-16BE"}};
    for (size_t i = 0; i < MS_COUNT(marks); i++)
        if (ms_source_begins(source, marks[i].mark, marks[i].length)) {
            source->at += marks[i].length;
            encoding = marks[i].encoding;
            break;
        }
    if (!encoding)
        return MS_OK;
    if (strcasecmp(encoding, "UTF-8") != 0) {
        iconv_t converter = iconv_open("UTF-8", encoding);
        if ((intptr_t)converter == -1)
            return errno == ENOMEM
                       ? MS_FAIL_MEMORY(source->context)
                       : MS_FAIL(source->context, MS_ERROR_ARGUMENT,
                                 "unknown encoding %s; `iconv -l` lists them", encoding);
        MS_TRY(push(source, pull_text, finish_text, converter));
    }
    source->transcoded = true;
    return MS_OK;
}
