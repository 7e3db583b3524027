/* info */
#include <stdio.h>
#include <string.h>

#include "analysis/layers.h"
#include "analysis/summary.h"

/* The columns from `first` to before `end`, which have one role, as "a, b" or as "a ... z". */
static void spell_run(const ms_preview *preview, int32_t first, int32_t end, FILE *line) {
    enum { LISTED = 4, LONGEST_TITLE = 40 };
    for (int32_t column = first; column < end; column++) {
        bool skips = end - first > LISTED && column > first;
        column = skips ? end - 1 : column;
        const char *title = ms_names_get(preview->titles, column);
        char safe[LONGEST_TITLE + 1];
        fputs(column == first ? "" : skips ? " ... " : ", ", line);
        if (*title)
            fputs(ms_escape(title, safe, sizeof safe), line);
        else
            fprintf(line, "%d", column + 1);
    }
}

static void note_roles(ms_result *self, const ms_preview *preview) {
    ms_result_note(self, "the roles of the columns, by the rule \"%s\":", preview->rule);
    for (ms_column_role role = 0; ms_column_role_name(role); role++) {
        char text[600] = "";
        FILE *line = fmemopen(text, sizeof text - 1, "w");
        int32_t count = 0;
        for (int32_t first = 0, end = 1; line && first < preview->columns; first = end++) {
            while (end < preview->columns && preview->roles[end] == preview->roles[first])
                end++;
            if (preview->roles[first] != role)
                continue;
            fputs(count ? ", " : "", line);
            spell_run(preview, first, end, line);
            count += end - first;
        }
        if (line)
            fclose(line);
        if (count)
            ms_result_note(self, "  %-11s %s", ms_column_role_name(role), text);
    }
}

static ms_status summarize_roles(ms_result *self, const ms_preview *preview, ms_context *context) {
    json_t *columns = json_array();
    for (int32_t column = 0; column < preview->columns; column++)
        columns =
            ms_json_append(columns, json_pack("{si so ss}", "column", column + 1, "title",
                                              ms_json_text(ms_names_get(preview->titles, column)),
                                              "role", ms_column_role_name(preview->roles[column])));
    return ms_summarize(self, context, "{s{ss so}}", "roles", "rule", preview->rule, "columns",
                        columns);
}

ms_status ms_run_info(ms_result *self, ms_context *context) {
    const ms_preview *preview = ms_dataset_preview(self->workspace->dataset);
    if (preview && preview->columns) {
        note_roles(self, preview);
        MS_TRY(summarize_roles(self, preview, context));
    }
    MS_TRY(ms_tabulate_summary(self, context));
    return ms_workspace_layers(self->workspace) ? ms_add_layer_rows(self, context) : MS_OK;
}
