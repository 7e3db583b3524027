/* Finished annotations. */
#include "dataset/annotations.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include <modscope/support.h>

#include "base/rising.h"
#include "graph/names.h"

typedef struct owned_annotation {
    ms_annotation shown;
    ms_names *classes;
} owned_annotation;

struct ms_annotations {
    owned_annotation *columns;
    size_t capacity;
    int32_t count;
};

static void release(void *object) {
    ms_annotations *set = object;
    for (int32_t i = 0; i < set->count; i++)
        ms_names_free(set->columns[i].classes);
    free(set->columns);
}

int32_t ms_annotations_count(const ms_annotations *annotations) {
    return annotations ? annotations->count : 0;
}

const ms_annotation *ms_annotations_get(const ms_annotations *annotations, int32_t index) {
    bool exists = index >= 0 && index < ms_annotations_count(annotations);
    return exists ? &annotations->columns[index].shown : NULL;
}

static const ms_annotation *find_exactly(const ms_annotations *set, const char *title) {
    for (int32_t i = 0; i < ms_annotations_count(set); i++)
        if (strcmp(set->columns[i].shown.title, title) == 0)
            return &set->columns[i].shown;
    return NULL;
}

const ms_annotation *ms_annotations_find(const ms_annotations *annotations, const char *title) {
    const ms_annotation *exact = find_exactly(annotations, title);
    const ms_annotation *similar = NULL;
    for (int32_t i = 0; !exact && i < ms_annotations_count(annotations); i++)
        if (strcasecmp(annotations->columns[i].shown.title, title) == 0) {
            if (similar)
                return NULL;
            similar = &annotations->columns[i].shown;
        }
    return exact ? exact : similar;
}

/* Its classes hold fewer than two nodes on average. */
bool ms_annotation_is_identifier(const ms_annotation *annotation) {
    return annotation->codes && 2LL * annotation->present > annotation->nodes - annotation->missing;
}

static const char *spell(double value, char buffer[MS_ANNOTATION_TEXT_SIZE]) {
    buffer[ms_format_real(value, buffer)] = '\0';
    return buffer;
}

const char *ms_annotation_text(const ms_annotation *annotation, int32_t node,
                               char buffer[MS_ANNOTATION_TEXT_SIZE]) {
    if (annotation->codes)
        return ms_names_get(annotation->classes, annotation->codes[node]);
    return isnan(annotation->values[node]) ? NULL : spell(annotation->values[node], buffer);
}

static const char *distinct_title(ms_annotations *set, const char *title) {
    size_t size = strlen(title) + MS_NUMBER_SIZE;
    char *distinct = ms_pool_take(ms_shared_pool(set), size, 1);
    if (!distinct)
        return NULL;
    snprintf(distinct, size, "%s", title);
    for (int copy = 2; find_exactly(set, distinct); copy++)
        snprintf(distinct, size, "%s.%d", title, copy);
    return distinct;
}

static bool take_codes(ms_pool *pool, const ms_annotation *from, const int32_t *rows,
                       owned_annotation *column) {
    ms_annotation *to = &column->shown;
    int32_t *codes = NULL;
    bool *seen = NULL;
    to->codes = MS_TAKE(pool, codes, to->nodes);
    MS_TAKE(pool, seen, from->classes->count);
    to->classes = column->classes = ms_names_copy(from->classes);
    if (!codes || !seen || !to->classes)
        return false;
    for (int32_t k = 0; k < to->nodes; k++) {
        int32_t row = rows ? rows[k] : k;
        codes[k] = row < 0 ? -1 : from->codes[row];
        if (codes[k] >= 0 && !seen[codes[k]]) {
            seen[codes[k]] = true;
            to->present++;
        }
    }
    return true;
}

static bool take_values(ms_pool *pool, const ms_annotation *from, const int32_t *rows,
                        ms_annotation *to) {
    double *values = NULL;
    to->values = MS_TAKE(pool, values, to->nodes);
    for (int32_t k = 0; values && k < to->nodes; k++) {
        int32_t row = rows ? rows[k] : k;
        values[k] = row < 0 ? NAN : from->values[row];
    }
    return values != NULL;
}

