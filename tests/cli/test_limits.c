/* Many threads and little memory change no result. CI runs this with each build of OpenBLAS. */
#include <stdio.h>

#include "base/numeric.h"
#include "cli/shell.h"
#include "tui/pty.h"

static void skip_unless_caps_work(void) {
    /* The sanitizers need terabytes of address space. */
    shell_run("ulimit -v 4000000 && modscope --version 2>/dev/null");
    if (shell.status != 0)
        skip();
}

/* Each of these uses BLAS on its workers. */
static const char *const commands[] = {
    "significance table.csv --graph correlation --samples 6 --nulls /dev/stdout -o /dev/null",
    "significance \"$REFERENCE/adj_corr.csv\" --samples 40 --nulls /dev/stdout -o /dev/null",
    "consensus --example units --method spectral --restarts 8",
    "sweep --example units --method gradient --steps 5 --starts 1 --levels 4 --restarts 1",
    "cluster table.csv --method leiden",
};

static void compare_with_one_thread(const char *cap) {
    assert_runs("awk 'BEGIN { for (i = 0; i < 600; i++) for (j = 0; j < 40; j++)"
                " printf \"%%f%%s\", rand() + (i %% 4 == j %% 4), j < 39 ? \",\" : \"\\n\" }'"
                " >table.csv");
    for (size_t i = 0; i < MS_COUNT(commands); i++)
        assert_runs("modscope %s -q --threads 1 | cat >one && test -s one && %s &&"
                    " modscope %s -q --threads 64 | cmp - one",
                    commands[i], cap, commands[i]);
}

static void threads_change_no_result(void **state) {
    (void)state;
    compare_with_one_thread("export OMP_NUM_THREADS=4 OPENBLAS_NUM_THREADS=4");
}

static void workers_shrink_under_a_cap(void **state) {
    (void)state;
    skip_unless_caps_work();
    compare_with_one_thread("ulimit -v 600000");
    compare_with_one_thread("ulimit -d 500000");
}

static void a_large_node_needs_no_options(void **state) {
    (void)state;
    skip_unless_caps_work();
    assert_runs("modscope significance --example karate -q --threads 1 >one && ulimit -v 4000000 &&"
                " modscope significance --example karate -q --threads 32 | cmp - one");
}

static void no_buffer_is_mapped_for_each_processor(void **state) {
    (void)state;
    skip_unless_caps_work();
    /* The OpenMP build cannot load without one, and there is no room for two. */
    assert_runs("ulimit -v 290000 && export OMP_NUM_THREADS=8 OPENBLAS_NUM_THREADS=8 &&"
                " exec modscope cluster --example karate");
}

static void the_screen_works_under_a_cap(void **state) {
    (void)state;
    pty_run("ulimit -v 4000000 && modscope --version >/dev/null 2>&1", 80, 24);
    if (pty_finish() != 0)
        skip();
    static const char *const examples[] = {"karate", "lesmis", "units"};
    for (size_t i = 0; i < MS_COUNT(examples); i++) {
        char script[256];
        snprintf(script, sizeof script,
                 "ulimit -v 600000; ulimit -s 1000000; exec modscope --example %s --method spectral"
                 " --threads 64 --samples 20 --restarts 4 --levels 4",
                 examples[i]);
        pty_run(script, 100, 30);
        pty_await("q quit");
        pty_press("\r", " done ");
        pty_await("adjacency by cluster");
        for (const char *study = "SCW"; *study; study++) {
            pty_press((char[]){*study, '\0'}, "complete");
            pty_type(ESCAPE);
            pty_await_gone("complete");
        }
        assert_null(strstr(pty_output(), "memory"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(threads_change_no_result),
        shell_test(workers_shrink_under_a_cap),
        shell_test(a_large_node_needs_no_options),
        shell_test(no_buffer_is_mapped_for_each_processor),
        PTY_TEST(the_screen_works_under_a_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
