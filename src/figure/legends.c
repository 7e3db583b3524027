/* The keys to the colours of clusters, classes and strips. */
#include <stdio.h>

#include "figure/drawing.h"

static const double LINE = 11, SIZE = 6.5, LONGEST_KEY = 200, SWATCH = 5, MORE_WIDTH = 48;
enum { MOST_LINES = 6 };

typedef struct legend {
    cairo_t *cairo;
    figure_box box; /* whose height grows with each line */
    double x;
    int lines; /* that are left after this one */
} legend;

static double baseline(const legend *self) {
    return self->box.y + self->box.height - LINE;
}

static void begin(legend *self, const char *heading, double room, int lines) {
    self->box.height += LINE;
    self->x = self->box.x;
    self->lines = lines - 1;
    figure_text(self->cairo, self->x - 7, baseline(self),
                (figure_type){.size = SIZE, .anchor = 1, .room = room}, heading);
}

static void say_more(legend *self, int32_t left) {
    char more[48];
    snprintf(more, sizeof more, "and %s more", ms_view_count(left).text);
    figure_text(self->cairo, self->x, baseline(self), (figure_type){.size = SIZE}, more);
}

/* Returns false once the legend is full, having said how many are `left`. */
static bool add_key(legend *self, uint32_t colour, const char *label, int32_t left) {
    figure_type type = {.size = SIZE, .room = LONGEST_KEY};
    double width = SWATCH + 2 + figure_text_width(self->cairo, type, label);
    double right = self->box.x + self->box.width;
    if (self->lines > 0 && self->x + width > right) {
        self->box.height += LINE;
        self->x = self->box.x;
        self->lines--;
    }
    if (self->lines == 0 && self->x + width + (left > 1 ? MORE_WIDTH : 0) > right) {
        say_more(self, left);
        return false;
    }
    figure_fill(self->cairo, (figure_box){self->x, baseline(self) - SWATCH / 2, SWATCH, SWATCH},
                colour, 1);
    figure_text(self->cairo, self->x + SWATCH + 2, baseline(self), type, label);
    self->x += width + 6;
    return true;
}

static void list_clusters(const figure_drawing *drawing, legend *keys) {
    const figure_content *content = drawing->content;
    begin(keys, "cluster (size)", 0, content->cluster_names ? MOST_LINES : 1);
    bool room = true;
    for (int32_t cluster = 0; room && cluster < content->source.clusters; cluster++) {
        int32_t size = 0;
        for (int32_t node = 0; node < drawing->layout.nodes; node++)
            size += content->source.labels[node] == cluster;
        char label[FIGURE_LABEL_SIZE + 40];
        snprintf(label, sizeof label, "%s (%s)", figure_cluster_label(content, cluster).text,
                 ms_view_count(size).text);
        room = add_key(keys, figure_colour(&drawing->clusters, cluster), label,
                       content->source.clusters - cluster);
    }
}

static void list_reference(const figure_drawing *drawing, legend *keys) {
    const ms_names *classes = drawing->content->classes;
    begin(keys, drawing->content->strip_count ? "reference" : "top strip", 0, MOST_LINES);
    for (int32_t label = 0, count = ms_names_count(classes); label < count; label++)
        if (!add_key(keys, figure_colour(&drawing->classes, label), ms_names_get(classes, label),
                     count - label))
            break;
}

static void list_classes(const ms_view_strip *strip, legend *keys) {
    int32_t left = strip->of->present;
    for (int i = 0; i < strip->coloured; i++) {
        int32_t code = strip->in_order[i];
        if (!add_key(keys, ms_view_colour(strip->colours[code]),
                     ms_names_get(strip->of->classes, code), left--))
            return;
    }
    if (left > 0)
        add_key(keys, ms_view_colour(MS_VIEW_GREY), ms_view_counted(left, "other").text, 1);
}

static void show_range(const figure_drawing *drawing, const ms_view_strip *strip, legend *keys) {
    bool of_means = strip->span.bins < strip->span.count || drawing->layout.of_clusters;
    char high[64];
    if (ms_view_range_is_empty(strip->range))
        return;
    snprintf(high, sizeof high, "%s%s", ms_view_brief(strip->range.high, 6).text,
             of_means ? " (means)" : "");
    figure_range(keys->cairo, keys->x, baseline(keys), ms_view_brief(strip->range.low, 6).text,
                 high);
}

double figure_legends(const figure_drawing *drawing, figure_box box) {
    legend keys = {drawing->cairo, .box = {box.x, box.y, box.width, 0}};
    list_clusters(drawing, &keys);
    if (drawing->content->reference)
        list_reference(drawing, &keys);
    for (int i = 0; i < drawing->content->strip_count; i++) {
        const ms_view_strip *strip = &drawing->strips[i];
        begin(&keys, strip->of->title, box.x - 11, MOST_LINES);
        if (strip->cells)
            list_classes(strip, &keys);
        else
            show_range(drawing, strip, &keys);
    }
    return keys.box.height;
}