ms_status ms_annotations_add_rows(ms_annotations **annotations, const ms_annotation *from,
                                  const int32_t *rows, int32_t nodes, ms_context *context) {
    if (!*annotations)
        *annotations = ms_shared_new(sizeof **annotations, release);
    ms_annotations *set = *annotations;
    if (!set || !MS_RESERVE(set->columns, set->capacity, (size_t)set->count + 1))
        return MS_FAIL_MEMORY(context);
    ms_pool *pool = ms_shared_pool(set);
    owned_annotation column = {.shown = {distinct_title(set, from->title), .nodes = nodes}};
    ms_annotation *to = &column.shown;
    if (!to->title || (from->codes && !take_codes(pool, from, rows, &column)) ||
        (from->values && !take_values(pool, from, rows, to))) {
        ms_names_free(column.classes);
        return MS_FAIL_MEMORY(context);
    }
    for (int32_t k = 0; k < nodes; k++)
        to->missing += to->values ? isnan(to->values[k]) != 0 : !to->codes || to->codes[k] < 0;
    set->columns[set->count++] = column;
    return MS_OK;
}

ms_status ms_annotations_subset(const ms_annotations *whole, const int32_t *rows, int32_t nodes,
                                ms_annotations **subset, ms_context *context) {
    ms_annotations *made = NULL;
    ms_status status = MS_OK;
    for (int32_t i = 0; status == MS_OK && i < ms_annotations_count(whole); i++)
        status = ms_annotations_add_rows(&made, &whole->columns[i].shown, rows, nodes, context);
    *subset = ms_shared_result(made, status);
    return status;
}

ms_status ms_annotations_add_classes(ms_annotations **annotations, const char *title, int32_t nodes,
                                     const int32_t *codes, const ms_names *classes,
                                     ms_context *context) {
    ms_annotation column = {title, .classes = classes, .codes = codes};
    return ms_annotations_add_rows(annotations, &column, NULL, nodes, context);
}

ms_status ms_classes_of_numbers(const double *values, int32_t nodes, int32_t *codes,
                                ms_names **classes, ms_context *context) {
    double *levels = ms_allocate((size_t)nodes, sizeof *levels);
    *classes = ms_names_new();
    bool made = levels && *classes;
    size_t known = 0;
    for (int32_t i = 0; made && i < nodes; i++)
        if (!isnan(values[i]))
            levels[known++] = values[i];
    if (made)
        qsort(levels, known, sizeof *levels, ms_rising_doubles);
    size_t distinct = 0;
    for (size_t k = 0; made && k < known; k++)
        if (k == 0 || levels[k] != levels[distinct - 1]) {
            char text[MS_ANNOTATION_TEXT_SIZE];
            levels[distinct++] = levels[k];
            spell(levels[k], text);
            made = ms_names_append(*classes, text, strlen(text));
        }
    for (int32_t i = 0; made && i < nodes; i++) {
        const double *level = isnan(values[i]) ? NULL
                                               : bsearch(&values[i], levels, distinct,
                                                         sizeof *levels, ms_rising_doubles);
        codes[i] = level ? (int32_t)(level - levels) : -1;
    }
    free(levels);
    return made && ms_names_index(*classes, NULL) >= 0 ? MS_OK : MS_FAIL_MEMORY(context);
}

/* Whole numbers that repeat are codes if they are few, or if they count up from 0 or 1 with hardly
 * a gap. Ages and degrees do neither. */
static bool are_codes(const double *values, int32_t nodes) {
    enum { FEW = 8, MOST = 256, LEAST_REPEATS = 3, LEVELS_PER_GAP = 10 };
    double levels[MOST];
    int distinct = 0;
    int64_t known = 0;
    double least = INFINITY;
    double greatest = -INFINITY;
    for (int32_t i = 0; i < nodes; i++) {
        if (isnan(values[i]))
            continue;
        int level = 0;
        while (level < distinct && levels[level] != values[i])
            level++;
        if (level == MOST || !ms_is_id(fabs(values[i])))
            return false;
        levels[level] = values[i];
        distinct += level == distinct;
        least = fmin(least, values[i]);
        greatest = fmax(greatest, values[i]);
        known++;
    }
    double gaps = greatest - least + 1 - distinct;
    bool count_up = fabs(least) <= 1 && gaps * LEVELS_PER_GAP <= distinct;
    return known >= (int64_t)LEAST_REPEATS * distinct && (distinct <= FEW || count_up);
}

ms_status ms_annotations_add_numbers(ms_annotations **annotations, const char *title, int32_t nodes,
                                     const double *values, ms_context *context) {
    ms_annotation column = {title, .values = values};
    if (!are_codes(values, nodes))
        return ms_annotations_add_rows(annotations, &column, NULL, nodes, context);
    ms_names *classes = NULL;
    int32_t *codes = ms_allocate((size_t)nodes, sizeof *codes);
    ms_status status = codes ? ms_classes_of_numbers(values, nodes, codes, &classes, context)
                             : MS_FAIL_MEMORY(context);
    column.codes = codes;
    column.classes = classes;
    if (status == MS_OK)
        status = ms_annotations_add_rows(annotations, &column, NULL, nodes, context);
    free(codes);
    ms_names_free(classes);
    return status;
}
