/* The keys to the colours of clusters, classes and strips. */
#include <stdio.h>

#include "figure/drawing.h"

static const double LINE = 11, SIZE = 6.5, LONGEST_KEY = 200, SWATCH = 5, MORE_WIDTH = 48;

static double baseline(const figure_legend *self) {
    return self->box.y + self->box.height - LINE;
}

void figure_legend_begin(figure_legend *self, const char *heading, double room, int lines) {
    self->box.height += LINE;
    self->x = self->box.x;
    self->lines = lines - 1;
    page_text(self->cairo, self->x - 7, baseline(self),
              (page_type){.size = SIZE, .anchor = 1, .room = room}, heading);
}

static void say_more(figure_legend *self, int32_t left) {
    char more[48];
    snprintf(more, sizeof more, "and %s more", ms_view_count(left).text);
    page_text(self->cairo, self->x, baseline(self), (page_type){.size = SIZE}, more);
}

bool figure_legend_add(figure_legend *self, uint32_t colour, const char *label, int32_t left) {
    page_type type = {.size = SIZE, .room = LONGEST_KEY};
    double width = SWATCH + 2 + page_text_width(self->cairo, type, label);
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
    page_fill(self->cairo, (page_box){self->x, baseline(self) - SWATCH / 2, SWATCH, SWATCH}, colour,
              1);
    page_text(self->cairo, self->x + SWATCH + 2, baseline(self), type, label);
    self->x += width + 6;
    return true;
}

static void list_clusters(const figure_drawing *drawing, figure_legend *keys) {
    const figure_content *content = drawing->content;
    figure_legend_begin(keys, "cluster (size)", 0, content->cluster_names ? FIGURE_MOST_LINES : 1);
    bool room = true;
    const ms_view_layout *layout = &drawing->layout;
    int32_t left = layout->clusters;
    for (int32_t cluster = 0; room && left > 0; cluster++) {
        int32_t size = 0;
        for (int32_t i = 0; i < layout->nodes; i++)
            size += content->source.labels[layout->order[i]] == cluster;
        if (size == 0)
            continue;
        char label[FIGURE_LABEL_SIZE + 40];
        snprintf(label, sizeof label, "%s (%s)",
                 figure_cluster_label(content->cluster_names, cluster).text,
                 ms_view_count(size).text);
        room = figure_legend_add(keys, page_colour(&drawing->clusters, cluster), label, left--);
    }
}

static void list_reference(const figure_drawing *drawing, figure_legend *keys) {
    const ms_names *classes = drawing->content->classes;
    figure_legend_begin(keys, drawing->content->strip_count ? "reference" : "top strip", 0,
                        FIGURE_MOST_LINES);
    for (int32_t label = 0, count = ms_names_count(classes); label < count; label++)
        if (!figure_legend_add(keys, page_colour(&drawing->classes, label),
                               ms_names_get(classes, label), count - label))
            break;
}

static void list_classes(const ms_view_strip *strip, figure_legend *keys) {
    int32_t left = strip->of->present;
    for (int i = 0; i < strip->coloured; i++) {
        int32_t code = strip->in_order[i];
        if (!figure_legend_add(keys, ms_view_colour(strip->colours[code], MS_VIEW_ON_LIGHT),
                               ms_names_get(strip->of->classes, code), left--))
            return;
    }
    if (left > 0)
        figure_legend_add(keys, ms_view_colour(MS_VIEW_GREY, MS_VIEW_ON_LIGHT),
                          ms_view_counted(left, "other").text, 1);
}

static void show_range(const figure_drawing *drawing, const ms_view_strip *strip,
                       figure_legend *keys) {
    bool of_means = strip->span.bins < strip->span.count || drawing->layout.of_clusters;
    char high[64];
    if (ms_view_range_is_empty(strip->range))
        return;
    snprintf(high, sizeof high, "%s%s", ms_view_brief(strip->range.high, 6).text,
             of_means ? " (means)" : "");
    figure_range(keys->cairo, keys->x, baseline(keys), ms_view_brief(strip->range.low, 6).text,
                 high);
}

double figure_legends(const figure_drawing *drawing, page_box box) {
    figure_legend keys = {drawing->cairo, .box = {box.x, box.y, box.width, 0}};
    list_clusters(drawing, &keys);
    if (drawing->content->reference)
        list_reference(drawing, &keys);
    for (int i = 0; i < drawing->content->strip_count; i++) {
        const ms_view_strip *strip = &drawing->strips[i];
        figure_legend_begin(&keys, strip->of->title, box.x - 11, FIGURE_MOST_LINES);
        if (strip->cells)
            list_classes(strip, &keys);
        else
            show_range(drawing, strip, &keys);
    }
    return keys.box.height;
}
