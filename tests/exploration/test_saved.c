/* Saved explorations and recipes, through the library and the commands. */
#include <stdio.h>
#include <unistd.h>
#include <zip.h>

#include "base/random.h"
#include "cli/shell.h"
#include "exploration/equal.h"

#define VERSION_1 TEST_SOURCE "/tests/data/version1/karate.modscope"

static ms_context context;
static ms_exploration *exploration;

/* Names and values in turn, ending in NULL. */
static ms_settings *settings_of(const char *file, const char *const *options) {
    ms_settings *settings;
    assert_ok(ms_settings_create(MS_COMMAND_EXPLORE, &settings, &context));
    if (file)
        assert_ok(ms_settings_add_operand(settings, file, &context));
    for (; *options; options += 2)
        assert_ok(ms_settings_set(settings, options[0], options[1], &context));
    return settings;
}

static ms_status open_with(ms_settings *settings) {
    ms_exploration_free(exploration);
    ms_status status = ms_exploration_open(settings, NULL, &exploration, &context);
    ms_settings_free(settings);
    return status;
}

#define OPEN(file, ...) open_with(settings_of(file, (const char *[]){__VA_ARGS__, NULL}))

/* Valid until the next call. */
static const ms_snapshot *now(void) {
    static const ms_snapshot *latest;
    ms_shared_drop(latest);
    assert_ok(ms_exploration_snapshot(exploration, &latest, &context));
    return latest;
}

static void set(const char *name, const char *value) {
    ms_settings *settings;
    assert_ok(ms_settings_copy(now()->workspace->settings, &settings, &context));
    assert_ok(ms_settings_set(settings, name, value, &context));
    assert_ok(ms_exploration_revise(exploration, settings, name, &context));
    ms_settings_free(settings);
}

static void save_and_compare(const char *path) {
    assert_ok(ms_exploration_save(exploration, NULL, path, &context));
    const ms_snapshot *copy = open_saved(path, &context);
    require(copy, "%s", context.error.cause);
    assert_same_exploration(now(), copy);
    ms_shared_drop(copy);
}

/* Leaves work/karate.csv explored in work/saved/k.modscope, with a pinned move. */
static void save_karate(void) {
    assert_runs("mkdir -p work/saved && modscope convert -q --example karate -o work/karate.csv");
    assert_ok(OPEN("work/karate.csv", "threshold", "2", "resolution", "1.5", "method", "leiden",
                   "entropy", "0.3"));
    assert_ok(ms_exploration_finish(exploration, &context));
    assert_ok(ms_exploration_move(exploration, 0, MS_NEW_CLUSTER, &context));
    assert_ok(ms_exploration_pin(exploration, 0, false, &context));
    assert_ok(ms_exploration_pin(exploration, 1, false, &context));
    assert_ok(ms_exploration_export(exploration, "output", "shown.csv", &context));
    save_and_compare("work/saved/k.modscope");
}

static void version_1_opens_whole(void **state) {
    (void)state;
    assert_ok(OPEN(VERSION_1, "threads", "1"));
    assert_string_equal(now()->workspace->title, "standard input › cluster 1");
    assert_int_equal(now()->shown->nodes, 12);
    assert_int_equal(now()->shown->clusters, 3);
    assert_near(now()->shown->score, 0.0365, 0.00005);
    assert_int_equal(ms_exploration_viewpoint(exploration)->look.matrix, MS_VIEW_RESIDUAL);
    assert_int_equal(ms_exploration_viewpoint(exploration)->node, 8);
    assert_ok(ms_exploration_leave(exploration, false, &context));
    assert_int_equal(now()->shown->pins, 1);
    assert_int_equal(ms_names_count(now()->workspace->classes), 2);
    assert_int_equal(now()->result_count, 4);
    assert_string_equal(now()->results[2].method, "evolve");
    assert_near(now()->results[2].clustering->score, 0.4198, 0.00005);
    assert_ok(ms_exploration_redo(exploration, &context));
    assert_int_equal(now()->shown->clusters, 4);
    assert_ok(ms_exploration_undo(exploration, &context));
    assert_int_equal(now()->shown->clusters, 3);
    set("resolution", "1");
    /* Settings that came later leave the studies current. */
    const ms_findings *test = ms_snapshot_findings(now(), MS_COMMAND_SIGNIFICANCE);
    const ms_findings *agreed = ms_snapshot_findings(now(), MS_COMMAND_CONSENSUS);
    const ms_findings *swept = ms_snapshot_findings(now(), MS_COMMAND_SWEEP);
    assert_true(test && agreed && swept);
    assert_int_equal(test->significance.samples, 5);
    assert_near(test->significance.p_value, 1.0 / 6, 1e-15);
    assert_int_equal(agreed->consensus.ensemble.count, 2);
    assert_int_equal(swept->sweep.level_count, 4);
    ms_shared_drop(test);
    ms_shared_drop(agreed);
    ms_shared_drop(swept);
    assert_runs("modscope info '%s' --json", VERSION_1);
    assert_near(shell_number("total_weight"), 78, 0);
}

