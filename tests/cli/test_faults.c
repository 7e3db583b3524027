/* Full disks, signals and memory caps. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <util.h>
#else
#include <pty.h>
#endif

#include "base/numeric.h"
#include "cli/shell.h"

/* A ring of 3,000 nodes, whose matrix fills 18 MB. */
#define RING                                                                                       \
    "awk 'BEGIN { print \"source,target\"; for (i = 0; i < 3000; i++) print i \",\" (i + 1) %% "   \
    "3000 }' >ring.csv"

static void assert_only_the_old_file_is_left(void) {
    assert_runs("cat out/old.csv; ls -A out");
    assert_string_equal(shell.out, "old\nold.csv\n");
}

static int setup(void **state) {
    shell_setup(state);
    assert_runs("mkdir out; echo old >out/old.csv; " RING);
    return 0;
}

static void a_full_disk_is_reported(void **state) {
    (void)state;
    static const char *const commands[] = {
        "modscope cluster -q pair.csv >/dev/full",
        "modscope cluster -q pair.csv -o /dev/full",
        "modscope cluster -q pair.csv --json >/dev/full",
        "modscope cluster -q pair.csv --method monte-carlo --steps 1e12 --history /dev/full",
        "ln -s /dev/full f.pdf; modscope score -q pair.csv pair.labels --figure f.pdf",
        "modscope convert -q pair.csv >/dev/full",
        "modscope --help >/dev/full",
    };
    for (size_t i = 0; i < MS_COUNT(commands); i++)
        assert_refused(commands[i], 1, "No space left");
    assert_refused("ulimit -f 4; modscope convert -q ring.csv -o out/old.csv", 1, "too large");
    assert_only_the_old_file_is_left();
}

static void a_bad_place_is_refused_before_the_run(void **state) {
    (void)state;
    assert_refused("chmod a-w out; modscope cluster pair.csv --time 1000 -o out/old.csv", 1,
                   "Permission denied");
    assert_only_the_old_file_is_left();
    assert_refused("modscope cluster pair.csv --time 1000 --figure no/f.png", 1, "no/f.png");
}

static void no_export_replaces_an_input(void **state) {
    (void)state;
    static const char *const commands[] = {
        "cluster pair.csv -o ./pair.csv",
        "cluster pair.csv -o soft.csv",
        "cluster pair.csv -o hard.csv",
        "cluster - -o pair.csv <pair.csv",
        "cluster pair.csv --history pair.csv",
        "cluster ring.csv pair.csv -o pair.csv",
        "cluster pair.csv --init labels.csv -o labels.csv",
        "cluster pair.csv --reference labels.csv -o labels.csv",
        "score pair.csv labels.csv -o labels.csv",
        "compare pair.labels labels.csv --differing labels.csv",
        "convert pair.csv -o pair.csv",
    };
    assert_runs("ln -s pair.csv soft.csv; ln pair.csv hard.csv; cp pair.labels labels.csv;"
                "cat pair.csv labels.csv >before");
    for (size_t i = 0; i < MS_COUNT(commands); i++) {
        shell_run("modscope %s", commands[i]);
        require(shell.status > 0 && strstr(shell.err, "input"), "%s: %s", commands[i], shell.err);
        assert_runs("cat pair.csv labels.csv | cmp - before");
    }
}

static void a_closed_pipe_ends_it_quietly(void **state) {
    (void)state;
    assert_runs("{ modscope convert -q ring.csv --format matrix; echo $? >status; } | head -c1; "
                "cat status");
    assert_contains(shell.out, "141\n");
    assert_string_equal(shell.err, "");
    assert_runs("trap '' PIPE; { modscope convert -q ring.csv --format matrix; echo $? >status; } |"
                " head -c1 >/dev/null; cat status");
    assert_string_equal(shell.out, "1\n");
    assert_contains(shell.err, "Broken pipe");
}

/* Waits until the process is modscope, and a field of one of its files in /proc exceeds `least`. */
static void await(pid_t process, const char *file, const char *field, double least) {
    for (bool reached = false; !reached; usleep(1000)) {
        require(waitpid(process, NULL, WNOHANG) == 0, "it ended early: %s", shell_read(".err"));
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/comm", process);
        char *name = shell_read(path);
        snprintf(path, sizeof path, "/proc/%d/%s", process, file);
        char *text = shell_read(path), *found = strstr(text, field);
        reached =
            strcmp(name, "modscope\n") == 0 && found && strtod(found + strlen(field), NULL) > least;
        free(name);
        free(text);
    }
}

static void a_kill_during_export_leaves_the_old_file(void **state) {
    (void)state;
    pid_t process = shell_start("exec modscope cluster -q pair.csv --method monte-carlo"
                                " --steps 1e12 --history out/old.csv");
    await(process, "io", "wchar:", 1e5);
    kill(process, SIGKILL);
    shell_finish(process);
    assert_status(-SIGKILL);
    /* Where the file system has no nameless files, a hidden one may stay behind. */
    assert_runs("cat out/old.csv; ls out");
    assert_string_equal(shell.out, "old\nold.csv\n");
}

/* Sends a signal once the process has been at work for a tenth of a second. */
static void interrupt(pid_t process, int number) {
    await(process, "io", "wchar:", 0);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/schedstat", process);
    char *text = shell_read(path);
    await(process, "schedstat", "", strtod(text, NULL) + 1e8);
    free(text);
    kill(process, number);
    shell_finish(process);
}

