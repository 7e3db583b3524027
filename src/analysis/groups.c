/* Joining a file of groups to the partitions that it is about. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "analysis/labels.h"
#include "analysis/partitions.h"

typedef bool name_rule(const char *name, const char *title);

static bool is_same(const char *name, const char *title) {
    return strcmp(name, title) == 0;
}

static const char *without_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* As sub01.npy and found/sub01.npy.clusters.csv have. */
static bool has_same_stem(const char *name, const char *title) {
    name = without_folder(name);
    title = without_folder(title);
    size_t length = strcspn(name, ".");
    return length > 0 && length == strcspn(title, ".") && strncmp(name, title, length) == 0;
}

/* As sub-01 is in sub-01/labels.csv and in sub-01_rest.csv, and not in sub-012.csv. */
static bool is_word_of(const char *name, const char *title) {
    size_t length = strlen(name);
    for (const char *at = title; length > 0 && (at = strstr(at, name)); at++)
        if ((at == title || !isalnum((unsigned char)at[-1])) && !isalnum((unsigned char)at[length]))
            return true;
    return false;
}

static name_rule *const rules[] = {is_same, has_same_stem, is_word_of};

enum { NO_ROW = -1, SEVERAL_ROWS = -2 };

/* By the strictest rule that finds any. */
static int32_t find_row(const ms_names *names, const char *title) {
    int32_t found = NO_ROW;
    for (size_t rule = 0; rule < MS_COUNT(rules) && found == NO_ROW; rule++)
        for (int32_t row = 0; row < ms_names_count(names); row++)
            if (rules[rule](ms_names_get(names, row), title))
                found = found == NO_ROW ? row : SEVERAL_ROWS;
    return found;
}

/* The rows of an array are called 0, 1, 2, which subjects' numbers may equal by accident. */
static bool are_only_counted(const ms_result *self) {
    for (int32_t i = 0; i < self->partitions.ensemble.count; i++) {
        char number[16];
        snprintf(number, sizeof number, "%d", i);
        if (strcmp(self->partitions.titles[i], number) != 0)
            return false;
    }
    return true;
}

/* Fills in each partition's row of the file. */
static ms_status join(ms_result *self, int32_t *rows, ms_context *context) {
    const ms_labeling *file = self->given;
    const char *path = self->settings->groups, *const *titles = self->partitions.titles;
    int32_t count = self->partitions.ensemble.count, found = 0, unclear = -1;
    for (int32_t i = 0; file->names && i < count; i++) {
        rows[i] = find_row(file->names, titles[i]);
        found += rows[i] >= 0;
        unclear = rows[i] == SEVERAL_ROWS ? i : unclear;
    }
    bool by_name = found == count || ((found > 0 || unclear >= 0) && !are_only_counted(self));
    if (by_name && unclear >= 0)
        return MS_FAIL_AT(context, MS_ERROR_INPUT, path, 0,
                          "several rows could be for %.200s; give each file's name in full",
                          titles[unclear]);
    if (by_name)
        return MS_OK;
    if (file->nodes != count && file->names)
        return MS_FAIL_AT(context, MS_ERROR_INPUT, path, 0,
                          "its names, such as \"%.60s\", are not the partitions', such as "
                          "\"%.200s\", and it has %d rows for %d partitions",
                          ms_names_get(file->names, 0), titles[0], file->nodes, count);
    if (file->nodes != count)
        return MS_FAIL_AT(context, MS_ERROR_INPUT, path, 0, "found %d group%s for %d partitions%s",
                          file->nodes, ms_plural(file->nodes), count,
                          file->nodes == count + 1 ? "; if the first is a header, call it group"
                                                   : "");
    ms_result_note(
        self, "joined the groups by position, since no first column of %s names the partitions",
        path);
    for (int32_t i = 0; i < count; i++)
        rows[i] = i;
    return MS_OK;
}

static ms_status check_groups(ms_result *self, const ms_grouping *grouping, ms_context *context) {
    int32_t *sizes = MS_TAKE(ms_shared_pool(self), sizes, grouping->groups);
    if (!sizes)
        return MS_FAIL_MEMORY(context);
    int32_t filled = 0, left_out = 0, example = 0;
    for (int32_t i = grouping->partitions; i-- > 0;)
        if (grouping->group[i] >= 0) {
            filled += sizes[grouping->group[i]]++ == 0;
        } else {
            left_out++;
            example = i;
        }
    if (left_out > 0)
        ms_result_note(self, "the test leaves out %d partition%s without a group, such as %s",
                       left_out, ms_plural(left_out), self->partitions.titles[example]);
    if (filled < 2 || filled == grouping->partitions - left_out)
        return MS_FAIL_AT(context, MS_ERROR_INPUT, self->settings->groups, 0,
                          "the test needs two groups, and one with two partitions, but the %d "
                          "partitions are in %d; `column=NAME` chooses the column of the groups",
                          grouping->partitions - left_out, filled);
    return MS_OK;
}

static bool is_column_found(const ms_result *self) {
    bool found = self->given->has_column;
    for (size_t i = 0; i < self->file_count; i++)
        found |= self->files[i]->has_column;
    return found;
}

ms_status ms_read_groups(ms_result *self, ms_grouping *grouping, ms_context *context) {
    const ms_settings *settings = self->settings;
    ms_input input = ms_settings_input(settings, settings->groups);
    ms_labeling_options options = {.column = settings->column ? settings->column : "group",
                                   .encoding = settings->load.encoding,
                                   .column_optional = true};
    MS_TRY(ms_labeling_read_all(&input, 1, &options, &self->given, context));
    const ms_labeling *file = self->given;
    if (settings->column && !is_column_found(self))
        return MS_FAIL(context, MS_ERROR_INPUT, "no file has a column %s", settings->column);
    int32_t count = self->partitions.ensemble.count;
    int32_t *group = MS_TAKE(ms_shared_pool(self), group, count);
    if (!group)
        return MS_FAIL_MEMORY(context);
    MS_TRY(join(self, group, context));
    for (int32_t i = 0; i < count; i++)
        group[i] = group[i] < 0 ? -1 : file->labels[group[i]];
    *grouping = (ms_grouping){count, file->clusters, group};
    return check_groups(self, grouping, context);
}
