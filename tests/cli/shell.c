#include "cli/shell.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/capability.h>
#include <sys/prctl.h>
#endif

enum { PATIENCE_SECONDS = 120 };

shell_outcome shell;
static json_t *parsed;
static char folder[64];

static void forget(void) {
    free(shell.out);
    free(shell.err);
    json_decref(parsed);
    shell = (shell_outcome){0};
    parsed = NULL;
}

int shell_setup(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/modscope-test-XXXXXX");
    require(mkdtemp(folder) && chdir(folder) == 0, "no scratch folder");
    assert_runs("printf 'source,target\\na,b\\nb,c\\nc,a\\nc,d\\nd,e\\ne,f\\nf,d\\n' >pair.csv;"
                "printf 'node,side\\nd,east\\ne,east\\nf,east\\na,west\\nb,west\\nc,west\\n'"
                " >pair.labels");
    return 0;
}

int shell_teardown(void **state) {
    (void)state;
    assert_runs("chmod -R u+w . && rm -rf ./*");
    forget();
    return unlink(".out") || unlink(".err") || chdir("/") || rmdir(folder);
}

char *shell_read(const char *path) {
    FILE *file = fopen(path, "r");
    require(file, "cannot open %s", path);
    char *text = NULL;
    size_t size = 0;
    if (getdelim(&text, &size, '\0', file) < 0) {
        free(text);
        text = strdup("");
    }
    fclose(file);
    require(text, "out of memory");
    return text;
}

pid_t shell_start(const char *format, ...) {
    char command[4096], script[2 * sizeof command];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    snprintf(script, sizeof script, "exec </dev/null >.out 2>.err; PATH=$0:$PATH REFERENCE=$1; %s",
             command);

    pid_t process = fork();
    require(process >= 0, "cannot fork");
    if (process > 0)
        return process;
    /* make may have been started in the background, with some signals ignored. */
    for (int number = 1; number < SIGSYS; number++)
        signal(number, SIG_DFL);
#ifdef __linux__
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
#endif
    alarm(PATIENCE_SECONDS);
    execl("/bin/sh", "sh", "-c", script, TEST_BUILD, TEST_SOURCE "/tests/data/reference", NULL);
    _exit(127);
}

void shell_finish(pid_t process) {
    int status = 0;
    require(waitpid(process, &status, 0) == process, "cannot wait");
    forget();
    shell.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    shell.out = shell_read(".out");
    shell.err = shell_read(".err");
    require(!strstr(shell.err, "Sanitizer") && !strstr(shell.err, "runtime error"), "%s",
            shell.err);
}

void assert_refused(const char *command, int status, const char *words) {
    shell_run("%s", command);
    require(shell.status == status && strstr(shell.err, words) && !*shell.out &&
                strstr(shell.err, "modscope: ") == shell.err &&
                strchr(shell.err, '\n') == strchr(shell.err, '\0') - 1,
            "%s\ngave status %d and: %s%s", command, shell.status, shell.err, shell.out);
}

const json_t *shell_field(const char *path) {
    if (!parsed)
        parsed = json_loads(shell.out, 0, NULL);
    const json_t *value = parsed;
    for (const char *key = path; value && *key; key += *key == '.') {
        size_t length = strcspn(key, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
                                     : json_object_getn(value, key, length);
        key += length;
    }
    require(value, "no %s in: %s", path, shell.out);
    return value;
}

double shell_number(const char *path) {
    const json_t *value = shell_field(path);
    require(json_is_number(value), "%s is no number in: %s", path, shell.out);
    return json_number_value(value);
}