static void commands_take_it_as_their_input(void **state) {
    (void)state;
    save_karate();
    assert_runs("cd work/saved && modscope score k.modscope --json");
    assert_near(shell_number("modularity"), now()->shown->score, 1e-12);
    assert_runs("modscope score work/saved/k.modscope | cmp - shown.csv");
    assert_runs("modscope significance work/saved/k.modscope --samples 3 --json");
    assert_near(shell_number("modularity"), now()->shown->score, 1e-12);
    assert_runs(
        "modscope cluster work/karate.csv --threshold 2 --resolution 1.5 --method leiden"
        " --init shown.csv -o a.csv && modscope cluster work/saved/k.modscope | cmp - a.csv");
    assert_runs(
        "modscope consensus work/karate.csv --threshold 2 --resolution 0.5 --pin shown.csv"
        " -o a.csv && modscope consensus work/saved/k.modscope --resolution 0.5 | cmp - a.csv");
    assert_runs(
        "modscope sweep work/saved/k.modscope --levels 3 && modscope consensus"
        " work/saved/k.modscope a.csv shown.csv && modscope score work/saved/k.modscope a.csv &&"
        " modscope cluster work/saved/k.modscope work/saved/k.modscope --method monte-carlo");
    assert_refused("modscope info work/saved/k.modscope --format csv -o work/saved/k.modscope", 1,
                   "will not replace");
    assert_refused("modscope score -q pair.csv work/saved/k.modscope", 1, "other nodes");
    assert_refused("modscope info pair.csv --input x", 2, "--input goes with one saved");
}

static void the_methods_text_names_the_search_before_the_edits(void **state) {
    (void)state;
    save_karate();
    assert_ok(OPEN("work/saved/k.modscope", "threads", "1"));
    char *script;
    assert_ok(ms_snapshot_recipe(now(), true, &script, &context));
    assert_contains(script,
                    "Leiden algorithm (Traag, Waltman and van Eck 2019), then edits by hand;");
    free(script);
    assert_ok(ms_exploration_choose_method(exploration, "evolve", &context));
    assert_ok(ms_exploration_finish(exploration, &context));
    assert_ok(ms_snapshot_recipe(now(), true, &script, &context));
    assert_contains(script, "2019), then edits by hand, then an evolutionary search");
    free(script);
}

static void a_chosen_resolution_is_kept(void **state) {
    (void)state;
    static const char *const ways[][2] = {{"resolution", "auto"}, {"clusters", "3"}};
    for (size_t i = 0; i < MS_COUNT(ways); i++) {
        assert_ok(OPEN(NULL, ways[i][0], ways[i][1], "method", "leiden"));
        assert_ok(ms_exploration_finish(exploration, &context));
        save_and_compare("chosen.modscope");
        assert_runs("modscope score chosen.modscope --json");
        assert_near(shell_number("modularity"), now()->shown->score, 1e-12);
    }
}

static void a_moved_or_changed_input_is_asked_about(void **state) {
    (void)state;
    save_karate();
    double score = now()->shown->score;
    assert_runs("cp work/saved/k.modscope alone.modscope && modscope info alone.modscope &&"
                " mv work copied && modscope info copied/saved/k.modscope");
    assert_refused("modscope info alone.modscope", 1, "karate.csv; --input FILE says where");
    assert_int_equal(OPEN("alone.modscope", "threads", "1"), MS_ERROR_AMBIGUOUS);
    assert_ok(OPEN("alone.modscope", "input", "copied/karate.csv"));
    assert_near(now()->shown->score, score, 0);

    assert_runs("modscope convert -q --example karate --threshold 3 -o copied/karate.csv");
    assert_refused("modscope score copied/saved/k.modscope", 1,
                   "has changed since it was saved; --accept-changes");
    assert_runs("modscope score copied/saved/k.modscope --accept-changes --json");
    assert_ok(OPEN("copied/saved/k.modscope", "accept-changes", "on"));
    assert_near(now()->shown->score, shell_number("modularity"), 1e-12);
    assert_true(fabs(now()->shown->score - score) > 0.001);
    ms_appraisal first;
    assert_ok(ms_snapshot_appraise(now(), 0, false, &first, &context));
    assert_string_equal(first.found_with, "the file as it was");
    assert_runs("modscope convert -q --example lesmis -o other.csv");
    assert_refused("modscope info alone.modscope --input other.csv --accept-changes", 1,
                   "its nodes are not those");
}

