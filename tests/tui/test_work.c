/* Seeded properties of key sequences: no work is lost, a failure changes nothing, a transform can
 * be taken back, and a study is that of a fresh start. The keys go to the screen's own dispatch and
 * workers, without a terminal, so that the whole state can be seen between them.
 * `test_work FIRST COUNT` tries other seeds. */
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/numeric.h"
#include "base/random.h"
#include "exploration/equal.h"
#include "tui/autosave.h"
#include "tui/panels/panel.h"
#include "tui/pty.h"
#include "tui/schedule.h"

enum { MOST_NODES = 77, EVENTS = 120, TEXT_SIZE = 2048 };

static uint64_t first_seed = 0, seed_count = 6;
static ms_context context;
static ui *screen;
static ms_random chance;
static char typed[1 << 14]; /* since the start, for the report of a failure */

#define ANY(choices) ((choices)[ms_random_below(&chance, MS_COUNT(choices))])

static const char *last_keys(void) {
    size_t length = strlen(typed);
    return typed + length - MS_MIN(length, 500);
}

static void wake_nobody(void) {
}

static void settle(void) {
    for (bool busy = true; busy;) {
        schedule_collect(screen);
        schedule_start(screen);
        busy = schedule_is_busy(screen) || screen->order_count > 0;
        if (busy)
            usleep(50);
    }
}

static void type(const char *keys) {
    for (; *keys; keys++) {
        int key = *keys == '\r'     ? PRESS_ENTER
                  : *keys == '\033' ? PRESS_ESCAPE
                  : *keys == '\177' ? PRESS_BACKSPACE
                                    : *keys;
        sprintf(typed + strlen(typed), "%c", *keys == '\r' ? ' ' : *keys == '\177' ? '<' : *keys);
        keys_dispatch(screen, (input){.kind = INPUT_KEY, .key = key});
        if (!prompt_is_open(screen))
            settle();
    }
}

static void start(const char *keys) {
    char folder[TEXT_SIZE];
    setenv("XDG_STATE_HOME", getcwd(folder, sizeof folder), true);
    pty_shell("rm -rf modscope out.csv mine.modscope");
    *typed = '\0';
    screen = calloc(1, sizeof *screen);
    assert_ok(ms_settings_create(MS_COMMAND_EXPLORE, &screen->explorer.attempt, &context));
    screen->prompt = prompt_create();
    schedule_init(screen, wake_nobody);
    panel_open(screen, &panel_overview);
    ui_order(screen, (order){.kind = ORDER_START});
    settle();
    type(keys);
}

static void stop(void) {
    while (screen->autosave.worker.busy)
        settle();
    autosave_finish(screen, false);
    schedule_release(screen);

    free(screen->prompt);
    ms_pool_release(&screen->texts);
    free(screen);
}

static void assert_said(const char *text) {
    require(strstr(screen->message, text), "'%s' is not in '%s'", text, screen->message);
}

static bool quitting_asks(void) {
    type("q");
    bool asks = screen->question.act && !screen->ended;
    screen->ended = false;
    if (asks)
        type("n");
    return asks;
}

/* A partition as the test sees it, with the nodes that a transform took out. */
typedef struct work {
    int node_set, nodes, pins, edits_made;
    int32_t labels[MOST_NODES];
    bool pinned[MOST_NODES], moved;
} work;

static work work_of(const ms_clustering *seen) {
    ms_draft *whole = ms_clustering_restore(seen);
    work made = {.node_set = seen->node_set, .nodes = seen->nodes};
    for (int node = 0; node < seen->nodes; node++) {
        made.labels[node] = whole->shown.labels[node];
        made.pins += made.pinned[node] = whole->shown.pinned[node];
    }
    ms_shared_drop(whole);
    return made;
}

static work work_shown(void) {
    work shown = work_of(screen->now->shown);
    shown.edits_made = ms_behind(screen->now)->scopes[screen->now->depth]->edits_made;
    return shown;
}

static bool same_pins(const work *left, const work *right) {
    return left->nodes == right->nodes && !memcmp(left->pinned, right->pinned, sizeof left->pinned);
}

static bool same_work(const work *left, const work *right) {
    for (int i = 0; i < left->nodes; i++)
        for (int j = 0; j < i; j++)
            if ((left->labels[i] == left->labels[j]) != (right->labels[i] == right->labels[j]))
                return false;
    return same_pins(left, right);
}

