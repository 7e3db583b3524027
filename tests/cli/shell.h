/* Runs shell commands in a scratch folder, with the built program first on the PATH. */
#ifndef TESTS_CLI_SHELL_H
#define TESTS_CLI_SHELL_H

#include <string.h>
#include <sys/types.h>

#include <jansson.h>

#include "base/context.h"
#include "support/check.h"

/* What the latest command did. A signal counts as minus its number. */
typedef struct shell_outcome {
    int status;
    char *out, *err;
} shell_outcome;

extern shell_outcome shell;

/* A test in a folder of its own. It holds pair.csv, two triangles joined by an edge, whose nodes
 * are a to f, and pair.labels, which parts them. $REFERENCE is tests/data/reference. */
int shell_setup(void **state);
int shell_teardown(void **state);
#define shell_test(function) cmocka_unit_test_setup_teardown(function, shell_setup, shell_teardown)

/* Starts a command, which is killed if it hangs. Even for root, permissions hold in it. */
pid_t shell_start(const char *format, ...) MS_PRINTF(1, 2);
void shell_finish(pid_t process);

#define shell_run(...) shell_finish(shell_start(__VA_ARGS__))
#define assert_status(expected)                                                                    \
    require(shell.status == (expected), "status %d, not %d: %s", shell.status, expected, shell.err)
#define assert_runs(...)                                                                           \
    do {                                                                                           \
        shell_run(__VA_ARGS__);                                                                    \
        assert_status(0);                                                                          \
    } while (0)
#define assert_contains(text, part) require(strstr(text, part), "no \"%s\" in: %s", part, text)

/* Asserts that the command prints nothing but one line of error, which has these words. */
void assert_refused(const char *command, int status, const char *words);

/* The latest output as JSON: the value at a path such as "seconds.load", which must exist. */
const json_t *shell_field(const char *path);
double shell_number(const char *path);

/* The whole of a file, for free(). */
char *shell_read(const char *path);

#endif