static void data_from_memory_and_label_files_are_inside(void **state) {
    (void)state;
    /* Column-major, and not symmetric. */
    static const float cells[] = {0, 1, 0, 2, 0, 5, 3, 4, 0};
    ms_arrays arrays = {MS_ARRAYS_DENSE,
                        {3, 3, 0},
                        (const int64_t[]){4, 12},
                        .values = {cells, MS_FLOAT32},
                        .row_names = {(const char *[]){"x", "y", "é"}, 3}};
    assert_runs("printf 'a\\nb\\na\\n' >'caf\351.txt'");
    ms_settings *settings =
        settings_of("<array>", (const char *[]){"reference", "caf\351.txt", NULL});
    assert_ok(
        ms_settings_attach(settings, &(ms_attachment){"<array>", .arrays = &arrays}, &context));
    assert_ok(open_with(settings));
    assert_runs("rm caf*.txt");
    save_and_compare("array.modscope");
    assert_ok(OPEN("array.modscope", "threads", "1"));
    assert_near(ms_graph_weight(now()->workspace->graph, 0, 1), 2, 0);
    assert_near(ms_graph_weight(now()->workspace->graph, 2, 1), 5, 0);
    assert_string_equal(ms_names_get(now()->workspace->names, 2), "é");
    assert_string_equal(ms_names_get(now()->workspace->classes, 1), "b");
}

static void the_next_file_keeps_the_results_of_the_same_nodes(void **state) {
    (void)state;
    save_karate();
    assert_runs("modscope convert -q --example karate --binarize -o other.csv");
    const ms_clustering *shown = ms_shared_hold(now()->shown);
    const char *const files[] = {"other.csv", "pair.csv"};
    for (int i = 0; i < 2; i++) {
        ms_settings *settings = settings_of(files[i], (const char *[]){NULL});
        assert_ok(ms_exploration_load(exploration, settings, &context));
        ms_settings_free(settings);
        assert_int_equal(now()->result_count, i == 0 ? 2 : 0);
        assert_int_equal(now()->shown->pins, i == 0 ? shown->pins : 0);
    }
    ms_shared_drop(shown);
}

/* Opens the file of version 1 with another document, and says whether it opened. */
static bool opens_with(const json_t *document, const char *bytes, size_t size) {
    FILE *copy = fopen("changed.modscope", "wb");
    require(copy && fwrite(bytes, 1, size, copy) == size && fclose(copy) == 0, "cannot write");
    if (document) {
        zip_t *zip = zip_open("changed.modscope", 0, NULL);
        char *text = json_dumps(document, 0);
        zip_file_add(zip, "exploration.json", zip_source_buffer(zip, text, strlen(text), true),
                     ZIP_FL_OVERWRITE);
        assert_int_equal(zip_close(zip), 0);
    }
    ms_status status = OPEN("changed.modscope", "threads", "1");
    require(status == MS_OK || (*context.error.cause && status != MS_ERROR_MEMORY), "status %d",
            (int)status);
    return status == MS_OK;
}

static size_t read_version_1(char *bytes, size_t room) {
    FILE *file = fopen(VERSION_1, "rb");
    size_t size = file ? fread(bytes, 1, room, file) : 0;
    require(file && fclose(file) == 0 && size < room, "cannot read");
    return size;
}

static void damaged_bytes_are_refused_or_harmless(void **state) {
    (void)state;
    static char bytes[1 << 15];
    size_t size = read_version_1(bytes, sizeof bytes);
    const ms_snapshot *sound = open_saved(VERSION_1, &context);
    for (size_t at = 0; at < size; at += 53) {
        assert_false(opens_with(NULL, bytes, at));
        assert_contains(context.error.cause, "truncated or damaged");
        bytes[at] ^= 0x10;
        if (opens_with(NULL, bytes, size))
            assert_same_exploration(sound, now());
        bytes[at] ^= 0x10;
    }
    ms_shared_drop(sound);
}