/* Whether it is on screen or among the results; with `unsaved`, as work that quitting asks about.
 */
static bool holds(const ms_snapshot *snapshot, const work *edit, bool unsaved) {
    for (int depth = 0; depth <= snapshot->depth; depth++) {
        const ms_scope *scope = ms_behind(snapshot)->scopes[depth];
        for (int i = -1; i < scope->result_count; i++) {
            work held = work_of(i < 0 ? scope->shown : scope->results[i].clustering);
            bool counts = i < 0 ? ms_scope_shows_unsaved(scope) : scope->results[i].unsaved;
            if ((!unsaved || (counts && held.node_set == edit->node_set)) &&
                held.nodes == edit->nodes && same_work(&held, edit))
                return true;
        }
    }
    return false;
}

static bool holds_study(const ms_snapshot *snapshot, const ms_findings *sought) {
    const ms_study_job *job = ((const ms_whole_findings *)sought)->job;
    bool same = false;
    for (int depth = 0; depth <= snapshot->depth; depth++) {
        const ms_whole_findings *held;
        int node_set = ms_behind(snapshot)->scopes[depth]->workspace->node_set;
        for (size_t i = 0;
             (held = ms_studies_complete_at(ms_behind(snapshot)->studies, node_set, i)); i++) {
            same |= held->job->kind == job->kind &&
                    ms_clustering_equals(held->job->shown, job->shown) &&
                    ms_provenance_same_study(job->kind, held->job->provenance, job->provenance);
            ms_shared_drop(held);
        }
    }
    return same;
}

/* NULL for the automatic save, which does not count, for it will be replaced. */
static const ms_snapshot *open_rescue(const char *path) {
    char marker[TEXT_SIZE];
    snprintf(marker, sizeof marker, "%s.open", path);
    return access(marker, F_OK) == 0 ? NULL : open_saved(path, &context);
}

/* Of the edit or else the study. */
static bool is_rescued(const work *edit, const ms_findings *study) {
    glob_t files = {0};
    bool found = false;
    glob("modscope/*.modscope", 0, NULL, &files);
    for (size_t i = files.gl_pathc; i-- > 0 && !found;) {
        const ms_snapshot *saved = open_rescue(files.gl_pathv[i]);
        found = saved && (edit ? holds(saved, edit, false) : holds_study(saved, study));
        ms_shared_drop(saved);
    }
    globfree(&files);
    return found;
}

/* What the user has made, and has neither exported nor built upon. */
static struct {
    work edits[EVENTS];
    work shown[MS_MAX_SCOPES]; /* last, at each depth */
    const ms_findings *studies[EVENTS];
    int edit_count, study_count;
} owed;

/* The user has taken this partition further, and with it the edits whose work it has. */
static bool build_upon(const work *taken) {
    bool moved = false;
    for (int i = owed.edit_count - 1; i >= 0; i--) {
        const work *edit = &owed.edits[i];
        if (edit->node_set == taken->node_set &&
            (same_work(edit, taken) || (same_pins(edit, taken) && (edit->pins || !edit->moved)))) {
            moved |= edit->moved && !edit->pins;
            owed.edits[i] = owed.edits[--owed.edit_count];
        }
    }
    return moved;
}

static void note_work(const work *before) {
    work made = work_shown();
    const work *outside = &owed.shown[screen->now->depth];
    if (made.node_set == outside->node_set && made.edits_made > outside->edits_made) {
        /* What comes out of a cluster builds on the partitions inside and outside. */
        bool nested = made.node_set != before->node_set && build_upon(outside);
        made.moved =
            build_upon(before) || (!made.pins && !before->pins && !same_work(&made, before));
        made.moved |= nested;
        owed.edits[owed.edit_count++] = made;

        require(made.node_set == before->node_set || made.pins >= before->pins,
                "pins stayed inside");
    } else if (strstr(screen->message, "Wrote out.csv")) {
        build_upon(before);
    }
    const ms_findings *found = screen->findings[screen->panel->study];
    for (int i = 0; i < owed.study_count; i++)
        found = found == owed.studies[i] ? NULL : found;
    if (found && found->complete)
        owed.studies[owed.study_count++] = ms_shared_hold(found);
}

