/* modscope sweep */
#include "cli/commands.h"
#include "cli/summary.h"

static json_t *describe_levels(const ms_sweep *sweep) {
    json_t *levels = json_array();
    for (int32_t i = 0; i < sweep->level_count; i++) {
        const ms_sweep_level *level = &sweep->levels[i];
        levels = cli_append(
            levels,
            json_pack("{sf si so so so so so si}", "resolution", level->resolution, "clusters",
                      level->clusters, "modularity", cli_real(level->modularity), "quality",
                      cli_real(level->score), "mean_silhouette", cli_real(level->mean_silhouette),
                      "agreement", cli_real(level->agreement), "similarity",
                      cli_real(level->similarity), "plateau", level->plateau));
    }
    return levels;
}

static json_t *describe_plateaus(const ms_sweep *sweep) {
    json_t *plateaus = json_array();
    for (int32_t i = 0; i < sweep->plateau_count; i++) {
        const ms_plateau *plateau = &sweep->plateaus[i];
        const ms_sweep_level *typical = &sweep->levels[plateau->typical];
        double lowest = sweep->levels[plateau->first].resolution;
        double highest = sweep->levels[plateau->last].resolution;
        cli_note("plateau %d: %d cluster%s from resolution %.3g to %.3g, typically at %g", i,
                 typical->clusters, cli_plural(typical->clusters), lowest, highest,
                 typical->resolution);
        plateaus = cli_append(plateaus, json_pack("{sf sf sf si}", "lowest", lowest, "highest",
                                                  highest, "resolution", typical->resolution,
                                                  "clusters", typical->clusters));
    }
    if (sweep->plateau_count == 0)
        cli_note("no plateau: the partition holds still over no range of these resolutions");
    return plateaus;
}

static ms_status report(const app_workspace *workspace, const app_settings *settings,
                        const ms_study *study, json_t *summary, ms_context *context) {
    const ms_sweep *sweep = ms_study_sweep(study);
    if (settings->partitions) {
        app_note note;
        MS_TRY(app_export_partitions(workspace, settings, sweep, settings->partitions, &note,
                                     context));
        cli_note("%s", note.text);
    }
    const ms_column columns[] = {
        APP_COLUMN("resolution", REAL, sweep->levels, resolution),
        APP_COLUMN("clusters", INT32, sweep->levels, clusters),
        APP_COLUMN("modularity", REAL, sweep->levels, modularity),
        APP_COLUMN("quality", REAL, sweep->levels, score),
        APP_COLUMN("mean_silhouette", REAL, sweep->levels, mean_silhouette),
        APP_COLUMN("agreement", REAL, sweep->levels, agreement),
        APP_COLUMN("similarity", REAL, sweep->levels, similarity),
        APP_COLUMN("plateau", INT32, sweep->levels, plateau),
    };
    MS_TRY(cli_write_table(settings, &APP_TABLE(sweep->level_count, columns),
                           cli_table_path(settings), context));
    MS_TRY(cli_add_objective(summary, settings, context));
    return cli_add(summary, context, "{ss so so}", "metric", app_metric_name(workspace, settings),
                   "levels", describe_levels(sweep), "plateaus", describe_plateaus(sweep));
}

ms_status cli_sweep(const app_workspace *workspace, const app_settings *settings, json_t *summary,
                    ms_context *context) {
    return cli_study(workspace, settings, &(app_study_input){.pins = workspace->pins}, report,
                     summary, context);
}
