#include "analysis/archive.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/context.h"

static const char DOCUMENT[] = "exploration.json", FORMAT[] = "modscope exploration";
enum { FORMAT_VERSION = 1, QUICKEST_DEFLATE = 1 };
/* Deflate cannot do better, so a file that claims to is not believed. */
enum { MOST_COMPRESSION = 1032 };

bool ms_archive_try(ms_archive *self, ms_status status) {
    if (self->status == MS_OK)
        self->status = status;
    return self->status == MS_OK;
}

bool ms_archive_obtain(ms_archive *self, bool obtained) {
    return self->status == MS_OK &&
           ms_archive_try(self, obtained ? MS_OK : MS_FAIL_MEMORY(self->context));
}

bool ms_archive_require(ms_archive *self, bool sound, const char *what) {
    if (!sound && self->status == MS_OK)
        self->status = MS_FAIL_AT(self->context, MS_ERROR_INPUT, self->path, 0,
                                  "this saved exploration is truncated or damaged (%s)", what);
    return sound;
}

static bool require_zip(ms_archive *self, bool sound, zip_error_t *error) {
    return sound || (ms_archive_obtain(self, zip_error_code_zip(error) != ZIP_ER_MEMORY) &&
                     ms_archive_require(self, false, zip_error_strerror(error)));
}

void ms_archive_close(ms_archive *self) {
    if (self->zip)
        zip_discard(self->zip);
    zip_source_free(self->memory);
    json_decref(self->document);
    ms_pool_release(&self->pool);
}

/* Between this machine's byte order and the file's, where the least significant comes first. */
static void reorder(unsigned char *items, size_t count, size_t size) {
    for (size_t i = 0; __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && i < count; i++, items += size)
        for (size_t low = 0, high = size - 1; low < high; low++, high--) {
            unsigned char byte = items[low];
            items[low] = items[high];
            items[high] = byte;
        }
}

ms_status ms_archive_create(ms_archive *self, const char *path, ms_context *context) {
    *self = (ms_archive){.path = path, .document = json_object(), .context = context};
    self->memory = zip_source_buffer_create(NULL, 0, false, NULL);
    self->zip = self->memory ? zip_open_from_source(self->memory, ZIP_TRUNCATE, NULL) : NULL;
    if (ms_archive_obtain(self, self->zip))
        zip_source_keep(self->memory);
    ms_archive_add(self, "{ss si ss}", "format", FORMAT, "version", FORMAT_VERSION, "written_by",
                   ms_version());
    return self->status;
}

void ms_archive_add(ms_archive *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *fields = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    ms_archive_obtain(self, json_object_update(self->document, fields) == 0);
    json_decref(fields);
}

/* JSON holds only Unicode, so each byte becomes the character of its number. */
json_t *ms_archive_put_text(const char *text) {
    if (!text)
        return json_null();
    char *wide = malloc(2 * strlen(text) + 1), *next = wide;
    for (const unsigned char *byte = (const unsigned char *)text; wide && *byte; byte++) {
        if (*byte >= 0x80)
            *next++ = (char)(0xc0 | *byte >> 6);
        *next++ = (char)(*byte >= 0x80 ? 0x80 | (*byte & 0x3f) : *byte);
    }
    json_t *value = wide ? json_stringn(wide, (size_t)(next - wide)) : NULL;
    free(wide);
    return value;
}

const char *ms_archive_text(ms_archive *self, const json_t *value) {
    const unsigned char *wide = (const unsigned char *)json_string_value(value);
    char *text = ms_archive_take(self, json_string_length(value) + 1, 1, &self->pool);
    if (!ms_archive_require(self, wide, "a text") || !text)
        return "";
    for (char *next = text; *wide && ms_archive_require(self, *wide <= 0xc3, "a text");
         wide += 1 + (*wide >= 0x80))
        *next++ = (char)(*wide >= 0x80 ? *wide << 6 | (wide[1] & 0x3f) : *wide);
    return text;
}

static bool add_member(ms_archive *self, const char *name, const void *bytes, size_t size) {
    zip_source_t *source = zip_source_buffer(self->zip, bytes, size, false);
    zip_int64_t index = source ? zip_file_add(self->zip, name, source, 0) : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && zip_set_file_compression(self->zip, (zip_uint64_t)index, ZIP_CM_DEFLATE,
                                                  QUICKEST_DEFLATE) == 0;
}

json_t *ms_archive_put_items(ms_archive *self, const void *items, size_t count, size_t size) {
    if (!items)
        return json_null();
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) {
        void *copy = ms_pool_take(&self->pool, count, size);
        if (!copy)
            return NULL;
        reorder(memcpy(copy, items, count * size), count, size);
        items = copy;
    }
    char name[32];
    snprintf(name, sizeof name, "arrays/%" PRId64, (int64_t)zip_get_num_entries(self->zip, 0));
    return add_member(self, name, items, count * size) ? json_string(name) : NULL;
}

json_t *ms_archive_put_checksum(uint64_t checksum) {
    return json_sprintf("%016" PRIx64, checksum);
}

static int is_cancelled(zip_t *zip, void *archive) {
    (void)zip;
    ms_archive *self = archive;
    return !ms_archive_try(self, ms_check_cancelled(self->context));
}

static ms_status write_out(ms_archive *self, const char *const *inputs) {
    ms_output *output = NULL;
    MS_TRY(ms_output_open(self->path, inputs, &output, self->context));
    char block[1 << 16];
    zip_int64_t size = zip_source_open(self->memory);
    while (size >= 0 && (size = zip_source_read(self->memory, block, sizeof block)) > 0)
        ms_output_write(output, block, (size_t)size);
    zip_source_close(self->memory);
    return ms_output_close(output, size < 0 ? MS_FAIL_MEMORY(self->context) : MS_OK, self->context);
}

