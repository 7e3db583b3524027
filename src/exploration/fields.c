#include "exploration/fields.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/summary.h"
#include "exploration/scope.h"

enum {
    FLAG,
    COUNT,  /* 32 bits, from `least` to MOST_COUNT */
    INDEX,  /* the same, but below the limit */
    CHOICE, /* an enumeration, saved by its name */
    LARGE,
    NUMBER, /* finite */
    REAL,   /* or NaN */
    TEXT    /* an array of characters */
};

/* It leaves room to count on, and to add two. */
enum { MOST_COUNT = INT32_MAX / 4 };

static const char *null_name(int index) {
    return ms_null_at(index) ? ms_null_at(index)->name : NULL;
}

static const char *command_name(int index) {
    return ms_command_at(index) ? ms_command_at(index)->name : NULL;
}

static const char *start_name(int index) {
    static const char *const names[] = {"settings", "partition", "pins", "random"};
    return (size_t)index < MS_COUNT(names) ? names[index] : NULL;
}

/* Of the struct that OF names. */
#define NAMED(title, of_kind, member)                                                              \
    .name = (title), .kind = (of_kind), .offset = offsetof(OF, member),                            \
    .size = sizeof((OF *)NULL)->member
#define FIELD(of_kind, member) NAMED(#member, of_kind, member)

/* clang-format off */
#define OF ms_viewpoint
const ms_field ms_viewpoint_fields[] = {
    {NAMED("matrix", CHOICE, look.matrix), .choice = ms_view_matrix_name},
    {NAMED("spacing", CHOICE, look.spacing), .choice = ms_view_spacing_name},
    {NAMED("within", CHOICE, look.within), .choice = ms_view_within_name},
    {NAMED("by_size", FLAG, look.by_size), .optional = true},
    {NAMED("file_order", FLAG, look.file_order)},
    {NAMED("key", TEXT, look.key), .optional = true},
    {NAMED("layer", COUNT, look.layer), .optional = true},
    {FIELD(FLAG, outlines)}, {FIELD(FLAG, values)},
    {FIELD(COUNT, rows)}, {FIELD(COUNT, top)}, {FIELD(COUNT, left)},
    {FIELD(INDEX, node), .least = -1}, {FIELD(INDEX, column), .least = -1},
    {FIELD(COUNT, panel)}, {FIELD(COUNT, selected)},
    {NAMED("map_x", REAL, map.x), .optional = true}, {NAMED("map_y", REAL, map.y), .optional = true},
    {NAMED("map_zoom", COUNT, map.zoom), .optional = true}, {0}};
#undef OF

#define OF ms_scope
const ms_field ms_scope_fields[] = {
    {FIELD(FLAG, method_chosen)}, {FIELD(COUNT, results_made)}, {FIELD(COUNT, edits_made)}, {0}};
#undef OF

#define OF ms_draft
const ms_field ms_draft_fields[] = {
    {NAMED("score", NUMBER, shown.score)}, {NAMED("edit", COUNT, shown.edit)},
    {FIELD(FLAG, opening)}, {FIELD(FLAG, by_hand)}, {FIELD(INDEX, loose), .least = MS_MANY_NODES},
    {0}};
#undef OF

#define OF ms_derivation
const ms_field ms_derivation_fields[] = {
    {FIELD(CHOICE, command), .choice = command_name}, {FIELD(NUMBER, resolution)},
    {FIELD(CHOICE, start), .choice = start_name},
    {FIELD(FLAG, relayed)}, {FIELD(FLAG, finished_by_relay)}, {0}};
#undef OF

#define OF ms_entry
const ms_field ms_entry_fields[] = {
    {FIELD(INDEX, number), .least = 1}, {FIELD(LARGE, steps)}, {FIELD(REAL, seconds)},
    {FIELD(COUNT, given), .optional = true}, {0}};
#undef OF

#define OF ms_significance
const ms_field ms_significance_fields[] = {
    {FIELD(CHOICE, null), .choice = null_name},
    {FIELD(NUMBER, score)}, {FIELD(REAL, tested_score)}, {FIELD(COUNT, samples)},
    {FIELD(REAL, null_mean)}, {FIELD(REAL, null_sd)}, {FIELD(REAL, z)}, {FIELD(REAL, p_value)},
    {FIELD(TEXT, verdict)},
    {0}};
#undef OF

#define OF ms_consensus
const ms_field ms_consensus_fields[] = {
    {FIELD(COUNT, distinct)}, {FIELD(COUNT, clusters)}, {FIELD(NUMBER, score)},
    {FIELD(REAL, mean_stability)}, {0}};
#undef OF