/* What is in a file is owed no longer. */
static void assert_nothing_is_lost(void) {
    bool at_risk = false;
    for (int i = owed.edit_count - 1; i >= 0; i--) {
        bool listed = holds(screen->now, &owed.edits[i], true);
        require(listed || is_rescued(&owed.edits[i], NULL), "an edit was lost by %s", last_keys());
        if (!listed)
            owed.edits[i] = owed.edits[--owed.edit_count];
        at_risk |= listed;
    }
    for (int i = owed.study_count - 1; i >= 0; i--) {
        const ms_study_job *job = ((const ms_whole_findings *)owed.studies[i])->job;
        bool open = false;
        for (int depth = 0; depth <= screen->now->depth; depth++)
            open |=
                ms_behind(screen->now)->scopes[depth]->workspace->node_set == job->shown->node_set;
        bool kept = open && !job->saved;
        require(job->saved || (open ? holds_study(screen->now, owed.studies[i])
                                    : is_rescued(NULL, owed.studies[i])),
                "a study was lost by %s", last_keys());
        if (!kept) {
            ms_shared_drop(owed.studies[i]);
            owed.studies[i] = owed.studies[--owed.study_count];
        }
        at_risk |= kept;
    }
    require(quitting_asks() || !at_risk, "q asked nothing after %s", last_keys());
}

/* The names that the user has given, and has not replaced, taken back or put in a file. */
static struct {
    char texts[EVENTS][24];
    int count, given;
} owed_names;

static bool is_in(const ms_naming *naming, const char *text) {
    for (int32_t i = 0; naming && i < naming->count; i++)
        if (strcmp(naming->names[i].text, text) == 0)
            return true;
    return false;
}

static bool has_name(const ms_snapshot *snapshot, const char *text) {
    for (int depth = 0; depth <= snapshot->depth; depth++)
        if (is_in(ms_behind(snapshot)->scopes[depth]->naming, text))
            return true;
    return false;
}

static bool is_name_rescued(const char *text) {
    glob_t files = {0};
    bool found = false;
    glob("modscope/*.modscope", 0, NULL, &files);
    for (size_t i = files.gl_pathc; i-- > 0 && !found;) {
        const ms_snapshot *saved = open_rescue(files.gl_pathv[i]);
        found = saved && has_name(saved, text);
        ms_shared_drop(saved);
    }
    globfree(&files);
    return found;
}

static const char *name_at(const ms_snapshot *snapshot, int32_t cluster) {
    return snapshot->cluster_names && cluster >= 0 ? snapshot->cluster_names[cluster] : NULL;
}

static bool shows_name(const ms_snapshot *snapshot, const char *text) {
    for (int32_t cluster = 0; cluster < snapshot->shown->clusters; cluster++)
        if (name_at(snapshot, cluster) && strcmp(name_at(snapshot, cluster), text) == 0)
            return true;
    return false;
}

/* A name gives way only to undoing, or to another name that takes its very cluster. */
static bool may_give_way(const ms_snapshot *before, const char *keys, const char *text) {
    if (strchr("uU", *keys))
        return true;
    bool comes_out = *keys == '\177' && screen->now->depth < before->depth;
    return comes_out ? before->cluster_names && !is_in(before->naming, text)
                     : strchr("NmM", *keys) && shows_name(before, text);
}

static void assert_no_name_is_lost(const ms_snapshot *before, const char *keys) {
    const char *exported = strstr(screen->message, "Wrote out.csv") ? read_file("out.csv") : "";
    for (int i = owed_names.count - 1; i >= 0; i--) {
        const char *text = owed_names.texts[i];
        if (has_name(screen->now, text) && !strstr(exported, text))
            continue;
        require(strstr(exported, text) || may_give_way(before, keys, text) || is_name_rescued(text),
                "%s was lost by %s", text, last_keys());
        memmove(owed_names.texts[i], owed_names.texts[--owed_names.count],
                sizeof *owed_names.texts);
    }
    require(owed_names.count == 0 || screen->now->unsaved_names > 0,
            "names count as saved after %s", last_keys());
    require(quitting_asks() || owed_names.count == 0, "q forgot the names after %s", last_keys());
}