ms_status ms_archive_commit(ms_archive *self, const char *const *inputs) {
    MS_TRY(self->status);
    char *text = json_dumps(self->document, JSON_INDENT(1));
    zip_register_cancel_callback_with_state(self->zip, is_cancelled, NULL, self);
    bool packed =
        text && add_member(self, DOCUMENT, text, strlen(text)) && zip_close(self->zip) == 0;
    if (packed)
        self->zip = NULL;
    free(text);
    return ms_archive_obtain(self, packed) ? write_out(self, inputs) : self->status;
}

void *ms_archive_take(ms_archive *self, size_t count, size_t size, ms_pool *pool) {
    void *room = ms_pool_take(pool, count, size);
    return ms_archive_obtain(self, room) ? room : NULL;
}

static void *read_member(ms_archive *self, const char *name, size_t *size, ms_pool *pool) {
    zip_stat_t facts;
    if (self->status != MS_OK || !ms_archive_try(self, ms_check_cancelled(self->context)) ||
        !ms_archive_require(self, name && zip_stat(self->zip, name, 0, &facts) == 0,
                            "a part is missing") ||
        !ms_archive_require(self, (self->allowance -= (double)facts.size) >= 0, name))
        return NULL;
    *size = (size_t)facts.size;
    char *bytes = ms_archive_take(self, *size + 1, 1, pool);
    if (!bytes)
        return NULL;
    zip_file_t *member = zip_fopen_index(self->zip, facts.index, 0);
    if (!require_zip(self, member, zip_get_error(self->zip)))
        return NULL;
    /* Only a read that meets the end verifies the checksum. */
    bool whole = zip_fread(member, bytes, *size) == (zip_int64_t)*size &&
                 zip_fread(member, bytes + *size, 1) == 0;
    zip_fclose(member);
    return ms_archive_require(self, whole, name) ? bytes : NULL;
}

void *ms_archive_bytes(ms_archive *self, const json_t *value, size_t *size, ms_pool *pool) {
    return read_member(self, json_string_value(value), size, pool);
}

void *ms_archive_items(ms_archive *self, const json_t *value, size_t count, size_t size,
                       ms_pool *pool) {
    size_t bytes = 0;
    void *items = ms_archive_bytes(self, value, &bytes, pool);
    if (!items ||
        !ms_archive_require(self, bytes % size == 0 && bytes / size == count, "an array's length"))
        return NULL;
    reorder(items, count, size);
    return items;
}

static void read_document(ms_archive *self) {
    size_t size = 0;
    const char *text = read_member(self, DOCUMENT, &size, &self->pool);
    self->document = text ? json_loadb(text, size, 0, NULL) : NULL;
    const char *format = json_string_value(json_object_get(self->document, "format"));
    ms_archive_require(self, format && strcmp(format, FORMAT) == 0, DOCUMENT);
    int version = ms_archive_count(self, self->document, "version", 1, INT32_MAX);
    if (self->status == MS_OK && version > FORMAT_VERSION)
        self->status = MS_FAIL_AT(self->context, MS_ERROR_INPUT, self->path, 0,
                                  "a newer modscope saved this, in format %d, and this one reads "
                                  "up to format %d: upgrade it",
                                  version, FORMAT_VERSION);
}

ms_status ms_archive_open(ms_archive *self, const ms_input *input, ms_context *context) {
    *self = (ms_archive){.path = input->name, .context = context};
    struct stat facts = {.st_size = (off_t)input->size};
    if (!input->bytes && stat(input->name, &facts) != 0)
        return self->status =
                   MS_FAIL_AT(context, MS_ERROR_SYSTEM, input->name, 0, "%s", strerror(errno));
    self->allowance = (double)facts.st_size * MOST_COMPRESSION;
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = input->bytes
                               ? zip_source_buffer_create(input->bytes, input->size, false, &error)
                               : zip_source_file_create(input->name, 0, -1, &error);
    self->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (zip_error_code_zip(&error) == ZIP_ER_OPEN)
        self->status = MS_FAIL_AT(context, MS_ERROR_SYSTEM, input->name, 0, "%s",
                                  strerror(zip_error_code_system(&error)));
    if (require_zip(self, self->zip, &error))
        read_document(self);
    else
        zip_source_free(source);
    zip_error_fini(&error);
    return self->status;
}

bool ms_archive_has(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return value && !json_is_null(value);
}

bool ms_archive_flag(ms_archive *self, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return ms_archive_require(self, json_is_boolean(value), key) && json_is_true(value);
}

int32_t ms_archive_count(ms_archive *self, const json_t *object, const char *key, int32_t least,
                         int32_t most) {
    const json_t *value = json_object_get(object, key);
    json_int_t number = json_integer_value(value);
    bool sound = json_is_integer(value) && number >= least && number <= most;
    return ms_archive_require(self, sound, key) ? (int32_t)number : least;
}

int64_t ms_archive_large(ms_archive *self, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    json_int_t number = json_integer_value(value);
    bool sound = json_is_integer(value) && number >= 0 && number <= (json_int_t)1 << 53;
    return ms_archive_require(self, sound, key) ? number : 0;
}

double ms_archive_real(ms_archive *self, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    ms_archive_require(self, json_is_number(value) || json_is_null(value), key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

uint64_t ms_archive_checksum(ms_archive *self, const json_t *object, const char *key) {
    return strtoull(ms_archive_text(self, json_object_get(object, key)), NULL, 16);
}

const json_t *ms_archive_list(ms_archive *self, const json_t *object, const char *key,
                              size_t most) {
    const json_t *list = json_object_get(object, key);
    bool sound = json_is_array(list) && json_array_size(list) <= most;
    return ms_archive_require(self, sound, key) ? list : NULL;
}
