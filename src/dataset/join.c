#include "dataset/join.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include <modscope/support.h>

#include "base/context.h"

/* How the rows fall on the nodes if one column is taken for their names. */
typedef struct match {
    const ms_annotation *key;
    const char *manner;  /* for the note */
    int32_t *node_of;    /* each row's, or -1 */
    int32_t nodes, rows; /* how many are matched */
    int32_t in_place;    /* rows that fall on the node of their own number */
} match;

typedef struct joining {
    const ms_join *join;
    int32_t count;   /* of the nodes */
    int32_t *row_of; /* each node's first row, or -1 */
    ms_names *plain; /* the nodes' names without case or punctuation; NULL until needed */
    bool plain_are_distinct;
    match best, trial;
} joining;

/* R turns the barcode AAAC-1 into AAAC.1, and 12B into X12B. */
static const char *plainly(const char *name, char plain[MS_MAX_NAME + 1]) {
    size_t length = 0;
    for (name += *name == 'X' && isdigit((unsigned char)name[1]); *name && length < MS_MAX_NAME;
         name++) {
        bool is_letter = (unsigned)((*name | 0x20) - 'a') < 26;
        if (is_letter || isdigit((unsigned char)*name) || (*name & 0x80))
            plain[length++] = (char)(is_letter ? *name | 0x20 : *name);
    }
    plain[length] = '\0';
    return plain;
}

static bool make_plain_names(joining *self) {
    self->plain = ms_names_new();
    for (int32_t node = 0; self->plain && node < self->count; node++) {
        char plain[MS_MAX_NAME + 1];
        plainly(ms_names_get(self->join->target.nodes, node), plain);
        if (!ms_names_append(self->plain, plain, strlen(plain)))
            return false;
    }
    int32_t repeats = self->plain ? ms_names_index(self->plain, NULL) : -1;
    self->plain_are_distinct = repeats == 0;
    return repeats >= 0;
}

static void count_matches(joining *self, match *one) {
    one->nodes = one->rows = one->in_place = 0;
    for (int32_t node = 0; node < self->count; node++)
        self->row_of[node] = -1;
    for (int32_t row = 0; row < self->join->rows; row++) {
        int32_t node = one->node_of[row];
        one->rows += node >= 0;
        one->in_place += node == row;
        if (node >= 0 && self->row_of[node] < 0) {
            self->row_of[node] = row;
            one->nodes++;
        }
    }
}

static bool has_name_title(const joining *self, const ms_annotation *column) {
    return self->join->is_name_title(ms_cell_of(column->title));
}

static bool stands_as_names_do(const joining *self, const ms_annotation *column) {
    return column == ms_annotations_get(self->join->table, 0) || has_name_title(self, column);
}

/* What R and pandas put before a table: the rows' own numbers, without a title. */
static bool is_index(const ms_annotation *column) {
    bool counts =
        strcmp(column->title, MS_UNTITLED " 1") == 0 && column->values && column->values[0] <= 1;
    for (int32_t row = 1; counts && row < column->nodes; row++)
        counts = column->values[row] == column->values[0] + row;
    return counts;
}

/* Words that name a few nodes are names. Numbers do so by chance, as ages or degrees do, so those
 * must name most, and nearly all if neither place nor title speaks for them. */
static bool is_convincing(const joining *self, const match *one) {
    int64_t possible = MS_MIN(self->join->rows, self->count);
    if (!one->key->values)
        return 2LL * one->nodes > possible ||
               (one->nodes > 0 && ms_annotation_is_identifier(one->key));
    if (is_index(one->key) && self->join->rows == self->count)
        return one->nodes == self->count;
    if (has_name_title(self, one->key))
        return one->nodes > 0;
    bool is_distinct = 10LL * one->nodes >= 9LL * one->rows;
    return stands_as_names_do(self, one->key) && self->join->rows != self->count
               ? is_distinct && 2LL * one->nodes > possible
               : 10LL * one->nodes >= 9 * possible;
}

static bool is_better(const joining *self, const match *one, const match *other) {
    if (!other->key)
        return true;
    if (is_index(one->key) != is_index(other->key))
        return is_index(other->key);
    if (one->nodes != other->nodes)
        return one->nodes > other->nodes;
    return has_name_title(self, one->key) && !has_name_title(self, other->key);
}