/* After an edit, a cluster that lost no node has its name still, or that of one merged into it. */
static void assert_names_stay_put(const ms_snapshot *before, int32_t edited) {
    const ms_clustering *then = before->shown, *now = screen->now->shown;
    for (int32_t node = 0; node < now->nodes; node++) {
        const char *name = name_at(before, then->labels[node]);
        if (name && then->labels[node] != then->labels[edited] &&
            now->labels[node] != now->labels[edited])
            assert_string_equal(name_at(screen->now, now->labels[node]), name);
    }
}

static void give_a_name(void) {
    int32_t cluster = screen->now->shown->labels[screen->camera.node];
    if (cluster < 0)
        return;
    const ms_snapshot *before = ms_shared_hold(screen->now);
    char *text = owed_names.texts[owed_names.count++];
    snprintf(text, sizeof *owed_names.texts, "name%d.", ++owed_names.given);
    type("N");
    type(text);
    type("\r");
    assert_ptr_equal(screen->now->shown, before->shown);
    assert_string_equal(name_at(screen->now, cluster), text);
    assert_names_stay_put(before, screen->camera.node);
    assert_no_name_is_lost(before, "N");
    ms_shared_drop(before);
}

typedef struct situation {
    work shown;
    double score;
    const ms_findings *studies[MS_COMMANDS];
    const ms_naming *naming;
    int results;
    char settings[TEXT_SIZE];
} situation;

static situation situation_now(void) {
    situation now = {work_shown(), screen->now->shown->score, .naming = screen->now->naming,
                     .results = screen->now->result_count};
    memcpy(now.studies, screen->findings, sizeof now.studies);
    char buffer[MS_VALUE_SIZE];
    for (int i = 0, length = 0; ms_setting_at(i); i++)
        length += sprintf(
            now.settings + length, "%s;",
            ms_settings_get(screen->now->workspace->settings, ms_setting_at(i)->name, buffer));
    return now;
}

static void assert_back_at(const situation *before) {
    situation now = situation_now();
    require(same_work(&now.shown, &before->shown), "changed by %s", last_keys());
    /* The score of a step may be in single precision. */
    require(fabs(now.score - before->score) < 1e-6, "Q was changed by %s", last_keys());
    assert_memory_equal(now.studies, before->studies, sizeof now.studies);
    assert_string_equal(now.settings, before->settings);
    assert_ptr_equal(now.naming, before->naming);
    assert_true(now.results >= before->results);
}

static void fail_a_command(void) {
    static const char *const failures[] = {
        ":names typo.txt\r", ":init typo.csv\r", ":pin typo.csv\r", ":encoding typo\r",
        ":resolution -1\r",  "Otypo.modscope\r", "Otypo.csv\r",     "etypo/out.csv\r"};
    situation before = situation_now();
    const ms_snapshot *then = ms_shared_hold(screen->now);
    const panel *open = screen->panel;
    type(ANY(failures));
    type(screen->question.act ? "n" : "");
    require(screen->message_tone == BAD, "no failure after %s", last_keys());
    assert_back_at(&before);
    assert_ptr_equal(screen->now->shown, then->shown);
    assert_ptr_equal(screen->panel, open);
    assert_int_equal(screen->now->result_count, then->result_count);
    assert_int_equal(screen->now->step.index, then->step.index);
    assert_int_equal(screen->now->trace.steps, then->trace.steps);
    assert_int_equal(screen->now->unsaved_edits, then->unsaved_edits);
    ms_shared_drop(then);
}

static void try_a_transform(void) {
    static const char *const trials[] = {":threshold 3\r:unset threshold\r",
                                         ":binarize\r:binarize off\r",
                                         ":threshold 2\r:threshold 5\r:unset threshold\r",
                                         ":objective cpm\r:objective modularity\r"};
    situation before = situation_now();
    type(ANY(trials));
    assert_back_at(&before);
}

static void assert_a_copy_is_equal(void) {
    assert_ok(ms_snapshot_save(screen->now, NULL, "copy.modscope", &context));
    const ms_snapshot *copy = open_saved("copy.modscope", &context);
    require(copy, "%s after %s", context.error.cause, last_keys());
    assert_same_exploration(screen->now, copy);
    ms_shared_drop(copy);
}

