#include <modscope/analysis.h>

#include <string.h>

#include <modscope/features.h>

static int32_t find_feature(const ms_workspace *workspace, const char *name) {
    const ms_features *features = ms_dataset_features(workspace->dataset);
    return features ? ms_features_find(features, name) : -1;
}

const char *ms_workspace_title(const ms_workspace *workspace, const char *title) {
    const ms_annotation *annotation = ms_annotations_find(workspace->annotations, title);
    if (annotation)
        return annotation->title;
    int32_t feature = find_feature(workspace, title);
    return feature < 0 ? NULL : ms_features_name(ms_dataset_features(workspace->dataset), feature);
}

ms_status ms_workspace_attribute(const ms_workspace *workspace, const char *title, ms_pool *pool,
                                 const ms_annotation **attribute, ms_context *context) {
    *attribute = ms_annotations_find(workspace->annotations, title);
    int32_t feature = *attribute ? -1 : find_feature(workspace, title);
    if (feature < 0)
        return MS_OK;
    const ms_features *features = ms_dataset_features(workspace->dataset);
    ms_annotation *column = MS_TAKE(pool, column, 1);
    double *values = MS_TAKE(pool, values, workspace->nodes);
    if (!column || !values)
        return MS_FAIL_MEMORY(context);
    ms_features_values(features, feature, values);
    *column =
        (ms_annotation){ms_features_name(features, feature), workspace->nodes, .values = values};
    *attribute = column;
    return MS_OK;
}

int ms_workspace_strips(const ms_workspace *workspace, const ms_settings *settings,
                        const char *titles[MS_VIEW_MAX_STRIPS]) {
    char buffer[MS_VALUE_SIZE];
    const char *given;
    int count = 0;
    for (int i = 0;
         count < MS_VIEW_MAX_STRIPS && (given = ms_settings_given(settings, "strip", i, buffer));
         i++) {
        const char *title = ms_workspace_title(workspace, given);
        for (int earlier = 0; earlier < count; earlier++)
            title = title == titles[earlier] ? NULL : title;
        if (title)
            titles[count++] = title;
    }
    return count;
}

ms_status ms_workspace_check_strips(const ms_workspace *workspace, ms_context *context) {
    const ms_settings *settings = workspace->settings;
    char buffer[MS_VALUE_SIZE];
    const char *given;
    for (int i = 0; (given = ms_settings_given(settings, "strip", i, buffer)); i++) {
        if (i == MS_VIEW_MAX_STRIPS)
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is room for %d strips",
                           MS_VIEW_MAX_STRIPS);
        if (!ms_workspace_title(workspace, given))
            return MS_FAIL(context, MS_ERROR_ARGUMENT,
                           "`strip` takes an annotation or a feature, and none is called '%.200s'",
                           given);
    }
    return MS_OK;
}
