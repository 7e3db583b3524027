/* Whether two explorations are the same in all that is saved. */
#ifndef TESTS_EXPLORATION_EQUAL_H
#define TESTS_EXPLORATION_EQUAL_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "exploration/scope.h"
#include "support/check.h"

static inline void assert_same_items(const void *left, const void *right, int32_t count,
                                     size_t size) {
    assert_int_equal(!left || count == 0, !right || count == 0);
    if (left && count > 0)
        assert_memory_equal(left, right, (size_t)count * size);
}

static inline void assert_same_number(double left, double right) {
    require(left == right || (isnan(left) && isnan(right)), "%.17g is not %.17g", left, right);
}

static inline void assert_same_provenance(ms_provenance left, ms_provenance right) {
    char one[MS_VALUE_SIZE], other[MS_VALUE_SIZE];
    const ms_setting *setting;
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        if (setting->stale)
            assert_string_equal(ms_settings_get(left.settings, setting->name, one),
                                ms_settings_get(right.settings, setting->name, other));
    assert_int_equal(ms_settings_has(left.settings, "method"),
                     ms_settings_has(right.settings, "method"));
    assert_int_equal(left.checksum, right.checksum);
    assert_same_number(left.resolution, right.resolution);
}

static inline void assert_same_clustering(const ms_clustering *left, const ms_clustering *right) {
    assert_true(ms_clustering_equals(left, right) && ms_clustering_same_pins(left, right));
    assert_same_items(left->pinned, right->pinned, left->nodes, sizeof(bool));
    assert_same_items(left->colours, right->colours, left->clusters, 1);
    assert_same_number(left->score, right->score);
    assert_string_equal(left->origin ? left->origin : "", right->origin ? right->origin : "");
    const ms_draft *one = ms_inside(left), *other = ms_inside(right);
    assert_true(left->edit == right->edit && one->loose == other->loose &&
                one->opening == other->opening && one->by_hand == other->by_hand &&
                !one->uncut == !other->uncut &&
                one->derivation.command == other->derivation.command &&
                one->derivation.length == other->derivation.length);
}

static inline void assert_same_naming(const ms_naming *left, const ms_naming *right) {
    assert_int_equal(left ? left->count : 0, right ? right->count : 0);
    if (!left || !right)
        return;
    assert_same_items(left->of_node, right->of_node, left->nodes, sizeof(int32_t));
    for (int32_t i = 0; i < left->count; i++)
        assert_string_equal(left->names[i].text, right->names[i].text);
}

static inline void assert_same_stack(const ms_undo_stack *left, const ms_undo_stack *right) {
    assert_int_equal(left->count, right->count);
    for (int i = 0; i < left->count; i++) {
        assert_same_clustering(left->at[i], right->at[i]);
        assert_same_naming(left->namings[i], right->namings[i]);
    }
}

static inline void assert_same_findings(const ms_findings *left, const ms_findings *right) {
    assert_int_equal(left->kind, right->kind);
    assert_string_equal(left->method, right->method);
    assert_int_equal(left->partition_count, right->partition_count);
    for (int32_t i = 0; i < left->partition_count; i++)
        assert_same_clustering(left->partitions[i], right->partitions[i]);
    const ms_significance *test = &left->significance;
    assert_same_items(test->null_scores, right->significance.null_scores, test->samples,
                      sizeof(double));
    assert_same_number(test->p_value, right->significance.p_value);
    assert_same_number(test->z, right->significance.z);
    assert_string_equal(test->verdict, right->significance.verdict);
    const ms_ensemble *runs = &left->consensus.ensemble;
    assert_int_equal(runs->count, right->consensus.ensemble.count);
    for (int32_t i = 0; i < runs->count; i++)
        assert_same_items(runs->labels[i], right->consensus.ensemble.labels[i], runs->nodes,
                          sizeof(int32_t));
    assert_same_items(left->consensus.stability, right->consensus.stability, runs->nodes,
                      sizeof(double));
    const ms_sweep *sweep = &left->sweep;
    assert_int_equal(sweep->plateau_count, right->sweep.plateau_count);
    assert_same_items(sweep->plateaus, right->sweep.plateaus, sweep->plateau_count,
                      sizeof(ms_plateau));
    for (int32_t i = 0; i < sweep->level_count; i++) {
        assert_same_number(sweep->levels[i].resolution, right->sweep.levels[i].resolution);
        assert_same_number(sweep->levels[i].mean_silhouette,
                           right->sweep.levels[i].mean_silhouette);
        assert_same_number(sweep->levels[i].agreement, right->sweep.levels[i].agreement);
    }
    if (sweep->choice)
        assert_string_equal(sweep->choice->account, right->sweep.choice->account);
}

static inline void assert_same_scope(const ms_snapshot *one, const ms_snapshot *other, int depth) {
    const ms_scope *left = ms_behind(one)->scopes[depth], *right = ms_behind(other)->scopes[depth];
    assert_same_provenance(ms_provenance_of(left->workspace), ms_provenance_of(right->workspace));
    assert_string_equal(left->workspace->title, right->workspace->title);
    assert_int_equal(ms_graph_describe(left->workspace->graph)->edges,
                     ms_graph_describe(right->workspace->graph)->edges);
    assert_same_items(left->workspace->reference, right->workspace->reference,
                      left->workspace->nodes, sizeof(int32_t));
    assert_same_clustering(left->shown, right->shown);
    assert_same_clustering(left->best, right->best);
    assert_same_naming(left->naming, right->naming);
    assert_same_stack(&left->undo, &right->undo);
    assert_same_stack(&left->redo, &right->redo);
    assert_int_equal(left->result_count, right->result_count);
    for (const ms_entry *a = left->results, *b = right->results;
         a < left->results + left->result_count; a++, b++) {
        assert_same_clustering(a->clustering, b->clustering);
        assert_same_provenance(a->provenance, b->provenance);
        assert_true(a->number == b->number && a->steps == b->steps);
        assert_string_equal(a->method, b->method);
        assert_same_number(a->seconds, b->seconds);
    }
    for (size_t i = 0, more = true; more; i++) {
        const ms_whole_findings *a =
            ms_studies_complete_at(ms_behind(one)->studies, left->workspace->node_set, i);
        const ms_whole_findings *b =
            ms_studies_complete_at(ms_behind(other)->studies, right->workspace->node_set, i);
        assert_int_equal(!a, !b);
        more = a && b;
        if (more) {
            assert_same_findings(&a->shown, &b->shown);
            assert_same_provenance(a->job->provenance, b->job->provenance);
        }
        ms_shared_drop(a);
        ms_shared_drop(b);
    }
}

static inline void assert_same_exploration(const ms_snapshot *one, const ms_snapshot *other) {
    assert_int_equal(one->depth, other->depth);
    for (int depth = 0; depth <= one->depth; depth++)
        assert_same_scope(one, other, depth);
}

/* For ms_shared_drop; NULL after a failure. */
static inline const ms_snapshot *open_saved(const char *path, ms_context *context) {
    ms_settings *settings;
    ms_exploration *exploration;
    const ms_snapshot *snapshot = NULL;
    if (ms_settings_create(MS_COMMAND_EXPLORE, &settings, context) == MS_OK &&
        ms_settings_add_operand(settings, path, context) == MS_OK &&
        ms_exploration_open(settings, NULL, &exploration, context) == MS_OK) {
        ms_exploration_snapshot(exploration, &snapshot, context);
        ms_exploration_free(exploration);
    }
    ms_settings_free(settings);
    return snapshot;
}

#endif
