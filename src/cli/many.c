/* modscope cluster, on many files */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/numeric.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/summary.h"

/* The fields of a summary that make a row. */
static const char *const fields[] = {"file",
                                     "format",
                                     "nodes",
                                     "edges",
                                     "total_weight",
                                     "directed",
                                     "signed",
                                     "isolated",
                                     "quality",
                                     "modularity",
                                     "clusters",
                                     "effective_clusters",
                                     "mean_silhouette",
                                     "metric",
                                     "method",
                                     "seed",
                                     "steps",
                                     "interrupted"};

bool cli_has_many_files(const app_settings *settings) {
    return settings->command == APP_CLUSTER &&
           (settings->operand_count > 1 || settings->assignments);
}

/* How many bytes of folders begin every operand. */
static size_t shared_folders(const app_settings *settings) {
    const char *first = settings->operands[0];
    size_t shared = strlen(first);
    for (int i = 0; i < settings->operand_count; i++)
        while (shared > 0 &&
               (first[shared - 1] != '/' || strncmp(first, settings->operands[i], shared) != 0))
            shared--;
    return shared;
}

/* Where each file's table goes: a/x.npy and b/x.npy give a_x.npy.clusters.csv, and so on. */
static ms_status name_tables(const app_settings *settings, ms_pool *pool, ms_names **paths,
                             ms_context *context) {
    const char **texts = NULL;
    MS_TAKE(pool, texts, settings->operand_count);
    size_t shared = shared_folders(settings), folder = strlen(settings->assignments) + 1;
    for (int i = 0; i < settings->operand_count; i++) {
        const char *name = settings->operands[i] + shared;
        size_t size = folder + strlen(name) + sizeof ".clusters.csv";
        char *path = NULL;
        if (!MS_TAKE(pool, path, size))
            return MS_FAIL_MEMORY(context);
        snprintf(path, size, "%s/%s.clusters.csv", settings->assignments, name);
        for (char *slash = path + folder; (slash = strchr(slash, '/'));)
            *slash = '_';
        texts[i] = path;
    }
    ms_status status = ms_names_create(texts, settings->operand_count, paths, context);
    if (status != MS_OK && status != MS_ERROR_MEMORY)
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, settings->assignments, 0,
                          "two of the files would write the same table here");
    return status;
}

static ms_status prepare_folder(const app_settings *settings, ms_names **paths,
                                ms_context *context) {
    if (settings->example)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "--assignments goes with files; use -o FILE");
    ms_pool pool = {0};
    ms_status status = name_tables(settings, &pool, paths, context);
    ms_pool_release(&pool);
    MS_TRY(status);
    if (mkdir(settings->assignments, 0777) != 0 && errno != EEXIST)
        return MS_FAIL_AT(context, MS_ERROR_SYSTEM, settings->assignments, 0, "%s",
                          strerror(errno));
    for (int i = 0; i < settings->operand_count; i++)
        MS_TRY(app_check_output(settings, APP_OUTPUT_STREAM, ms_names_get(*paths, i), context));
    return MS_OK;
}

static ms_status cluster_file(const app_settings *settings, int index, const ms_names *paths,
                              json_t *summaries, ms_context *context) {
    app_settings one = *settings;
    one.operands = settings->operands + index;
    one.operand_count = 1;
    one.file = *one.operands;
    one.output = paths ? ms_names_get(paths, index) : NULL;
    one.format = NULL;
    one.json = true; /* which keeps its table off standard output */
    cli_note("[%d/%d] %s", index + 1, settings->operand_count, one.file);

    json_t *summary = NULL;
    ms_status status = cli_execute(cli_cluster, &one, &summary, context);
    if (status == MS_OK)
        status = cli_add(summary, context, "{so}", "file", cli_text(one.file));
    if (status == MS_OK && json_array_append(summaries, summary) != 0)
        status = MS_FAIL_MEMORY(context);
    json_decref(summary);
    if (status != MS_OK && !*context->error.file)
        snprintf(context->error.file, sizeof context->error.file, "%s", one.file);
    return status;
}

static ms_status cluster_files(const app_settings *settings, const ms_names *paths,
                               json_t *summaries, int *failures, ms_context *context) {
    for (int i = 0; i < settings->operand_count && !cli_interrupted(); i++) {
        cli_forgive_interrupt(false);
        ms_status status = cluster_file(settings, i, paths, summaries, context);
        if (status == MS_OK && settings->json) {
            MS_TRY(cli_print_summary(json_array_get(summaries, json_array_size(summaries) - 1),
                                     context));
        } else if (status != MS_OK && status != MS_CANCELLED) {
            cli_report(&context->error);
            ++*failures;
        }
    }
    /* The files that are done keep their rows. */
    cli_forgive_interrupt(true);
    return json_array_size(summaries) > 0
               ? cli_write_rows(settings, summaries, fields, MS_COUNT(fields), context)
               : MS_OK;
}

ms_status cli_cluster_many(const app_settings *settings, int *failures, ms_context *context) {
    if (settings->history || settings->figure || settings->memberships)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "--history, --figure and --memberships go with a single file");
    ms_names *paths = NULL;
    json_t *summaries = json_array();
    ms_status status = settings->assignments ? prepare_folder(settings, &paths, context) : MS_OK;
    if (status == MS_OK)
        status = cluster_files(settings, paths, summaries, failures, context);
    json_decref(summaries);
    ms_names_free(paths);
    return status;
}