#define OF ms_sweep_level
const ms_field ms_sweep_level_fields[] = {
    {FIELD(NUMBER, resolution)}, {FIELD(COUNT, order)}, {FIELD(COUNT, clusters)},
    {FIELD(REAL, effective_clusters)}, {FIELD(NUMBER, score)}, {FIELD(REAL, expected)},
    {FIELD(REAL, modularity)}, {FIELD(REAL, mean_silhouette)}, {FIELD(REAL, agreement)},
    {FIELD(REAL, similarity)}, {FIELD(INDEX, plateau), .least = -1}, {FIELD(REAL, criterion)},
    {FIELD(REAL, reference_ari)}, {FIELD(REAL, reference_ami)}, {0}};
#undef OF

#define OF ms_plateau
const ms_field ms_plateau_fields[] = {
    {FIELD(INDEX, first)}, {FIELD(INDEX, last)}, {FIELD(INDEX, typical)}, {0}};
#undef OF

#define OF ms_resolution
const ms_field ms_resolution_fields[] = {
    {FIELD(NUMBER, resolution)}, {FIELD(COUNT, clusters)}, {FIELD(FLAG, no_clusters)},
    {FIELD(REAL, criterion)}, {FIELD(TEXT, reason)}, {FIELD(TEXT, account)}, {0}};
#undef OF

#define OF ms_scale
const ms_field ms_scale_fields[] = {{FIELD(NUMBER, resolution)}, {FIELD(COUNT, clusters)}, {0}};
/* clang-format on */

static json_t *save_field(const ms_field *field, const void *at) {
    switch (field->kind) {
    case FLAG:
        return json_boolean(*(const bool *)at);
    case COUNT:
        return json_integer(MS_MAX(field->least, MS_MIN(*(const int32_t *)at, MOST_COUNT)));
    case INDEX:
        return json_integer(*(const int32_t *)at);
    case CHOICE:
        return json_string(field->choice(*(const int *)at));
    case LARGE:
        return json_integer(*(const int64_t *)at);
    case TEXT:
        return ms_archive_put_text(at);
    default:
        return ms_json_real(*(const double *)at);
    }
}

json_t *ms_save_fields(const ms_field *fields, const void *from, json_t *object) {
    for (; fields->name; fields++) {
        json_t *value = save_field(fields, (const char *)from + fields->offset);
        if (json_object_set_new(object, fields->name, value) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

static int restore_choice(ms_archive *archive, const ms_field *field, const json_t *object) {
    const char *word = ms_archive_text(archive, json_object_get(object, field->name));
    int index = 0;
    while (field->choice(index) && strcmp(field->choice(index), word) != 0)
        index++;
    return ms_archive_require(archive, field->choice(index), field->name) ? index : 0;
}

static void restore_field(ms_archive *archive, const ms_field *field, const json_t *object,
                          int32_t limit, void *at) {
    const char *name = field->name;
    switch (field->kind) {
    case FLAG:
        *(bool *)at = ms_archive_flag(archive, object, name);
        break;
    case COUNT:
    case INDEX:
        *(int32_t *)at = ms_archive_count(archive, object, name, field->least,
                                          field->kind == INDEX ? limit - 1 : MOST_COUNT);
        break;
    case CHOICE:
        *(int *)at = restore_choice(archive, field, object);
        break;
    case LARGE:
        *(int64_t *)at = ms_archive_large(archive, object, name);
        break;
    case TEXT:
        snprintf(at, field->size, "%s", ms_archive_text(archive, json_object_get(object, name)));
        break;
    default:
        *(double *)at = ms_archive_real(archive, object, name);
        ms_archive_require(archive, field->kind == REAL || isfinite(*(double *)at), name);
    }
}

void ms_restore_fields(ms_archive *archive, const ms_field *fields, const json_t *object,
                       int32_t limit, void *to) {
    for (; fields->name; fields++) {
        void *at = (char *)to + fields->offset;
        if (!fields->optional || json_object_get(object, fields->name))
            restore_field(archive, fields, object, limit, at);
        else if (fields->kind == REAL)
            *(double *)at = NAN;
    }
}

json_t *ms_save_structs(const ms_field *fields, const void *from, int32_t count, size_t size) {
    json_t *list = json_array();
    for (size_t i = 0; i < (size_t)count; i++)
        list = ms_json_append(list,
                              ms_save_fields(fields, (const char *)from + i * size, json_object()));
    return list;
}

void *ms_restore_structs(ms_archive *archive, const ms_field *fields, const json_t *list,
                         int32_t limit, size_t size, ms_pool *pool) {
    char *structs = ms_archive_take(archive, json_array_size(list), size, pool);
    for (size_t i = 0; structs && i < json_array_size(list); i++)
        ms_restore_fields(archive, fields, json_array_get(list, i), limit, structs + i * size);
    return structs;
}