static void assert_reopening_comes_back(void) {
    type("vsa#c:save mine\r");
    assert_said("Saved mine.modscope");
    assert_false(quitting_asks());
    const ms_snapshot *before = open_saved("mine.modscope", &context);
    assert_same_exploration(before, screen->now);
    ms_viewpoint then = ui_viewpoint(screen);
    type(":example karate\rv#fOmine.modscope\r");
    assert_said("Resumed");
    assert_same_exploration(before, screen->now);
    ms_viewpoint now = ui_viewpoint(screen);
    assert_true(ms_view_look_equals(then.look, now.look) && then.outlines == now.outlines &&
                then.node == now.node && then.panel == now.panel);
    assert_false(quitting_asks());
    ms_shared_drop(before);
}

static void no_keys_lose_work(void **state) {
    (void)state;
    static const char *const phrases[] = {"m0\r",
                                          "m1\r",
                                          "mnew\r",
                                          "M0\r",
                                          "p",
                                          "p",
                                          "P",
                                          "x",
                                          "u",
                                          "u",
                                          "uu",
                                          "U",
                                          "b",
                                          "r",
                                          "4\r",
                                          "4\r",
                                          "2..",
                                          ",",
                                          "g3\r",
                                          "i",
                                          "\177y",
                                          "\177n",
                                          "S",
                                          "C",
                                          "W",
                                          "R\r",
                                          "}",
                                          "{",
                                          "eout.csv\ry",
                                          ":sparsify 0.4\r",
                                          ":unset sparsify\r",
                                          ":keep-diagonal\r",
                                          ":unset keep-diagonal\r",
                                          ":init out.csv\r",
                                          ":seed 7\r",
                                          "Oring.csv\ry",
                                          "Oring.csv\rn",
                                          ":example lesmis\r"};
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        print_message("seed %d\n", (int)seed);
        chance = ms_random_seeded(seed, 0);
        memset(&owed, 0, sizeof owed);
        memset(&owed_names, 0, sizeof owed_names);
        start(":samples 3\r:levels 3\r:restarts 2\r:steps 50\r4\r");
        for (int event = 0; event < EVENTS; event++) {
            panel_open(screen, &panel_overview);
            screen->camera.node = ms_random_below(&chance, screen->now->shown->nodes);
            int kind = ms_random_below(&chance, 10);
            if (kind == 0)
                fail_a_command();
            else if (kind == 1)
                try_a_transform();
            else if (kind == 2)
                give_a_name();
            const char *keys = kind > 2 ? ANY(phrases) : "";
            const ms_snapshot *then = ms_shared_hold(screen->now);
            int32_t cursor = screen->camera.node;
            for (const char *key = keys; *key; key++) {
                work before = owed.shown[screen->now->depth] = work_shown();
                if (!strchr("yn", *key) || screen->question.act || prompt_is_open(screen))
                    type((char[]){*key, '\0'});
                note_work(&before);
            }
            if (*keys && strchr("mMpPx", *keys))
                assert_names_stay_put(then, cursor);
            if (*keys)
                assert_no_name_is_lost(then, keys);
            ms_shared_drop(then);
            assert_nothing_is_lost();
            if (event % 20 == 0)
                assert_a_copy_is_equal();
        }
        assert_reopening_comes_back();
        while (owed.study_count > 0)
            ms_shared_drop(owed.studies[--owed.study_count]);
        stop();
    }
}

/* Runs the batch command with the settings on screen, and then the check. */
static void run_batch(ms_command kind, const char *outputs, const char *check) {
    char script[TEXT_SIZE], buffer[MS_VALUE_SIZE];
    int length = sprintf(script, "modscope %s -q --example lesmis %s",
                         ms_command_at((int)kind)->name, outputs);
    const ms_setting *setting;
    for (int i = 0; (setting = ms_setting_at(i)); i++) {
        const char *value =
            ms_settings_given(screen->now->workspace->settings, setting->name, 0, buffer);
        if (value && ms_setting_applies(setting, kind))
            length +=
                sprintf(script + length, " --%s %s", setting->name, setting->value ? value : "");
    }
    sprintf(script + length, " && %s", check);
    pty_run(script, 200, 24);
    require(pty_finish() == 0, "%s\n%s", script, pty_output());
}

