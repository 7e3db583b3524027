/* sweep */
#include "analysis/summary.h"
#include "base/numeric.h"

static json_t *describe_plateaus(ms_result *self, const ms_sweep *sweep) {
    json_t *plateaus = json_array();
    for (int32_t i = 0; i < sweep->plateau_count; i++) {
        const ms_plateau *plateau = &sweep->plateaus[i];
        const ms_sweep_level *typical = &sweep->levels[plateau->typical];
        double lowest = sweep->levels[plateau->first].resolution;
        double highest = sweep->levels[plateau->last].resolution;
        ms_result_note(
            self, "plateau %d: %d cluster%s from resolution %.3g to %.3g, typically at %g", i,
            typical->clusters, ms_plural(typical->clusters), lowest, highest, typical->resolution);
        plateaus = ms_json_append(plateaus, json_pack("{sf sf sf si}", "lowest", lowest, "highest",
                                                      highest, "resolution", typical->resolution,
                                                      "clusters", typical->clusters));
    }
    if (sweep->plateau_count == 0)
        ms_result_note(self,
                       "no plateau: the partition holds still over no range of these resolutions");
    return plateaus;
}

ms_status ms_run_sweep(ms_result *self, ms_context *context) {
    MS_TRY(ms_run_study(self, &(ms_study_input){.pins = self->workspace->pins}, context));
    const ms_sweep *sweep = ms_study_sweep(self->study);
    int32_t *chosen = MS_TAKE(ms_shared_pool(self), chosen, sweep->level_count);
    if (!chosen)
        return MS_FAIL_MEMORY(context);
    bool estimated = false;
    for (int32_t i = 0; i < sweep->level_count; i++) {
        chosen[i] = sweep->levels[i].resolution == sweep->choice->resolution;
        estimated |= sweep->levels[i].estimated;
    }
    if (estimated)
        MS_TRY(ms_summarize_estimates(self, context));
    enum { REFERENCE_COLUMNS = 2 };
    const ms_column columns[] = {
        MS_FIELD_COLUMN("resolution", REAL, sweep->levels, resolution),
        MS_FIELD_COLUMN("clusters", INT32, sweep->levels, clusters),
        MS_FIELD_COLUMN("modularity", REAL, sweep->levels, modularity),
        MS_FIELD_COLUMN("quality", REAL, sweep->levels, score),
        MS_FIELD_COLUMN("mean_silhouette", REAL, sweep->levels, mean_silhouette),
        MS_FIELD_COLUMN("agreement", REAL, sweep->levels, agreement),
        MS_FIELD_COLUMN("similarity", REAL, sweep->levels, similarity),
        MS_FIELD_COLUMN("plateau", INT32, sweep->levels, plateau),
        MS_FIELD_COLUMN("criterion", REAL, sweep->levels, criterion),
        {"chosen", MS_COLUMN_INT32, chosen, .stride = sizeof *chosen},
        MS_FIELD_COLUMN("reference_ari", REAL, sweep->levels, reference_ari),
        MS_FIELD_COLUMN("reference_ami", REAL, sweep->levels, reference_ami),
    };
    size_t count = MS_COUNT(columns) - (self->workspace->reference ? 0 : REFERENCE_COLUMNS);
    MS_TRY(ms_add_partitions(self, sweep, context));
    MS_TRY(ms_result_add_table(self, "output", sweep->level_count, columns, count, context));
    MS_TRY(ms_summarize_objective(self, context));
    MS_TRY(ms_summarize(self, context, "{ss ss so so}", "metric", self->workspace->metric,
                        "criterion", sweep->criterion, "levels",
                        ms_json_rows(ms_result_table(self, "output")), "plateaus",
                        describe_plateaus(self, sweep)));
    return ms_summarize_choice(self, sweep->choice, context);
}
