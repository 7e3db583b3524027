/* The long tables of a description, which have several rows for each cluster. */
#include <math.h>

#include "analysis/commands/description.h"
#include "analysis/summary.h"

ms_status ms_result_describe(ms_result *self, const int32_t *labels, int32_t clusters,
                             ms_description_options options, ms_described *described,
                             ms_context *context) {
    const ms_workspace *workspace = self->workspace;
    *described = (ms_described){workspace, .features = ms_dataset_features(workspace->dataset)};
    options.markers = self->settings->top_markers;
    double start = ms_clock();
    MS_TRY(ms_describe(workspace, labels, clusters, &options, &self->description, context));
    described->description = self->description;
    return ms_summarize(self, context, "{s{sf}}", "seconds", "describe", ms_clock() - start);
}

typedef struct marker_row {
    ms_marker marker;
    const char *feature;
} marker_row;

ms_status ms_add_markers(ms_result *self, const ms_described *described, ms_context *context) {
    const ms_description *description = described->description;
    if (!described->features)
        return MS_OK;
    int64_t count = 0;
    for (int32_t cluster = 0; cluster < description->clusters; cluster++)
        count += description->each[cluster].marker_count;
    marker_row *rows = MS_TAKE(ms_shared_pool(self), rows, count + 1), *row = rows;
    if (!rows)
        return MS_FAIL_MEMORY(context);
    for (int32_t cluster = 0; cluster < description->clusters; cluster++)
        for (int32_t k = 0; k < description->each[cluster].marker_count; k++) {
            ms_marker marker = description->each[cluster].markers[k];
            *row++ = (marker_row){marker, ms_features_name(described->features, marker.feature)};
        }
    const ms_column columns[] = {
        MS_FIELD_COLUMN("cluster", INT32, rows, marker.cluster),
        MS_FIELD_COLUMN("feature", TEXT, rows, feature),
        MS_FIELD_COLUMN("auc", REAL, rows, marker.auc),
        MS_FIELD_COLUMN("log2_fold_change", REAL, rows, marker.log2_fold_change),
        MS_FIELD_COLUMN("mean_inside", REAL, rows, marker.mean_inside),
        MS_FIELD_COLUMN("mean_outside", REAL, rows, marker.mean_outside),
        MS_FIELD_COLUMN("share_inside", REAL, rows, marker.share_inside),
        MS_FIELD_COLUMN("share_outside", REAL, rows, marker.share_outside),
    };
    return ms_result_add_table(self, "markers", count, columns, MS_COUNT(columns), context);
}

typedef struct enrichment_row {
    ms_enrichment found;
    const char *annotation, *class;
} enrichment_row;

static ms_status add_enrichment(ms_result *self, const ms_description *description,
                                ms_context *context) {
    int64_t count = 0;
    for (int32_t cluster = 0; cluster < description->clusters; cluster++)
        count += description->each[cluster].enrichment_count;
    enrichment_row *rows = MS_TAKE(ms_shared_pool(self), rows, count + 1), *row = rows;
    if (!rows)
        return MS_FAIL_MEMORY(context);
    for (int32_t cluster = 0; cluster < description->clusters; cluster++)
        for (int32_t k = 0; k < description->each[cluster].enrichment_count; k++) {
            ms_enrichment found = description->each[cluster].enrichments[k];
            const ms_annotation *of =
                ms_annotations_get(self->workspace->annotations, found.annotation);
            *row++ = (enrichment_row){found, of->title, ms_names_get(of->classes, found.code)};
        }
    const ms_column columns[] = {
        MS_FIELD_COLUMN("cluster", INT32, rows, found.cluster),
        MS_FIELD_COLUMN("annotation", TEXT, rows, annotation),
        MS_FIELD_COLUMN("class", TEXT, rows, class),
        MS_FIELD_COLUMN("nodes", INT32, rows, found.nodes),
        MS_FIELD_COLUMN("share", REAL, rows, found.share),
        MS_FIELD_COLUMN("coverage", REAL, rows, found.coverage),
        MS_FIELD_COLUMN("fold", REAL, rows, found.fold),
        MS_FIELD_COLUMN("p_value", REAL, rows, found.p_value),
        MS_FIELD_COLUMN("q_value", REAL, rows, found.q_value),
    };
    return ms_result_add_table(self, "enrichment", count, columns, MS_COUNT(columns), context);
}

typedef struct difference_row {
    ms_difference found;
    const char *annotation;
} difference_row;

static ms_status add_differences(ms_result *self, const ms_description *description,
                                 ms_context *context) {
    int64_t count = 0;
    for (int32_t cluster = 0; cluster < description->clusters; cluster++)
        count += description->each[cluster].difference_count;
    difference_row *rows = MS_TAKE(ms_shared_pool(self), rows, count + 1), *row = rows;
    if (!rows)
        return MS_FAIL_MEMORY(context);
    for (int32_t cluster = 0; cluster < description->clusters; cluster++)
        for (int32_t k = 0; k < description->each[cluster].difference_count; k++) {
            ms_difference found = description->each[cluster].differences[k];
            *row++ = (difference_row){
                found, ms_annotations_get(self->workspace->annotations, found.annotation)->title};
        }
    const ms_column columns[] = {
        MS_FIELD_COLUMN("cluster", INT32, rows, found.cluster),
        MS_FIELD_COLUMN("annotation", TEXT, rows, annotation),
        MS_FIELD_COLUMN("nodes", INT32, rows, found.nodes),
        MS_FIELD_COLUMN("mean_inside", REAL, rows, found.mean_inside),
        MS_FIELD_COLUMN("mean_outside", REAL, rows, found.mean_outside),
        MS_FIELD_COLUMN("auc", REAL, rows, found.auc),
        MS_FIELD_COLUMN("p_value", REAL, rows, found.p_value),
        MS_FIELD_COLUMN("q_value", REAL, rows, found.q_value),
    };
    return ms_result_add_table(self, "differences", count, columns, MS_COUNT(columns), context);
}

typedef struct mixing_row {
    int32_t cluster;
    const char *annotation;
    double silhouette;
} mixing_row;

static ms_status add_mixing(ms_result *self, const ms_description *description,
                            ms_context *context) {
    const ms_annotations *annotations = self->workspace->annotations;
    int32_t width = ms_annotations_count(annotations);
    mixing_row *rows =
        MS_TAKE(ms_shared_pool(self), rows, (int64_t)width * description->clusters + 1);
    if (!rows)
        return MS_FAIL_MEMORY(context);
    int64_t count = 0;
    for (int32_t cluster = 0; cluster < description->clusters; cluster++)
        for (int32_t index = 0; index < width; index++)
            if (!isnan(description->each[cluster].mixing[index]))
                rows[count++] = (mixing_row){cluster, ms_annotations_get(annotations, index)->title,
                                             description->each[cluster].mixing[index]};
    const ms_column columns[] = {
        MS_FIELD_COLUMN("cluster", INT32, rows, cluster),
        MS_FIELD_COLUMN("annotation", TEXT, rows, annotation),
        MS_FIELD_COLUMN("batch_silhouette", REAL, rows, silhouette),
    };
    return ms_result_add_table(self, "mixing", count, columns, MS_COUNT(columns), context);
}

ms_status ms_add_annotation_tables(ms_result *self, const ms_described *described,
                                   ms_context *context) {
    MS_TRY(add_enrichment(self, described->description, context));
    MS_TRY(add_differences(self, described->description, context));
    return add_mixing(self, described->description, context);
}
