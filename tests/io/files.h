/* Small files for tests, and loading them. */
#ifndef TESTS_IO_FILES_H
#define TESTS_IO_FILES_H

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/numeric.h"
#include "support/check.h"

/* As a group's set-up and tear-down, these run it in a folder of its own. */
static inline int enter_scratch(void **state) {
    static char folder[] = TEST_BUILD "/tests/io/scratch-XXXXXX";
    *state = mkdtemp(folder);
    return *state ? chdir(folder) : -1;
}

static inline int count_files(bool remove_them) {
    DIR *folder = opendir(".");
    require(folder, "cannot list the folder");
    int count = 0;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));)
        count += entry->d_type != DT_DIR && (!remove_them || unlink(entry->d_name) == 0);
    closedir(folder);
    return count;
}

static inline int leave_scratch(void **state) {
    count_files(true);
    return chdir("..") || rmdir(*state);
}

static inline const char *save(const char *path, const char *text) {
    FILE *file = fopen(path, "we");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
    return path;
}

/* Fills a buffer with a file and a NUL, and returns the file's length. */
static inline size_t slurp(const char *path, char *buffer, size_t size) {
    FILE *file = fopen(path, "re");
    require(file, "cannot read %s", path);
    size_t length = fread(buffer, 1, size - 1, file);
    buffer[length] = '\0';
    fclose(file);
    return length;
}

static inline void assert_file(const char *path, const char *expected) {
    char text[4096];
    slurp(path, text, sizeof text);
    assert_string_equal(text, expected);
}

/* The facts are divided by |. */
static inline void assert_mentions(const char *text, const char *facts) {
    char copy[512];
    snprintf(copy, sizeof copy, "%s", facts);
    for (char *rest = copy; rest;) {
        const char *fact = strsep(&rest, "|");
        require(strstr(text, fact), "\"%s\" lacks \"%s\"", text, fact);
    }
}

/* Of a failure, as "file:line: cause [option=value]...". */
static inline void assert_error_mentions(const ms_error *error, const char *facts) {
    char text[4096];
    int used = snprintf(text, sizeof text, "%s:%lld: %s", error->file, (long long)error->line,
                        error->cause);
    for (int i = 0; i < error->choice_count; i++)
        used += snprintf(text + used, sizeof text - (size_t)used, " [%s=%s]",
                         error->choices[i].option, error->choices[i].value);
    assert_mentions(text, facts);
}

/* Writes a small graph as "a-b:2 b-c:1 d", with > for a directed edge and isolated nodes alone. */
static inline const char *spell_graph(const ms_dataset *dataset, char *text, size_t size) {
    const ms_graph *graph = ms_dataset_graph(dataset);
    const ms_graph_info *info = ms_graph_describe(graph);
    const ms_names *names = ms_dataset_names(dataset);
    size_t used = 0;
    for (int32_t i = 0; i < info->nodes; i++) {
        if (ms_graph_is_isolated(graph, i) && used < size)
            used += (size_t)snprintf(text + used, size - used, " %s", ms_names_get(names, i));
        for (int32_t j = info->directed ? 0 : i; j < info->nodes && used < size; j++)
            if (ms_graph_weight(graph, i, j) != 0)
                used += (size_t)snprintf(text + used, size - used, " %s%c%s:%.15g",
                                         ms_names_get(names, i), info->directed ? '>' : '-',
                                         ms_names_get(names, j), ms_graph_weight(graph, i, j));
    }
    return text + 1;
}

#endif
