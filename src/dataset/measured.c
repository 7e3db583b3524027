#include "dataset/measured.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <modscope/support.h>

#include "graph/names.h"
#include "points/points.h"

ms_status ms_features_create(ms_names **titles, int32_t count, int32_t first_number,
                             ms_features **features, ms_context *context) {
    ms_names *names = *titles ? *titles : ms_names_numbered(count, first_number);
    *titles = NULL;
    *features = names ? ms_allocate(1, sizeof **features) : NULL;
    if (!*features) {
        ms_names_free(names);
        return MS_FAIL_MEMORY(context);
    }
    (*features)->names = names;
    return MS_OK;
}

ms_status ms_features_subset(const ms_features *features, const int32_t *nodes, int32_t count,
                             ms_points *points, ms_features **subset, ms_context *context) {
    ms_names *names = ms_names_copy(features->names);
    if (!names)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_features_create(&names, 0, 0, subset, context));
    ms_features *part = *subset;
    part->logs = features->logs;
    part->borrowed = features->borrowed;
    if (features->borrowed) {
        part->dense = points;
        return MS_OK;
    }
    return features->dense
               ? ms_points_subset(features->dense, nodes, count, &part->dense, context)
               : ms_sparse_of_columns(&features->sparse, nodes, count, &part->sparse, context);
}

void ms_features_free(ms_features *features) {
    if (!features)
        return;
    if (!features->borrowed)
        ms_points_free(features->dense);
    ms_sparse_release(&features->sparse);
    ms_names_free(features->names);
    free(features);
}

int32_t ms_features_count(const ms_features *features) {
    return features->names->count;
}

int32_t ms_features_nodes(const ms_features *features) {
    return features->dense ? features->dense->count : features->sparse.columns;
}

bool ms_features_are_logs(const ms_features *features) {
    return features->logs;
}

const char *ms_features_name(const ms_features *features, int32_t feature) {
    return ms_names_get(features->names, feature);
}

int32_t ms_features_find(const ms_features *features, const char *name) {
    int32_t alike = -1;
    for (int32_t j = 0; j < features->names->count; j++) {
        const char *own = ms_names_get(features->names, j);
        if (strcmp(own, name) == 0)
            return j;
        if (alike < 0 && strcasecmp(own, name) == 0)
            alike = j;
    }
    return alike;
}

void ms_features_values(const ms_features *features, int32_t feature, double *values) {
    const ms_sparse *sparse = &features->sparse;
    if (features->dense) {
        for (int32_t i = 0; i < features->dense->count; i++)
            values[i] = ms_points_row(features->dense, i)[feature];
        return;
    }
    memset(values, 0, (size_t)sparse->columns * sizeof *values);
    for (size_t k = sparse->start[feature]; k < sparse->start[feature + 1]; k++)
        values[sparse->column[k]] = sparse->value[k];
}

int32_t ms_features_nonzeros(const ms_features *features, int32_t feature, int32_t *nodes,
                             double *values) {
    const ms_sparse *sparse = &features->sparse;
    int32_t count = 0;
    if (features->dense) {
        for (int32_t i = 0; i < features->dense->count; i++) {
            nodes[count] = i;
            values[count] = ms_points_row(features->dense, i)[feature];
            count += values[count] != 0;
        }
        return count;
    }
    for (size_t k = sparse->start[feature]; k < sparse->start[feature + 1]; k++) {
        nodes[count] = sparse->column[k];
        values[count] = sparse->value[k];
        count += values[count] != 0;
    }
    return count;
}