static void consider(joining *self, const ms_annotation *key, const char *manner) {
    match *trial = &self->trial;
    trial->key = key;
    trial->manner = manner;
    if (is_convincing(self, trial) && is_better(self, trial, &self->best)) {
        match former = self->best;
        self->best = *trial;
        *trial = former;
    }
}

static void match_names(joining *self, const ms_annotation *key, const ms_names *names) {
    for (int32_t row = 0; row < self->join->rows; row++) {
        char number[MS_ANNOTATION_TEXT_SIZE];
        char plain[MS_MAX_NAME + 1];
        const char *name = ms_annotation_text(key, row, number);
        if (name && names == self->plain)
            name = plainly(name, plain);
        self->trial.node_of[row] = name ? ms_names_find(names, name) : -1;
    }
    count_matches(self, &self->trial);
}

/* Whether the column numbers every node, from 1 where they count from 0, or the reverse. By name,
 * all but one would match, and all wrongly. */
static bool match_shifted(joining *self, const ms_annotation *key) {
    if (!key->values || self->join->rows != self->count || self->trial.nodes != self->count - 1)
        return false;
    bool from_zero = ms_names_count_from(self->join->target.nodes, 0);
    if (!from_zero && !ms_names_count_from(self->join->target.nodes, 1))
        return false;
    int32_t unmatched = from_zero ? 0 : self->count - 1;
    int32_t stray = 0;
    while (stray < self->count - 1 && self->trial.node_of[stray] >= 0)
        stray++;
    if (self->row_of[unmatched] >= 0 || key->values[stray] != (from_zero ? self->count : 0))
        return false;
    for (int32_t row = 0; row < self->count; row++)
        self->trial.node_of[row] = (int32_t)key->values[row] - from_zero;
    count_matches(self, &self->trial);
    return true;
}

static bool try_key(joining *self, const ms_annotation *key) {
    const ms_names *nodes = self->join->target.nodes;
    match_names(self, key, nodes);
    int32_t exact = self->trial.nodes;
    if (match_shifted(self, key)) {
        if (stands_as_names_do(self, key) || self->trial.in_place == self->count)
            consider(self, key,
                     ms_names_count_from(nodes, 0) ? ", counted from 1" : ", counted from 0");
        return true;
    }
    consider(self, key, "");
    if (exact == MS_MIN(self->join->rows, self->count))
        return true;
    if (nodes->ids && stands_as_names_do(self, key)) {
        match_names(self, key, nodes->ids);
        consider(self, key, ", as ids");
    }
    if (key->values || !ms_annotation_is_identifier(key))
        return true;
    if (!self->plain && !make_plain_names(self))
        return false;
    if (self->plain_are_distinct) {
        match_names(self, key, self->plain);
        consider(self, key, ", ignoring case and punctuation");
    }
    return true;
}

/* A table with a row for each node, whose matches all lie in place, is in the nodes' order, even if
 * some of its names are repeated or misspelled. */
static bool is_in_order(const joining *self) {
    const match *best = &self->best;
    return self->join->rows == self->count && best->nodes < self->count &&
           best->in_place == best->nodes && 2LL * best->nodes > self->count;
}

static void note_gaps(ms_reader *reader, const joining *self) {
    const match *best = &self->best;
    int32_t node = 0;
    while (node < self->count && self->row_of[node] >= 0)
        node++;
    if (node < self->count)
        ms_note(reader, "it lacks %d of the %d nodes, such as %.60s", self->count - best->nodes,
                self->count, ms_names_get(self->join->target.nodes, node));
    if (best->rows < self->join->rows)
        ms_note(reader, "%lld row%s matched no node", MS_PLURAL(self->join->rows - best->rows));
    if (best->rows > best->nodes)
        ms_note(reader, "%lld row%s repeated a node, and values that disagree are left missing",
                MS_PLURAL(best->rows - best->nodes));
}

