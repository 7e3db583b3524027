/* Preparing a table of features as the options ask, and saying what was done. */
#include <math.h>
#include <strings.h>

#include "base/numeric.h"
#include "dataset/dataset.h"
#include "points/prepare.h"
#include "points/vectors.h"

static bool is_coordinate(const char *title) {
    static const char *const axes[] = {"x", "y", "z", "lat", "lon", "latitude", "longitude"};
    for (size_t i = 0; i < MS_COUNT(axes); i++)
        if (strcasecmp(title, axes[i]) == 0)
            return true;
    return false;
}

static bool are_coordinates(const ms_names *titles) {
    for (int32_t i = 0; titles && i < ms_names_count(titles); i++)
        if (!is_coordinate(ms_names_get(titles, i)))
            return false;
    return titles && ms_names_count(titles) > 0;
}

static ms_status decide_scaling(ms_reader *reader, ms_meaning *meaning, const ms_names *titles) {
    static const char *const reasons[] = {[MS_UNITS_ALIKE] = "seem to share a unit",
                                          [MS_UNITS_COMPONENTS] = "look like components",
                                          [MS_UNITS_LEVELS] = "look like pixels or counts"};
    ms_units units = MS_UNITS_ALIKE;
    double ratio = 0;
    MS_TRY(ms_judge_units(meaning->points, &units, &ratio, reader->context));
    if (units != MS_UNITS_DIFFERENT || are_coordinates(titles)) {
        ms_note(reader, "left the features unscaled, as they %s",
                units == MS_UNITS_DIFFERENT ? "are coordinates" : reasons[units]);
        return MS_OK;
    }
    ms_note(
        reader,
        "standardized the features, as their spreads differ %.*g times; `scale=none` keeps them",
        ratio < 1e6 ? 6 : 1, round(ratio));
    meaning->standardized = true;
    return MS_OK;
}

/* The points as they were read stay on as the features. */
static void replace_points(ms_meaning *meaning, ms_points *points) {
    if (meaning->features->borrowed)
        meaning->features->borrowed = false;
    else
        ms_points_free(meaning->points);
    meaning->points = points;
}

static ms_status standardize(ms_meaning *meaning, ms_context *context) {
    const ms_points *points = meaning->points;
    ms_points *copy = NULL;
    MS_TRY(
        ms_points_from_features(points->count, points->dimensions, points->values, &copy, context));
    replace_points(meaning, copy);
    return ms_standardize(copy, context);
}

/* Whole numbers in many columns, and a few far above the rest, which pixels and scores are not. */
static bool look_like_counts(const ms_points *points) {
    enum { MANY_FEATURES = 100, TIMES_THE_MEAN = 30 };
    size_t cells = (size_t)points->count * (size_t)points->dimensions;
    if (points->dimensions < MANY_FEATURES)
        return false;
    for (size_t k = 0; k < cells; k++)
        if (!ms_is_id(points->values[k]))
            return false;
    double most = ms_largest_magnitude(points->values, cells);
    return most > 1 && most > TIMES_THE_MEAN * ms_sum(points->values, cells) / (double)cells;
}

ms_status ms_prepare_features(ms_reader *reader, ms_meaning *meaning, ms_names **titles) {
    if (reader->options->counts && !reader->content.expression.table.start)
        return ms_reduce_counts(reader, meaning, titles);
    if (!reader->options->no_counts && look_like_counts(meaning->points))
        ms_note(reader, "these look like counts, which `counts` normalizes");
    MS_TRY(ms_features_create(titles, meaning->points->dimensions, reader->content.first_number,
                              &meaning->features, reader->context));
    meaning->features->dense = meaning->points;
    meaning->features->borrowed = true;
    return ms_prepare_points(reader, meaning);
}

void ms_note_components(ms_reader *reader, int32_t count, double explained) {
    ms_note(reader, "took %lld principal component%s, with %.1f%% of the variance",
            MS_PLURAL(count), 100 * explained);
}

ms_status ms_prepare_points(ms_reader *reader, ms_meaning *meaning) {
    const ms_load_options *options = reader->options;
    bool joins_neighbors =
        !options->points_only && options->construction.similarity == MS_SIMILARITY_KNN;
    if (options->scaling == MS_SCALING_STANDARD) {
        meaning->standardized = true;
        ms_note(reader, "standardized the features");
    } else if (options->scaling == MS_SCALING_AUTO ||
               (options->scaling == MS_SCALING_DEFAULT && joins_neighbors)) {
        MS_TRY(decide_scaling(reader, meaning, meaning->features->names));
    }
    if (meaning->standardized)
        MS_TRY(standardize(meaning, reader->context));
    if (!options->components)
        return MS_OK;
    double explained = 0;
    ms_points *components = NULL;
    MS_TRY(ms_take_components(meaning->points, options->components, &explained, &components,
                              reader->context));
    replace_points(meaning, components);
    ms_note_components(reader, options->components, explained);
    return MS_OK;
}
