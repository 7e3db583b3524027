/* Annotations as strips beside the heatmap. */
#include <math.h>

#include <modscope/view.h>

#include "view/bands.h"

/* A tally has a place for each colour, and then for the nodes that lack the annotation. */
enum { MISSING = MS_VIEW_ALL_COLOURS, TALLY };
enum { UNDECIDED = -2, OF_CLASSES = ((1 << MS_VIEW_COLOURS) - 1) << MS_VIEW_FIRST_OF_CLASSES };

/* The largest classes are to have colours, and any others are grey. */
static void choose_classes(ms_view_strip *self, ms_view_entry *sizes) {
    const ms_annotation *of = self->of;
    int32_t classes = ms_names_count(of->classes);
    for (int32_t code = 0; code < classes; code++)
        sizes[code].index = code;
    for (int32_t node = 0; node < of->nodes; node++)
        if (of->codes[node] >= 0)
            sizes[of->codes[node]].key++;
    ms_view_sort(sizes, classes);
    for (int32_t rank = 0; rank < classes; rank++)
        self->colours[sizes[rank].index] = (int8_t)(sizes[rank].key == 0     ? MS_VIEW_NO_COLOUR
                                                    : rank < MS_VIEW_COLOURS ? UNDECIDED
                                                                             : MS_VIEW_GREY);
    for (int32_t code = 0; code < classes; code++)
        if (self->colours[code] == UNDECIDED) {
            self->by_size[self->coloured] = sizes[self->coloured].index;
            self->in_order[self->coloured++] = code;
        }
}

/* The first of the classes' colours that is in neither set, or else only in the second. */
static int8_t spare_colour(unsigned forbidden, unsigned avoided) {
    if (((forbidden | avoided) & OF_CLASSES) == OF_CLASSES)
        avoided = 0;
    int8_t colour = MS_VIEW_FIRST_OF_CLASSES;
    while ((forbidden | avoided) >> colour & 1)
        colour++;
    return colour;
}

/* Sets of colours have a bit for each. `origins` has the class that each cluster continues. */
static void give_colours(ms_view_strip *self, const ms_view_colouring *clusters,
                         const int32_t *origins, unsigned *used) {
    unsigned own = 0;
    for (int32_t cluster = 0; cluster < clusters->clusters; cluster++) {
        unsigned colour = 1U << clusters->colours[cluster];
        if (origins[cluster] >= 0 && self->colours[origins[cluster]] == UNDECIDED &&
            !(own & colour)) {
            self->colours[origins[cluster]] = (int8_t)clusters->colours[cluster];
            own |= colour;
        }
    }
    for (int i = 0; i < self->coloured; i++) {
        int8_t *colour = &self->colours[self->in_order[i]];
        if (*colour == UNDECIDED)
            *colour = spare_colour(own, *used);
        own |= 1U << *colour;
    }
    *used |= own;
}

static ms_status colour_classes(ms_view_strip *self, const ms_view_colouring *clusters,
                                unsigned *used, ms_context *context) {
    ms_pool pool = {0};
    ms_view_entry *sizes = MS_TAKE(&pool, sizes, ms_names_count(self->of->classes));
    int32_t *origins = MS_TAKE(&pool, origins, clusters->clusters);
    ms_status status = !sizes || !origins
                           ? MS_FAIL_MEMORY(context)
                           : ms_clusters_follow(self->of->codes, clusters->labels, self->of->nodes,
                                                clusters->clusters, origins, context);
    if (status == MS_OK) {
        choose_classes(self, sizes);
        give_colours(self, clusters, origins, used);
    }
    ms_pool_release(&pool);
    return status;
}

/* Each slot shows the colour at its middle, with the nodes lined up by colour. */
static void fill_slots(const ms_view_strip *self, const int32_t *nodes, int32_t count,
                       int8_t *slots) {
    int32_t tally[TALLY] = {0};
    for (int32_t i = 0; i < count; i++) {
        int32_t code = self->of->codes[nodes[i]];
        tally[code < 0 ? MISSING : self->colours[code]]++;
    }
    int colour = 0;
    int64_t passed = tally[0];
    for (int slot = 0; slot < self->slots; slot++) {
        while (colour < MISSING && passed * 2 * self->slots <= (int64_t)count * (2 * slot + 1))
            passed += tally[++colour];
        slots[slot] = (int8_t)(colour == MISSING ? MS_VIEW_NO_COLOUR : colour);
    }
}

static double mean_of(const double *values, const int32_t *nodes, int32_t count) {
    double mean = 0;
    int32_t known = 0;
    for (int32_t i = 0; i < count; i++)
        if (isfinite(values[nodes[i]]))
            mean += (values[nodes[i]] - mean) / ++known;
    return known ? mean : NAN;
}

static void scale_means(ms_view_strip *self, int32_t bins) {
    self->range = ms_view_range_empty();
    for (int32_t bin = 0; bin < bins; bin++)
        ms_view_range_include(&self->range, self->intensities[bin]);
    double width = self->range.high - self->range.low;
    for (int32_t bin = 0; bin < bins; bin++)
        self->intensities[bin] =
            (self->intensities[bin] - self->range.low) / (width > 0 ? width : 1);
}

ms_status ms_view_paint_strip(const ms_view_layout *layout, const ms_view_colouring *clusters,
                              unsigned *used, ms_pool *pool, ms_view_strip *strip,
                              ms_context *context) {
    const ms_annotation *of = strip->of;
    ms_view_span span = strip->span;
    if (of->codes ? !MS_TAKE(pool, strip->colours, ms_names_count(of->classes)) ||
                        !MS_TAKE(pool, strip->cells, span.bins * strip->slots)
                  : !MS_TAKE(pool, strip->intensities, span.bins))
        return MS_FAIL_MEMORY(context);
    if (of->codes)
        MS_TRY(colour_classes(strip, clusters, used, context));
    for (int32_t bin = 0; bin < span.bins; bin++) {
        ms_view_members inside = ms_view_members_of(layout, span, bin);
        if (of->codes)
            fill_slots(strip, inside.nodes, inside.count,
                       strip->cells + (size_t)bin * (size_t)strip->slots);
        else
            strip->intensities[bin] = mean_of(of->values, inside.nodes, inside.count);
    }
    if (!of->codes)
        scale_means(strip, span.bins);
    return MS_OK;
}