static ms_status choose_rows(ms_reader *reader, joining *self) {
    const ms_join *join = self->join;
    for (int32_t j = 0; j < ms_annotations_count(join->table); j++) {
        MS_TRY(ms_check_cancelled(reader->context));
        if (!try_key(self, ms_annotations_get(join->table, j)))
            return MS_FAIL_MEMORY(reader->context);
    }
    match *best = &self->best;
    if (best->key && !is_in_order(self)) {
        count_matches(self, best);
        ms_note(reader, "joined %s by %.60s%s", join->file, best->key->title, best->manner);
        note_gaps(reader, self);
        return MS_OK;
    }
    if (join->rows != self->count)
        return MS_REFUSE(reader->context, 0,
                         "no column holds the nodes' names, such as \"%.60s\", and there %s %lld "
                         "row%s for %d nodes; add a column of names, or give each node a row, in "
                         "order",
                         ms_names_get(join->target.nodes, 0), join->rows == 1 ? "is" : "are",
                         MS_PLURAL(join->rows), self->count);
    if (best->key)
        ms_note(reader, "joined %s by position, as its %.60s is in order but for %lld name%s",
                join->file, best->key->title, MS_PLURAL(self->count - best->nodes));
    else
        ms_note(reader, "joined %s by position, as no column holds the nodes' names", join->file);
    for (int32_t row = 0; row < join->rows; row++)
        best->node_of[row] = row;
    count_matches(self, best);
    return MS_OK;
}

static bool is_missing(const ms_annotation *column, int32_t row) {
    return column->codes ? column->codes[row] < 0 : isnan(column->values[row]);
}

/* Of a node's rows, the one that has a value in this column, unless two disagree. */
static void reconcile(const joining *self, const ms_annotation *column, int32_t *rows) {
    memcpy(rows, self->row_of, (size_t)self->count * sizeof *rows);
    for (int32_t row = 0; self->best.rows > self->best.nodes && row < self->join->rows; row++) {
        int32_t node = self->best.node_of[row];
        if (node < 0 || rows[node] < 0 || is_missing(column, row))
            continue;
        if (is_missing(column, rows[node]))
            rows[node] = row;
        else if (column->codes ? column->codes[row] != column->codes[rows[node]]
                               : column->values[row] != column->values[rows[node]])
            rows[node] = -1;
    }
}

static ms_status add_columns(ms_reader *reader, const joining *self, ms_pool *pool,
                             ms_annotations **annotations) {
    const ms_join_target *target = &self->join->target;
    int32_t *rows = MS_TAKE(pool, rows, self->count);
    int32_t *spread = MS_TAKE(pool, spread, target->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(reader->context);
    int32_t before = ms_annotations_count(*annotations);
    for (int32_t j = 0; j < ms_annotations_count(self->join->table); j++) {
        const ms_annotation *from = ms_annotations_get(self->join->table, j);
        if (from == self->best.key || is_index(from))
            continue;
        reconcile(self, from, rows);
        for (int32_t k = 0; k < target->count; k++)
            spread[k] = rows[target->node_of ? target->node_of[k] : k];
        MS_TRY(ms_annotations_add_rows(annotations, from, spread, target->count, reader->context));
        const char *title =
            ms_annotations_get(*annotations, ms_annotations_count(*annotations) - 1)->title;
        if (strcmp(title, from->title) != 0)
            ms_note(reader, "its %.60s is called %.70s, as that title is taken", from->title,
                    title);
    }
    if (ms_annotations_count(*annotations) == before)
        return MS_REFUSE(reader->context, 0,
                         "the table only names the nodes; add a column that describes them");
    return MS_OK;
}

ms_status ms_join_table(ms_reader *reader, const ms_join *join, ms_annotations **annotations) {
    ms_pool pool = {0};
    joining self = {join, .count = join->target.nodes->count};
    MS_TAKE(&pool, self.row_of, self.count);
    MS_TAKE(&pool, self.best.node_of, join->rows);
    MS_TAKE(&pool, self.trial.node_of, join->rows);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(reader->context) : choose_rows(reader, &self);
    if (status == MS_OK)
        status = add_columns(reader, &self, &pool, annotations);
    ms_names_free(self.plain);
    ms_pool_release(&pool);
    return status;
}