static void ctrl_c_stops_every_command_as_it_reads(void **state) {
    (void)state;
    static const char *const commands[] = {
        "cluster -",      "score - pair.labels", "silhouette - pair.labels",
        "info -",         "convert -",           "compare - pair.labels",
        "significance -", "consensus -",         "sweep -"};
    for (size_t i = 0; i < MS_COUNT(commands); i++) {
        int ends[2];
        require(pipe(ends) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0, "no pipe");
        pid_t process = shell_start("exec modscope %s -o out/old.csv <&%d", commands[i], ends[0]);
        require(write(ends[1], "a,b\n", 4) == 4, "cannot write");
        while (poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 0) > 0)
            await(process, "io", "rchar:", 0);
        kill(process, SIGINT);
        shell_finish(process);
        close(ends[0]);
        close(ends[1]);
        assert_status(-SIGINT);
        assert_string_equal(shell.err, "modscope: interrupted\n");
        assert_only_the_old_file_is_left();
    }
}

static void ctrl_c_stops_every_long_study(void **state) {
    (void)state;
    static const char *const commands[] = {"significance ring.csv --samples 100000",
                                           "consensus ring.csv --restarts 10000",
                                           "sweep ring.csv --levels 1000 --restarts 100",
                                           "compare some.csv ring.labels --shuffles 1e7"};
    assert_runs(
        "modscope cluster ring.csv --method leiden >ring.labels; sed 2d ring.labels >some.csv");
    for (size_t i = 0; i < MS_COUNT(commands); i++) {
        interrupt(shell_start("exec modscope %s -o out/old.csv", commands[i]), SIGINT);
        assert_status(-SIGINT);
        assert_contains(shell.err, "modscope: interrupted\n");
        assert_only_the_old_file_is_left();
    }
}

static void a_stopped_search_writes_its_best(void **state) {
    (void)state;
    static const int numbers[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < MS_COUNT(numbers); i++) {
        interrupt(shell_start("exec modscope cluster --example karate --time 1000 --json"
                              " -o best.csv --history steps.csv"),
                  numbers[i]);
        assert_status(-numbers[i]);
        assert_true(json_is_true(shell_field("interrupted")));
        double modularity = shell_number("modularity");
        assert_true(modularity > 0.4);
        assert_runs("test -s steps.csv && modscope score --example karate best.csv --json");
        assert_near(shell_number("modularity"), modularity, 1e-14);
    }
}

static void an_interrupted_batch_keeps_its_rows(void **state) {
    (void)state;
    interrupt(shell_start("exec modscope cluster ring.csv pair.csv --time 1000"), SIGINT);
    assert_status(-SIGINT);
    assert_contains(shell.out, ",interrupted,resolution\nring.csv,");
    assert_null(strstr(shell.out, "pair.csv"));
}

static void a_closing_terminal_loses_nothing(void **state) {
    (void)state;
    int terminal = -1;
    pid_t process = forkpty(&terminal, NULL, NULL, &(struct winsize){24, 80, 0, 0});
    require(process >= 0, "no terminal");
    if (process == 0) {
        signal(SIGHUP, SIG_DFL);
        execl(TEST_BUILD "/modscope", "modscope", "cluster", "pair.csv", "--time=90", "-obest.csv",
              NULL);
        _exit(127);
    }
    char screen[1 << 16] = "";
    for (size_t used = 0; !strstr(screen, " s left");) {
        ssize_t size = read(terminal, screen + used, sizeof screen - 1 - used);
        require(size > 0, "no progress in: %s", screen);
        used += (size_t)size;
    }
    close(terminal);
    shell_finish(process);
    assert_status(-SIGHUP);
    assert_runs("wc -l <best.csv");
    assert_string_equal(shell.out, "7\n");
}

static void a_memory_cap_gives_an_answer_or_a_message(void **state) {
    (void)state;
    /* The sanitizers need terabytes of address space. */
    shell_run("ulimit -v 4000000; modscope --version 2>/dev/null");
    if (shell.status != 0)
        skip();
    static const char *const commands[] = {
        "cluster --example units --method gradient --steps 5",
        "cluster --example units --method spectral",
        "cluster \"$REFERENCE/pts_blobs.csv\" --method leiden",
        "significance --example units --samples 4",
        "convert ring.csv --format npy -o /dev/null",
    };
    int refusals = 0, answers = 0;
    for (int megabytes = 100; megabytes <= 800; megabytes += megabytes / 2)
        for (size_t i = 0; i < MS_COUNT(commands); i++) {
            shell_run("ulimit -v %d000; exec modscope %s -q --threads 2", megabytes, commands[i]);
            bool refused = shell.status == 1 && strstr(shell.err, "memory");
            bool never_started = shell.status == 127;
            require(shell.status == 0 || refused || never_started, "%s in %d MB: status %d, %s",
                    commands[i], megabytes, shell.status, shell.err);
            refusals += refused;
            answers += shell.status == 0;
        }
    assert_true(refusals > 0 && answers > 0);
}

#define fault_test(function) cmocka_unit_test_setup_teardown(function, setup, shell_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        fault_test(a_full_disk_is_reported),
        fault_test(a_bad_place_is_refused_before_the_run),
        fault_test(no_export_replaces_an_input),
        fault_test(a_closed_pipe_ends_it_quietly),
        fault_test(a_kill_during_export_leaves_the_old_file),
        fault_test(ctrl_c_stops_every_command_as_it_reads),
        fault_test(ctrl_c_stops_every_long_study),
        fault_test(a_stopped_search_writes_its_best),
        fault_test(an_interrupted_batch_keeps_its_rows),
        fault_test(a_closing_terminal_loses_nothing),
        fault_test(a_memory_cap_gives_an_answer_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
