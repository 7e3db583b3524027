/* The input of a saved exploration: a file to be found again, or data that is in the archive. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/capture.h"
#include "analysis/saved.h"
#include "analysis/summary.h"
#include "base/context.h"
#include "io/write/paths.h"

enum { AXES = 3 };

/* Of a dense array whose items may lie in any order, a copy in row-major order. */
static const void *gather(const ms_arrays *arrays, size_t count, ms_pool *pool) {
    size_t size = ms_number_size(arrays->values.type);
    char *copy = ms_pool_take(pool, count, size), *next = copy;
    const int64_t *shape = arrays->shape, *strides = arrays->strides;
    for (int64_t i = 0; copy && i < shape[0]; i++)
        for (int64_t j = 0; j < shape[1]; j++)
            for (int64_t k = 0; k < MS_MAX(shape[2], 1); k++, next += size)
                memcpy(next,
                       (const char *)arrays->values.data + i * strides[0] + j * strides[1] +
                           (k ? k * strides[2] : 0),
                       size);
    return copy;
}

/* How many values, rows and columns the form has; SIZE_MAX for more than can be. */
static void count_numbers(const ms_arrays *arrays, size_t counts[3]) {
    const int64_t *shape = arrays->shape;
    double cells = (double)shape[0] * (double)shape[1] * (double)MS_MAX(shape[2], 1);
    counts[0] = counts[1] = counts[2] = (size_t)arrays->count;
    if (arrays->form == MS_ARRAYS_DENSE)
        counts[0] = cells < 0x1p53 ? (size_t)cells : SIZE_MAX;
    if (arrays->form == MS_ARRAYS_CSR)
        counts[1] = (size_t)shape[0] + 1;
}

static json_t *save_numbers(ms_archive *archive, ms_numbers numbers, size_t count) {
    return json_pack(
        "{si so}", "type", (int)numbers.type, "data",
        ms_archive_put_items(archive, numbers.data, count, ms_number_size(numbers.type)));
}

static ms_numbers restore_numbers(ms_archive *archive, const json_t *saved, size_t count,
                                  ms_pool *pool) {
    ms_numbers numbers = {
        .type = (ms_number_type)ms_archive_count(archive, saved, "type", 0, MS_UINT8)};
    if (ms_archive_has(saved, "data"))
        numbers.data = ms_archive_items(archive, json_object_get(saved, "data"), count,
                                        ms_number_size(numbers.type), pool);
    return numbers;
}

static json_t *save_texts(ms_texts texts) {
    json_t *list = json_array();
    for (int64_t i = 0; i < texts.count; i++)
        list = ms_json_append(list, ms_archive_put_text(texts.texts[i]));
    return list;
}

static ms_texts restore_texts(ms_archive *archive, const json_t *saved, const char *key,
                              ms_pool *pool) {
    const json_t *list = ms_archive_list(archive, saved, key, INT32_MAX);
    const char **texts = MS_TAKE(pool, texts, json_array_size(list));
    for (size_t i = 0; texts && i < json_array_size(list); i++)
        texts[i] = ms_pool_text(pool, ms_archive_text(archive, json_array_get(list, i)));
    return (ms_texts){texts, (int64_t)json_array_size(list)};
}

static json_t *save_arrays(ms_archive *archive, const ms_arrays *arrays) {
    size_t counts[3];
    count_numbers(arrays, counts);
    ms_numbers values = arrays->values;
    if (arrays->form == MS_ARRAYS_DENSE && arrays->strides &&
        !(values.data = gather(arrays, counts[0], &archive->pool)))
        return NULL;
    const int64_t *shape = arrays->shape;
    return json_pack("{si so sI sb so so so so so so}", "form", (int)arrays->form, "shape",
                     ms_archive_put_items(archive, shape, AXES, sizeof *shape), "count",
                     (json_int_t)arrays->count, "directed", arrays->directed, "values",
                     save_numbers(archive, values, counts[0]), "rows",
                     save_numbers(archive, arrays->rows, counts[1]), "columns",
                     save_numbers(archive, arrays->columns, counts[2]), "sides",
                     ms_archive_put_items(archive, arrays->sides, (size_t)shape[0], 1), "row_names",
                     save_texts(arrays->row_names), "column_names",
                     save_texts(arrays->column_names));
}