/* Puts a value in place of one at a random place. */
static void spoil(json_t *document, json_t *value, ms_random *random) {
    json_t *owner = ms_random_below(random, 5) ? json_object_get(document, "scopes") : document;
    for (;;) {
        size_t size = json_array_size(owner) + json_object_size(owner);
        size_t place = (size_t)ms_random_below(random, (int32_t)size);
        void *field = json_object_iter(owner);
        for (size_t i = 0; field && i < place; i++)
            field = json_object_iter_next(owner, field);
        json_t *part = field ? json_object_iter_value(field) : json_array_get(owner, place);
        if (json_array_size(part) + json_object_size(part) == 0 ||
            ms_random_below(random, 10) == 0) {
            assert_int_equal(field ? json_object_iter_set(owner, field, value)
                                   : json_array_set(owner, place, value),
                             0);
            return;
        }
        owner = part;
    }
}

static void a_hostile_document_is_refused_or_usable(void **state) {
    (void)state;
    static char bytes[1 << 15], text[1 << 17];
    size_t size = read_version_1(bytes, sizeof bytes);
    zip_t *zip = zip_open(VERSION_1, ZIP_RDONLY, NULL);
    zip_file_t *member = zip_fopen(zip, "exploration.json", 0);
    zip_fread(member, text, sizeof text - 1);
    zip_fclose(member);
    zip_discard(zip);
    json_t *values =
        json_loads("[-3, -1, 0, 1, 2, 7, 33, 34, 99, 2147483647, 1e308, null, true, [], {},"
                   " \"\", \"arrays/1\", \"arrays/9\", \"sweep\", [0, 0]]",
                   0, NULL);
    ms_random random = ms_random_seeded(1, 0);
    int refused = 0;
    for (int trial = 0; trial < 400; trial++) {
        json_t *document = json_loads(text, 0, NULL);
        spoil(document,
              json_array_get(values,
                             (size_t)ms_random_below(&random, (int32_t)json_array_size(values))),
              &random);
        bool opened = opens_with(document, bytes, size);
        json_decref(document);
        refused += !opened;
        if (!opened)
            continue;
        char *script = NULL;
        assert_ok(ms_exploration_leave(exploration, true, &context));
        for (int i = 0; i < 9; i++) {
            ms_snapshot_recipe(now(), false, &script, &context);
            free(script);
            assert_ok(ms_exploration_undo(exploration, &context));
        }
    }
    assert_true(refused > 200 && refused < 400);
    json_decref(values);

    json_t *newer = json_loads(text, 0, NULL);
    json_object_set_new(json_array_get(json_object_get(newer, "settings"), 0), "novelty",
                        json_pack("[s]", "on"));
    assert_false(opens_with(newer, bytes, size));
    assert_contains(context.error.cause, "no setting 'novelty'");
    json_object_set_new(newer, "version", json_integer(2));
    assert_false(opens_with(newer, bytes, size));
    assert_contains(context.error.cause, "a newer modscope saved this, in format 2");
    json_decref(newer);
}

static void adopt_from(ms_command kind, ms_random *random) {
    assert_ok(ms_snapshot_study(now(), kind, NULL, NULL, &context));
    const ms_findings *found = ms_snapshot_findings(now(), kind);
    const ms_clustering *chosen =
        found->partitions[ms_random_below(random, found->partition_count)];
    assert_ok(ms_exploration_adopt(exploration, chosen, true, &context));
    ms_shared_drop(found);
}

/* Returns whether it was an edit. Edits may be refused, as for an isolated node. */
static bool act_at_random(ms_random *random) {
    static const char *const changes[][2] = {
        {"resolution", "1.3"}, {"binarize", "on"},      {"threshold", "2"}, {"threshold", "0"},
        {"seed", "5"},         {"metric", "euclidean"}, {"entropy", "0.3"}};
    int kind = ms_random_below(random, 12), node = ms_random_below(random, 34);
    if (kind == 0)
        return ms_exploration_move(exploration, node, MS_NEW_CLUSTER, &context) == MS_OK;
    if (kind == 1)
        return ms_exploration_pin(exploration, node, false, &context) == MS_OK;
    if (kind == 2 || kind == 3)
        set(changes[node % (int)MS_COUNT(changes)][0], changes[node % (int)MS_COUNT(changes)][1]);
    else if (kind == 4 || kind == 5)
        adopt_from(kind == 4 ? MS_COMMAND_CONSENSUS : MS_COMMAND_SWEEP, random);
    else if (kind == 6)
        assert_ok(ms_exploration_randomize(exploration, &context));
    else if (kind < 11)
        assert_ok(
            ms_exploration_choose_method(exploration, ms_method_at(node % 5)->name, &context));
    if (kind >= 6)
        assert_ok(node % 7 ? ms_exploration_finish(exploration, &context)
                           : ms_exploration_step(exploration, 3, &context));
    return false;
}