static void a_study_is_that_of_a_fresh_start(void **state) {
    (void)state;
    static const char *const phrases[] = {"S",
                                          "C",
                                          "W",
                                          "S",
                                          "C",
                                          "W",
                                          "4\r",
                                          "p",
                                          ":max-clusters 4\r",
                                          ":unset max-clusters\r",
                                          ":min-size 5\r",
                                          ":seed 3\r",
                                          ":seed 4\r",
                                          ":method evolve\r",
                                          ":method leiden\r",
                                          ":metric euclidean\r",
                                          ":binarize\r",
                                          ":unset binarize\r",
                                          ":resolution 1.5\r",
                                          ":restarts 3\r",
                                          ":highest 4\r",
                                          ":samples 6\r"};
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        chance = ms_random_seeded(seed, 1);
        start(":steps 5\r:samples 4\r:levels 3\r:restarts 2\r:lowest 0.8\r4\r/javert\rm1\rp4\rSCW");
        for (int event = 0; event < 12; event++) {
            panel_open(screen, &panel_overview);
            type(ANY(phrases));
        }
        pty_shell("rm -f shown.csv mine*.csv");
        type("eshown.csv\rS");
        require(screen->findings[MS_COMMAND_SIGNIFICANCE], "%s: %s", typed, screen->message);
        const ms_significance *test = &screen->findings[MS_COMMAND_SIGNIFICANCE]->significance;
        assert_near(test->score, screen->now->shown->score, 1e-12);
        run_batch(MS_COMMAND_SIGNIFICANCE, "shown.csv --nulls nulls.csv",
                  "sed 's/.*,//' nulls.csv >scores.txt");
        char *rest = strchr(read_file("scores.txt"), '\n');
        for (int32_t i = 0; i < test->samples; i++)
            assert_near(strtod(rest, &rest), test->null_scores[i], 0);
        assert_string_equal(rest, "\n");

        bool pins = screen->now->shown->pins > 0;
        type("W:partitions mine.csv\r");
        require(screen->findings[MS_COMMAND_SWEEP], "%s: %s", typed, screen->message);
        run_batch(MS_COMMAND_SWEEP,
                  pins ? "--pin shown.csv --partitions all.csv -o levels.csv"
                       : "--partitions all.csv -o levels.csv",
                  "cmp all.csv mine.csv");
        const char *row = read_file("levels.csv");
        const ms_sweep *sweep = &screen->findings[MS_COMMAND_SWEEP]->sweep;
        for (int32_t i = 0; i < sweep->level_count; i++) {
            char digits[32];
            snprintf(digits, sizeof digits, "%.15f", sweep->levels[i].mean_silhouette);
            digits[6] = '\0';
            require(isnan(sweep->levels[i].mean_silhouette) || strstr(row, digits), "%s", digits);
        }
        type("C\remine2.csv\r");
        assert_non_null(strstr(read_file("mine2.csv"), "stability"));
        run_batch(MS_COMMAND_CONSENSUS, pins ? "--pin shown.csv -o all.csv" : "-o all.csv",
                  "cmp all.csv mine2.csv");
        stop();
    }
}

static void an_edit_in_the_undo_stack_is_asked_about(void **state) {
    (void)state;
    start("4\r/javert\rm1\rbru");
    assert_true(quitting_asks());
    stop();
    /* A run keeps a move that is pinned, so its export has the edit; it undoes one that is not. */
    start("4\r/javert\rm1\rp4\reout.csv\r");
    assert_false(quitting_asks());
    type("/cosette\rm2\r4\reout.csv\ry");
    assert_true(quitting_asks());
    stop();
}

static void edits_outlast_a_full_stack(void **state) {
    (void)state;
    start("4\r/javert\rmnew\r2");
    work first = work_shown();
    for (int i = 0; i < 501; i++)
        type("r");
    assert_true(holds(screen->now, &first, true));
    for (int i = 0; i < MS_MAX_RESULTS; i++)
        type("rmnew\r");
    assert_true(is_rescued(&first, NULL));
    stop();
}

static void pins_come_out_of_a_cluster(void **state) {
    (void)state;
    start("4\r/javert\ri4\r/javert\rp\177y");
    assert_int_equal(screen->now->shown->pins, 1);
    assert_true(screen->now->shown->pinned[ms_names_find(screen->now->workspace->names, "Javert")]);
    stop();
    start("4\r/javert\ri/javert\rP");
    int32_t inside = screen->now->shown->nodes;
    type("\177");
    assert_int_equal(screen->now->depth, 0);
    assert_int_equal(screen->now->shown->pins, inside);
    stop();
}

