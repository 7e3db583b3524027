/* The container of a saved exploration: a zip of one JSON document and the arrays that it names.
 * See modscope-formats(5).
 *
 * The first failure stays in `status`, and later calls give harmless values, so a reader takes many
 * fields and then looks once. In writing, NULL for a JSON value is a failed allocation. */
#ifndef MS_ANALYSIS_ARCHIVE_H
#define MS_ANALYSIS_ARCHIVE_H

#include <jansson.h>
#include <zip.h>

#include <modscope/io.h>
#include <modscope/support.h>

typedef struct ms_archive {
    const char *path;
    json_t *document;
    ms_status status;
    ms_context *context;
    ms_pool pool; /* lasts until it is closed */

    zip_t *zip;
    zip_source_t *memory; /* what is being written */
    double allowance;     /* how many more bytes a sound file could give */
} ms_archive;

/* Each of these two is followed by ms_archive_close, whatever it returns. */
ms_status ms_archive_create(ms_archive *self, const char *path, ms_context *context);
ms_status ms_archive_open(ms_archive *self, const ms_input *input, ms_context *context);
void ms_archive_close(ms_archive *self);

/* Writing */

/* Adds the fields that json_pack makes to the document. */
void ms_archive_add(ms_archive *self, const char *format, ...);
/* These give null for NULL. Text may be any bytes, and items must last until the commit. */
json_t *ms_archive_put_text(const char *text);
json_t *ms_archive_put_items(ms_archive *self, const void *items, size_t count, size_t size);
json_t *ms_archive_put_checksum(uint64_t checksum);
/* Writes the file whole or not at all. `inputs` is as for ms_output_open. */
ms_status ms_archive_commit(ms_archive *self, const char *const *inputs);

/* Reading. A value that is missing, of another type or out of range is damage. */

/* Returns `sound`, having noted damage to `what` if it is false. */
bool ms_archive_require(ms_archive *self, bool sound, const char *what);
/* Notes a want of memory unless it was `obtained`. True if all is still well. */
bool ms_archive_obtain(ms_archive *self, bool obtained);
/* Keeps the failure of a call that was given the archive's context. True if all is still well. */
bool ms_archive_try(ms_archive *self, ms_status status);
/* Whether the field is there, and not null. */
bool ms_archive_has(const json_t *object, const char *key);
bool ms_archive_flag(ms_archive *self, const json_t *object, const char *key);
int32_t ms_archive_count(ms_archive *self, const json_t *object, const char *key, int32_t least,
                         int32_t most);
int64_t ms_archive_large(ms_archive *self, const json_t *object, const char *key);
/* NaN for null. */
double ms_archive_real(ms_archive *self, const json_t *object, const char *key);
uint64_t ms_archive_checksum(ms_archive *self, const json_t *object, const char *key);
const char *ms_archive_text(ms_archive *self, const json_t *value);
/* An array of at most so many values, or NULL. */
const json_t *ms_archive_list(ms_archive *self, const json_t *object, const char *key, size_t most);
/* Room from the pool, or NULL after any failure. */
void *ms_archive_take(ms_archive *self, size_t count, size_t size, ms_pool *pool);
/* Exactly so many items from the pool, or NULL. */
void *ms_archive_items(ms_archive *self, const json_t *value, size_t count, size_t size,
                       ms_pool *pool);
/* As many bytes as there are. */
void *ms_archive_bytes(ms_archive *self, const json_t *value, size_t *size, ms_pool *pool);

#endif