static void assert_script_repeats(const char *script) {
    FILE *file = fopen("recipe.sh", "w");
    require(file && fputs(script, file) >= 0 && fclose(file) == 0, "cannot write");
    assert_ok(ms_exploration_export(exploration, "output", "shown.csv", &context));
    shell_run("rm -f recipe-clusters.csv; sh recipe.sh && cut -d, -f1-4 shown.csv >a && cut -d, "
              "-f1-4 recipe-clusters.csv | cmp - a");
    require(shell.status == 0, "%s%s", script, shell.err);
}

/* Their resolution is chosen, and their graph built, by defaults that differ between commands. */
static void features_are_saved_and_repeated(void **state) {
    (void)state;
    assert_runs("awk 'BEGIN { print \"x,y,z\"; for (i = 0; i < 90; i++)"
                " print i %% 3 * 9 + sin(i) \",\" 100 * cos(7 * i) \",\" i %% 3 + sin(3 * i) / 9 "
                "}' >points.csv");
    assert_ok(OPEN("points.csv", "as", "features", "restarts", "2"));
    for (int round = 0; round < 3; round++) {
        if (round == 1)
            assert_ok(ms_exploration_randomize(exploration, &context));
        if (round == 2)
            set("metric", "cosine");
        assert_ok(ms_exploration_finish(exploration, &context));
        assert_ok(ms_exploration_save(exploration, NULL, "points.modscope", &context));
        const ms_snapshot *copy = open_saved("points.modscope", &context);
        require(copy, "%s", context.error.cause);
        assert_same_clustering(now()->shown, copy->shown);
        assert_same_number(now()->workspace->resolution, copy->workspace->resolution);
        ms_shared_drop(copy);
        assert_runs("modscope score points.modscope --json");
        assert_near(shell_number("modularity"), now()->shown->score, 1e-9);
        char *script;
        assert_ok(ms_snapshot_recipe(now(), false, &script, &context));
        assert_script_repeats(script);
        free(script);
    }
}

static void a_recipe_repeats_the_partition(void **state) {
    (void)state;
    int derived = 0;
    assert_runs("modscope convert -q --example lesmis -o \"it's.csv\"");
    for (uint64_t seed = 0; seed < 12; seed++) {
        ms_random random = ms_random_seeded(seed, 0);
        assert_ok(OPEN(seed % 2 ? "it's.csv" : NULL, "steps", "40", "levels", "3", "restarts", "2",
                       "starts", "2", seed % 4 == 3 ? "clusters" : "lowest",
                       seed % 4 == 3 ? "9" : "0.5"));
        assert_ok(ms_exploration_finish(exploration, &context));
        for (int event = 0; event < 5; event++) {
            bool edited = event > 0 && seed % 4 != 3 && act_at_random(&random);
            save_and_compare("again.modscope");
            const ms_snapshot *reopened = open_saved("again.modscope", &context);
            char *script;
            assert_ok(ms_snapshot_recipe(event % 2 ? reopened : now(), false, &script, &context));
            ms_shared_drop(reopened);
            require(!edited || strstr(script, "The partition was edited by hand."), "%s", script);
            derived += !strstr(script, "<<");
            assert_script_repeats(script);
            free(script);
        }
    }
    assert_true(derived >= 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(version_1_opens_whole),
        shell_test(commands_take_it_as_their_input),
        shell_test(the_methods_text_names_the_search_before_the_edits),
        shell_test(a_chosen_resolution_is_kept),
        shell_test(a_moved_or_changed_input_is_asked_about),
        shell_test(data_from_memory_and_label_files_are_inside),
        shell_test(the_next_file_keeps_the_results_of_the_same_nodes),
        shell_test(damaged_bytes_are_refused_or_harmless),
        shell_test(a_hostile_document_is_refused_or_usable),
        shell_test(a_recipe_repeats_the_partition),
        shell_test(features_are_saved_and_repeated),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ms_exploration_free(exploration);
    return failures;
}
