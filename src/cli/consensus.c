/* modscope consensus */
#include <string.h>

#include "cli/commands.h"
#include "cli/summary.h"

static ms_status read_ensemble(const app_workspace *workspace, const app_settings *settings,
                               ms_ensemble *ensemble, ms_pool *pool, ms_context *context) {
    char *const *paths = app_label_files(settings, &ensemble->count);
    const int32_t **all = NULL;
    ensemble->labels = MS_TAKE(pool, all, ensemble->count);
    for (int i = 0; i < ensemble->count; i++) {
        int32_t *labels = NULL;
        if (!MS_TAKE(pool, labels, workspace->nodes))
            return MS_FAIL_MEMORY(context);
        ms_labeling *file = NULL;
        MS_TRY(app_read_labels(workspace, settings, paths[i], &file, context));
        cli_notes(file->notes);
        all[i] = memcpy(labels, file->labels, (size_t)workspace->nodes * sizeof *labels);
        ms_labeling_free(file);
    }
    return MS_OK;
}

static ms_status report(const app_workspace *workspace, const app_settings *settings,
                        const ms_study *study, json_t *summary, ms_context *context) {
    const ms_consensus *found = ms_study_consensus(study);
    int32_t count = found->ensemble.count;
    cli_partition partition = {.labels = found->labels, .stability = found->stability};
    MS_TRY(cli_deliver(workspace, settings, &partition, summary, context));
    cli_note("from %d partition%s, %d distinct; mean stability %.3f", count, cli_plural(count),
             found->distinct, found->mean_stability);
    return cli_add(summary, context, "{si si so}", "partitions", count, "distinct", found->distinct,
                   "mean_stability", cli_real(found->mean_stability));
}

ms_status cli_consensus(const app_workspace *workspace, const app_settings *settings,
                        json_t *summary, ms_context *context) {
    ms_pool pool = {0};
    ms_ensemble given = {.nodes = workspace->nodes};
    ms_status status = read_ensemble(workspace, settings, &given, &pool, context);
    if (status == MS_OK)
        status = cli_study(workspace, settings,
                           &(app_study_input){.pins = workspace->pins,
                                              .ensemble = given.count > 0 ? &given : NULL},
                           report, summary, context);
    ms_pool_release(&pool);
    return status;
}
