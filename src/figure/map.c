#include "figure/map.h"

#include <math.h>

/* In points. */
static const double THINNEST_LINK = 0.35, THICKEST_LINK = 1.5, THICKEST_LINK_OF_DISCS = 7;
static const double RIM = 0.4, LEAST_RIMMED = 1.5;
static const double LINK_OPACITY = 0.35, PLATE_OPACITY = 0.8;

typedef struct map_drawing {
    figure_canvas *canvas;
    const figure_map_view *view;
    figure_box box;
    double side; /* the shorter */
} map_drawing;

static double x_of(const map_drawing *self, ms_map_point at) {
    return self->box.x + at.x * self->box.width;
}

static double y_of(const map_drawing *self, ms_map_point at) {
    return self->box.y + at.y * self->box.height;
}

/* Those of one node, or with -1 all. */
static void draw_links(const map_drawing *self, int32_t node, figure_tone tone, double opacity) {
    const ms_map_sight *sight = self->view->sight;
    cairo_t *cairo = self->canvas->cairo;
    double thickest = sight->disc_count > 0 ? THICKEST_LINK_OF_DISCS : THICKEST_LINK;
    figure_ink(self->canvas, figure_shade(self->canvas, tone), opacity);
    for (const ms_map_link *link = sight->links; link < sight->links + sight->link_count; link++) {
        if (node >= 0 && link->ends[0] != node && link->ends[1] != node)
            continue;
        cairo_set_line_width(cairo, THINNEST_LINK + (thickest - THINNEST_LINK) * link->weight);
        cairo_move_to(cairo, x_of(self, link->from), y_of(self, link->from));
        cairo_line_to(cairo, x_of(self, link->to), y_of(self, link->to));
        cairo_stroke(cairo);
    }
}

/* A rim of the ground's colour parts large ones that overlap. */
static void draw_dot(const map_drawing *self, const ms_map_dot *dot, double radius) {
    double x = x_of(self, dot->at), y = y_of(self, dot->at);
    if (radius >= LEAST_RIMMED)
        figure_dot(self->canvas, x, y, radius + RIM, figure_shade(self->canvas, FIGURE_GROUND));
    figure_dot(self->canvas, x, y, radius,
               ms_map_colour(self->view->map, dot->shade, figure_ground(self->canvas), false));
}

static void draw_image(const map_drawing *self) {
    cairo_t *cairo = self->canvas->cairo;
    int width = (int)fmax(1, round(self->box.width / self->view->pixel));
    int height = (int)fmax(1, round(self->box.height / self->view->pixel));
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    uint32_t *pixels = (void *)cairo_image_surface_get_data(image);
    if (pixels)
        ms_map_paint(self->view->map, self->view->sight, figure_ground(self->canvas),
                     (ms_map_image){pixels, width, height});
    cairo_surface_mark_dirty(image);
    cairo_save(cairo);
    cairo_translate(cairo, self->box.x, self->box.y);
    cairo_scale(cairo, self->box.width / width, self->box.height / height);
    /* An image that could not be made passes its failure on. */
    cairo_set_source_surface(cairo, image, 0, 0);
    cairo_paint(cairo);
    cairo_restore(cairo);
    cairo_surface_destroy(image);
}

/* With round ends, under a label that lies on dots. */
static void draw_plate(figure_canvas *canvas, double x, double y, ms_map_box label) {
    double radius = 0.55 * label.height, inset = fmin(radius / 2, label.width / 2);
    cairo_arc(canvas->cairo, x + inset, y, radius, M_PI / 2, 3 * M_PI / 2);
    cairo_arc(canvas->cairo, x + label.width - inset, y, radius, -M_PI / 2, M_PI / 2);
    figure_ink(canvas, figure_shade(canvas, FIGURE_GROUND), PLATE_OPACITY);
    cairo_fill(canvas->cairo);
}

static void draw_labels(const map_drawing *self) {
    const ms_map_sight *sight = self->view->sight;
    ms_map_lettering lettering = {sight, self->box.width, .height = self->box.height};
    for (const ms_map_label *at = sight->labels; at < sight->labels + sight->label_count; at++) {
        bool of_cluster = at->cluster >= 0;
        figure_type type = {of_cluster ? FIGURE_LABEL_TYPE : FIGURE_TICK_TYPE,
                            .room = self->box.width / 2, .bold = of_cluster};
        ms_map_box box = {.width = figure_text_width(type, at->name.text),
                          .height = 1.2 * type.size};
        ms_map_room room = ms_map_letter(&lettering, at, &box);
        if (room == MS_MAP_NO_ROOM)
            continue;
        double x = self->box.x + box.x, y = self->box.y + box.y + box.height / 2;
        if (room == MS_MAP_ON_MARK)
            draw_plate(self->canvas, x, y, box);
        type.haloed = room != MS_MAP_ON_MARK;
        figure_text(self->canvas, x, y, type, at->name.text);
    }
}

/* The caller restores cairo. */
static map_drawing begin(figure_canvas *canvas, const figure_map_view *view, figure_box box) {
    cairo_save(canvas->cairo);
    cairo_rectangle(canvas->cairo, box.x, box.y, box.width, box.height);
    cairo_clip(canvas->cairo);
    return (map_drawing){canvas, view, box, fmin(box.width, box.height)};
}

static void draw_marks(const map_drawing *self) {
    const ms_map_sight *sight = self->view->sight;
    if (self->view->labelled)
        draw_links(self, -1, FIGURE_GREY, LINK_OPACITY);
    for (int32_t i = 0; sight->dots && i < sight->visible; i++)
        draw_dot(self, &sight->dots[i], sight->dot_radius * self->side);
    if (!sight->dots)
        draw_image(self);
    for (int i = 0; i < sight->disc_count; i++)
        draw_dot(self, &sight->discs[i].dot, sight->discs[i].radius * self->side);
}

void figure_map(figure_canvas *canvas, const figure_map_view *view, figure_box box) {
    map_drawing self = begin(canvas, view, box);
    if (!canvas->measuring)
        draw_marks(&self);
    if (view->labelled)
        draw_labels(&self);
    cairo_restore(canvas->cairo);
}

void figure_map_cursor(figure_canvas *canvas, const figure_map_view *view, int32_t node,
                       figure_box box) {
    const double gap = 1.3, thickness = 1;
    const ms_map_disc *own = ms_map_disc_of(view->map, view->sight, node);
    ms_map_point at = ms_map_find(view->map, view->sight, node);
    if (!ms_map_is_in_frame(at))
        return;
    map_drawing self = begin(canvas, view, box);
    double radius = (own ? own->radius : view->sight->dot_radius) * self.side + gap;
    if (!own)
        draw_links(&self, node, FIGURE_INK, 2 * LINK_OPACITY);
    /* A ring in ink, on a wider one of the ground's colour. */
    for (int pass = 0; pass < 2; pass++) {
        cairo_arc(canvas->cairo, x_of(&self, at), y_of(&self, at), radius, 0, 2 * M_PI);
        figure_stroke(canvas, figure_shade(canvas, pass ? FIGURE_INK : FIGURE_GROUND),
                      pass ? thickness : 2 * thickness, false);
    }
    cairo_restore(canvas->cairo);
}