/* Only the lengths are checked here: ms_load_arrays checks what they hold. */
static void restore_arrays(ms_archive *archive, const json_t *saved, ms_arrays *arrays) {
    ms_pool *pool = ms_shared_pool(arrays);
    const int64_t *shape =
        ms_archive_items(archive, json_object_get(saved, "shape"), AXES, sizeof *shape, pool);
    for (int axis = 0; shape && axis < AXES; axis++)
        if (ms_archive_require(archive, shape[axis] >= 0 && shape[axis] <= INT32_MAX, "shape"))
            arrays->shape[axis] = shape[axis];
    arrays->form = (ms_arrays_form)ms_archive_count(archive, saved, "form", 0, MS_ARRAYS_EDGES);
    arrays->count = ms_archive_large(archive, saved, "count");
    arrays->directed = ms_archive_flag(archive, saved, "directed");
    size_t counts[3];
    count_numbers(arrays, counts);
    arrays->values = restore_numbers(archive, json_object_get(saved, "values"), counts[0], pool);
    arrays->rows = restore_numbers(archive, json_object_get(saved, "rows"), counts[1], pool);
    arrays->columns = restore_numbers(archive, json_object_get(saved, "columns"), counts[2], pool);
    if (ms_archive_has(saved, "sides"))
        arrays->sides = ms_archive_items(archive, json_object_get(saved, "sides"),
                                         (size_t)arrays->shape[0], 1, pool);
    arrays->row_names = restore_texts(archive, saved, "row_names", pool);
    arrays->column_names = restore_texts(archive, saved, "column_names", pool);
}

static json_t *save_attachment(ms_archive *archive, const ms_attachment *attached) {
    return json_pack("{so so}", "name", ms_archive_put_text(attached->name),
                     attached->arrays ? "arrays" : "bytes",
                     attached->arrays
                         ? save_arrays(archive, attached->arrays)
                         : ms_archive_put_items(archive, attached->bytes, attached->size, 1));
}

static ms_status restore_attachment(ms_archive *archive, const json_t *saved,
                                    ms_settings *settings) {
    ms_arrays *owner = ms_shared_new(sizeof *owner, NULL);
    if (!owner)
        return MS_FAIL_MEMORY(archive->context);
    ms_attachment attached = {ms_archive_text(archive, json_object_get(saved, "name")),
                              .owner = owner};
    if (ms_archive_has(saved, "arrays")) {
        restore_arrays(archive, json_object_get(saved, "arrays"), owner);
        attached.arrays = owner;
    } else {
        attached.bytes = ms_archive_bytes(archive, json_object_get(saved, "bytes"), &attached.size,
                                          ms_shared_pool(owner));
    }
    if (archive->status == MS_OK)
        ms_archive_try(archive, ms_shared_pool(owner)->failed
                                    ? MS_FAIL_MEMORY(archive->context)
                                    : ms_settings_attach(settings, &attached, archive->context));
    ms_shared_drop(owner);
    return archive->status;
}

/* Links are followed in the folder alone, for a link to the input is copied along with it. */
static bool make_absolute(const char *path, char absolute[PATH_MAX]) {
    char folder[PATH_MAX], real[PATH_MAX];
    int length = ms_folder_length(path);
    snprintf(folder, sizeof folder, "%.*s.", length, path);
    return realpath(folder, real) &&
           snprintf(absolute, PATH_MAX, "%s/%s", real[1] ? real : "", path + length) < PATH_MAX;
}

/* The way from the folder of one absolute path to another. */
static json_t *save_relative(const char *from, const char *to) {
    size_t shared = 0, length = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    char relative[3 * PATH_MAX];
    for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
        length += (size_t)snprintf(relative + length, sizeof relative - length, "../");
    snprintf(relative + length, sizeof relative - length, "%s", to + shared);
    return ms_archive_put_text(relative);
}

/* Where a file is: as it was given, and from the root, and from the saved exploration. */
static json_t *save_place(const ms_archive *archive, const ms_settings *settings,
                          const char *file) {
    char input[PATH_MAX], saved[PATH_MAX];
    bool placed = file && !ms_settings_is_attached(settings, file) && make_absolute(file, input) &&
                  make_absolute(archive->path, saved);
    return json_pack("{so so so}", "file", ms_archive_put_text(file), "absolute",
                     ms_archive_put_text(placed ? input : NULL), "relative",
                     placed ? save_relative(saved, input) : json_null());
}

void ms_save_input(ms_archive *archive, const ms_workspace *workspace) {
    const ms_settings *settings = workspace->settings;
    json_t *attachments = json_array();
    for (size_t i = 0; i < settings->attachment_count; i++)
        if (ms_settings_read(settings, settings->attachments[i].name))
            attachments =
                ms_json_append(attachments, save_attachment(archive, &settings->attachments[i]));
    json_t *more = json_array();
    const char *file = NULL;
    for (size_t i = 1; (file = ms_settings_file_at(settings, i)); i++)
        more = ms_json_append(more, save_place(archive, settings, file));
    json_t *input = json_pack(
        "{so so so}", "checksum", ms_archive_put_checksum(workspace->checksum), "names_checksum",
        ms_archive_put_checksum(ms_names_checksum(workspace->names)), "more", more);
    if (json_object_update_new(input, save_place(archive, settings, ms_settings_file(settings))) !=
        0) {
        json_decref(input);
        input = NULL;
    }
    ms_archive_add(archive, "{so so}", "input", input, "attachments", attachments);
}

