/* Arguments, help and completions. */
#include "base/numeric.h"
#include "cli/options.h"
#include "cli/shell.h"

static void wrong_usage_is_one_line_and_status_2(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"modscope cluster", "usage: modscope cluster"},
        {"modscope score pair.csv", "FILE LABELS"},
        {"modscope info pair.csv pair.csv", "usage: modscope info"},
        {"modscope clustre pair.csv", "did you mean cluster?"},
        {"modscope pair.csv pair.labels", "the screen opens one FILE"},
        {"modscope cluster pair.csv --neighbours 3", "did you mean --neighbors?"},
        {"modscope cluster pair.csv --zebra", "unknown option --zebra"},
        {"modscope cluster pair.csv -x", "unknown option -x"},
        {"modscope cluster pair.csv --json=yes", "--json takes no value"},
        {"modscope cluster pair.csv --seed", "--seed needs N"},
        {"modscope cluster pair.csv -o --json", "--output needs FILE"},
        {"modscope cluster pair.csv --seed -1", "at least 0"},
        {"modscope cluster pair.csv --steps 1.5", "whole number"},
        {"modscope cluster pair.csv --resolution 1,5", "'1,5'"},
        {"modscope cluster pair.csv --resolution nan", "'nan'"},
        {"modscope cluster pair.csv --sparsify 10", "at most 1"},
        {"modscope cluster pair.csv --sparsify 0", "above 0"},
        {"modscope cluster pair.csv --method louvain", "leiden, evolve"},
        {"modscope cluster pair.csv --example karate", "takes the place of FILE"},
        {"modscope cluster pair.csv --figure out.jpg", ".png, .svg or .pdf"},
        {"modscope cluster pair.csv --json -o -", "standard output"},
        {"modscope cluster pair.csv -o x.csv --history ./x.csv", "two outputs"},
        {"modscope score - -", "only once"},
        {"modscope pair.csv --json", "--json needs a command"},
    };
    for (size_t i = 0; i < MS_COUNT(cases); i++)
        assert_refused(cases[i][0], 2, cases[i][1]);
}

static void no_option_is_silently_ignored(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"modscope info pair.csv --method leiden", "does not apply to info"},
        {"modscope sweep pair.csv --resolution 2", "does not apply to sweep"},
        {"modscope significance pair.csv --init pair.labels", "does not apply"},
        {"modscope cluster pair.csv --cool", "--method monte-carlo, not evolve"},
        {"modscope cluster pair.csv --method leiden --no-refine", "--method spectral"},
        {"modscope cluster pair.csv --memberships soft.csv", "--method gradient"},
        {"modscope cluster pair.csv --graph knn", "table of features"},
        {"modscope cluster pair.csv --nodes rows", "table of features"},
        {"modscope cluster pair.csv --slice 0", "--slice"},
        {"modscope cluster pair.csv --variable x", "--variable"},
        {"modscope cluster pair.csv --metric precomputed --time 1000", "no distances"},
        {"modscope cluster pair.csv --column x", "--column"},
        {"modscope cluster pair.csv --slice 1", "stack of matrices"},
        {"modscope cluster pair.csv --variable A", ".npz"},
        {"modscope cluster pair.csv --json --format tsv", "--format"},
        {"modscope cluster pair.csv --graph cosine --neighbors 3", "--graph knn"},
        {"modscope cluster pair.csv --init random --init pair.labels", "not both"},
        {"modscope cluster -q pair.csv --method leiden --init pair.labels --init pair.labels", ""},
        {"modscope cluster pair.csv pair.csv --history h.csv", "single file"},
        {"modscope consensus -q pair.csv pair.labels --restarts 5", "--restarts"},
        {"modscope convert -q pair.csv --json", "--output FILE"},
    };
    for (size_t i = 0; i < MS_COUNT(cases); i++)
        assert_refused(cases[i][0], 2, cases[i][1]);
}

static void options_may_stand_anywhere(void **state) {
    (void)state;
    assert_runs(
        "cp pair.csv ./-p.csv; cp pair.csv info; modscope -q --seed=3 cluster --json -- -p.csv");
    assert_near(shell_number("seed"), 3, 0);
    assert_contains(json_string_value(shell_field("command")), " -- -p.csv");
    assert_runs("modscope info info --json");
    assert_near(shell_number("nodes"), 6, 0);
}