static void an_isolated_node_gets_its_cluster_and_pin_back(void **state) {
    (void)state;
    start("5\r/napoleon\rp:sparsify 0.3\r");
    assert_int_equal(screen->now->shown->pins, 0);
    type("eout.csv\r");
    assert_said("lacks the edits");
    assert_true(quitting_asks());
    type(":unset sparsify\r");
    assert_near(screen->now->shown->score, 0.5667, 0.00005);
    assert_int_equal(screen->now->shown->pins, 1);
    stop();
}

static void a_cluster_is_not_transformed_twice(void **state) {
    (void)state;
    start(":sparsify 0.5\r4\r/valjean\ri");
    int64_t edges = ms_graph_describe(screen->now->workspace->graph)->edges;
    type(":binarize\r:unset binarize\r");
    assert_int_equal(screen->now->depth, 1);
    assert_int_equal(ms_graph_describe(screen->now->workspace->graph)->edges, edges);
    stop();
}

static void an_export_without_the_pins_saves_nothing(void **state) {
    (void)state;
    start("4\r/javert\rpeout.npy\r");
    assert_said("Wrote out.npy");
    assert_true(quitting_asks());
    stop();
}

static void the_table_of_clusters_is_trusted_as_describe_does(void **state) {
    (void)state;
    start("4\rc");
    for (int round = 0; round < 2; round++, type("r")) {
        const ms_clustering *shown = screen->now->shown;
        const product *trusted = ui_report(screen)->request.trusted;
        ms_cluster_trust each[MOST_NODES];
        ms_trust_basis basis;
        assert_ok(ms_workspace_trust(screen->now->workspace, shown->labels, shown->clusters, each,
                                     &basis, &context));
        assert_non_null(trusted);
        for (int32_t cluster = 0; cluster < shown->clusters; cluster++)
            assert_near(((const ms_cluster_trust *)trusted->data)[cluster].conductance,
                        each[cluster].conductance, 0);
    }
    stop();
}

static void significance_is_of_the_partition_shown(void **state) {
    (void)state;
    start(":samples 19\rS");
    assert_said("no clusters to test");
    type("rS");
    assert_near(screen->findings[MS_COMMAND_SIGNIFICANCE]->significance.p_value, 1, 0);
    type("\0334\rS");
    assert_near(screen->findings[MS_COMMAND_SIGNIFICANCE]->significance.p_value, 0.05, 1e-12);
    stop();
}

static void enter_ends_as_well_as_cluster(void **state) {
    (void)state;
    start("\r");
    const ms_workspace *workspace = screen->now->workspace;
    ms_optimizer_options options = ms_optimizer_defaults();
    int32_t labels[MOST_NODES];
    double score;
    assert_ok(ms_optimize(workspace->objective, &options, labels, &score, &context));
    assert_true(screen->now->step.done && screen->now->shown->score >= score - 1e-12);
    assert_string_equal(screen->now->method->name, "evolve");
    type("g10001\r");
    assert_string_equal(screen->now->method->name, "evolve");
    type(",");
    assert_string_equal(screen->now->method->name, "monte-carlo");
    type("r2\r");
    assert_int_equal(screen->now->step.index, 10000);
    stop();
}

int main(int count, char **arguments) {
    if (count == 3) {
        first_seed = strtoull(arguments[1], NULL, 10);
        seed_count = strtoull(arguments[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        PTY_TEST(no_keys_lose_work),
        PTY_TEST(a_study_is_that_of_a_fresh_start),
        PTY_TEST(an_edit_in_the_undo_stack_is_asked_about),
        PTY_TEST(edits_outlast_a_full_stack),
        PTY_TEST(pins_come_out_of_a_cluster),
        PTY_TEST(an_isolated_node_gets_its_cluster_and_pin_back),
        PTY_TEST(a_cluster_is_not_transformed_twice),
        PTY_TEST(an_export_without_the_pins_saves_nothing),
        PTY_TEST(the_table_of_clusters_is_trusted_as_describe_does),
        PTY_TEST(significance_is_of_the_partition_shown),
        PTY_TEST(enter_ends_as_well_as_cluster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