static const char *find_missing(const ms_settings *settings) {
    const char *file = NULL;
    for (size_t i = 0; (file = ms_settings_file_at(settings, i)); i++)
        if (!ms_settings_is_attached(settings, file) && access(file, R_OK) != 0)
            return file;
    return ms_settings_file(settings);
}

static ms_status ask(const ms_archive *archive, const ms_settings *settings, bool changed) {
    ms_context *context = archive->context;
    bool several = ms_settings_file_count(settings) > 1;
    const char *cure = several ? "`input=FOLDER`" : "`input=FILE`";
    if (changed) {
        ms_set_error(context, MS_ERROR_AMBIGUOUS, archive->path, 0,
                     "its input, %s%s, has changed since it was saved; `accept-changes` uses it "
                     "anyway if the nodes are the same, and %s names another copy",
                     ms_settings_file(settings), several ? " or another of its files" : "", cure);
        ms_offer_choice(context, "accept-changes", "");
    } else {
        ms_set_error(context, MS_ERROR_AMBIGUOUS, archive->path, 0,
                     "its input is not at %s; %s says where it is now", find_missing(settings),
                     cure);
    }
    ms_offer_choice(context, "input", "");
    return MS_ERROR_AMBIGUOUS;
}

/* The saved places of the input's files: itself for the first, and then those of "more". */
static const json_t *place_at(const json_t *input, size_t index) {
    return index == 0 ? input : json_array_get(json_object_get(input, "more"), index - 1);
}

static const char *text_of(ms_archive *archive, const json_t *place, const char *key) {
    return ms_archive_text(archive, json_object_get(place, key));
}

typedef enum way { BESIDE, ABSOLUTE, WAYS } way;

/* Makes the settings' operands the files, as they are found one way. Of several, `moved` is their
 * folder. */
static ms_status place_files(ms_archive *archive, const json_t *input, const char *moved, way how,
                             ms_settings *settings) {
    const char *first = text_of(archive, input, "file");
    const json_t *place = NULL;
    size_t shared = strlen(first);
    for (size_t i = 0; (place = place_at(input, i)); i++)
        shared = ms_shared_folders(first, text_of(archive, place, "file"), shared);
    settings->operands.count = 0;
    for (size_t i = 0; (place = place_at(input, i)); i++) {
        char buffer[PATH_MAX];
        const char *file = text_of(archive, place, "file"), *path = buffer;
        if (ms_settings_is_attached(settings, file) ||
            !(moved || ms_archive_has(place, "relative")))
            path = file;
        else if (moved && !place_at(input, 1))
            path = moved;
        else if (moved)
            snprintf(buffer, sizeof buffer, "%s/%s", moved, file + shared);
        else if (how == ABSOLUTE)
            path = text_of(archive, place, "absolute");
        else
            snprintf(buffer, sizeof buffer, "%.*s%s", ms_folder_length(archive->path),
                     archive->path, text_of(archive, place, "relative"));
        MS_TRY(archive->status);
        MS_TRY(ms_settings_add_operand(settings, path, archive->context));
    }
    return MS_OK;
}

/* Takes the first way that finds the files as they were, or else the first that finds them at all.
 */
static ms_status find(ms_archive *archive, const json_t *input, const ms_settings *asked,
                      ms_settings *settings) {
    uint64_t expected = ms_archive_checksum(archive, input, "checksum"), checksum = 0;
    way changed = WAYS;
    for (way how = BESIDE; how < (asked->input ? ABSOLUTE : WAYS); how++) {
        MS_TRY(place_files(archive, input, asked->input, how, settings));
        MS_TRY(ms_input_checksum(settings, &checksum, archive->context));
        if (checksum != 0 && checksum == expected)
            return MS_OK;
        changed = checksum != 0 ? MS_MIN(changed, how) : changed;
    }
    if (changed == WAYS)
        return ask(archive, settings, false);
    MS_TRY(place_files(archive, input, asked->input, changed, settings));
    return asked->accept_changes ? MS_OK : ask(archive, settings, true);
}

ms_status ms_restore_input(ms_archive *archive, const ms_settings *asked, ms_settings *settings) {
    const json_t *input = json_object_get(archive->document, "input");
    const json_t *attachments =
        ms_archive_list(archive, archive->document, "attachments", INT32_MAX);
    for (size_t i = 0; i < json_array_size(attachments); i++)
        MS_TRY(restore_attachment(archive, json_array_get(attachments, i), settings));
    settings->names_checksum = ms_archive_checksum(archive, input, "names_checksum");
    if (!ms_archive_has(input, "file"))
        return archive->status;
    const char *file = ms_archive_text(archive, json_object_get(input, "file"));
    MS_TRY(archive->status);
    return ms_settings_is_attached(settings, file) && !place_at(input, 1)
               ? ms_settings_add_operand(settings, file, archive->context)
               : find(archive, input, asked, settings);
}