static void help_lists_what_each_command_takes(void **state) {
    (void)state;
    for (int command = 0; command < MS_COMMANDS; command++) {
        assert_runs("modscope %s --help", command ? ms_command_at(command)->name : "");
        const ms_setting *setting = NULL;
        for (int i = 0; (setting = cli_option_at(i)); i++) {
            char flag[64];
            snprintf(flag, sizeof flag, "%s --%s %s", cli_option_letter(setting) ? "," : "\n ",
                     setting->name, setting->value ? setting->value : "");
            require(!!strstr(shell.out, flag) == ms_setting_applies(setting, (ms_command)command),
                    "--%s in: %s", setting->name, shell.out);
        }
        for (const char *line = shell.out; *line; line += strcspn(line, "\n") + 1)
            require(strcspn(line, "\n") < 80, "too wide: %s", line);
    }
    assert_runs("modscope help sweep");
    assert_contains(shell.out, "usage: modscope sweep");
    assert_runs("modscope --version");
    assert_string_equal(shell.out, "modscope " PACKAGE_VERSION "\n");
}

static void the_manual_has_every_setting(void **state) {
    (void)state;
    char *manual = shell_read(TEST_SOURCE "/man/modscope.1");
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = cli_option_at(i)); i++) {
        char flag[64];
        snprintf(flag, sizeof flag, "Fl -%s%s%s", setting->name, setting->value ? " Ar " : "",
                 setting->value ? setting->value : "");
        require(strcasestr(manual, flag), "modscope(1) lacks %s", flag);
    }
    free(manual);
}

static void need(const char *program) {
    shell_run("command -v %s", program);
    if (shell.status != 0)
        skip();
}

static void bash_completes(void **state) {
    (void)state;
    need("bash");
    static const char *const cases[][2] = {
        {"s", "score silhouette significance sweep\n"},
        {"pair.c", "pair.csv\n"},
        {"cluster --method m", "monte-carlo\n"},
        {"cluster --method = l", "leiden\n"},
        {"compare --s", "--shuffles --size --spacing --seed\n"},
    };
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        assert_runs("modscope --completions bash >init && bash -c '. ./init;"
                    "COMP_WORDS=(modscope %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                    "_modscope modscope ${COMP_WORDS[-1]} ${COMP_WORDS[-2]}; echo ${COMPREPLY[*]}'",
                    cases[i][0]);
        assert_string_equal(shell.out, cases[i][1]);
    }
}

static void zsh_completes(void **state) {
    (void)state;
    need("zsh");
    assert_runs("modscope --completions zsh >_modscope && TERM=vt100 timeout 30 zsh -fc '"
                "zmodload zsh/zpty; zpty z zsh -fi;"
                "zpty -w z \"fpath=(\\$PWD \\$fpath); autoload compinit; compinit -u -D\";"
                "zpty -w z \"modscope() { echo got-\\${(j:+:)@}-done }\";"
                "zpty -w z \"modscope clu\t--meth\tlei\tpair.c\t\";"
                "zpty -r z line \"*got-c*-done*\"; print -r -- $line; zpty -d z' | tr -d '\\0'");
    assert_contains(shell.out, "got-cluster+--method=leiden+pair.csv-done");
}

static void fish_completes(void **state) {
    (void)state;
    need("fish");
    assert_runs("modscope --completions fish >script && HOME=$PWD/home fish -c 'source script;"
                "for line in con \"cluster --method m\" \"compare --s\";"
                "complete -C \"modscope $line\"; end' | cut -f1 | xargs");
    assert_string_equal(shell.out,
                        "consensus convert monte-carlo --seed --shuffles --size --spacing\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(wrong_usage_is_one_line_and_status_2),
        shell_test(no_option_is_silently_ignored),
        shell_test(options_may_stand_anywhere),
        shell_test(help_lists_what_each_command_takes),
        shell_test(the_manual_has_every_setting),
        shell_test(bash_completes),
        shell_test(zsh_completes),
        shell_test(fish_completes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
