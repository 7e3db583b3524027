/* A page has a heading, a body, a legend and notes. Its text keeps its size in points, and the body
 * takes the room that is left. Where that is too little, the whole page is reduced. */
#include "figure/page.h"

#include <math.h>

#include "figure/files.h"

static const double MARGIN = 4, GAP = 5, TITLE_TYPE = 8;
/* Paper that is wider is a slide or a poster, and its text grows with it. */
static const double WIDEST_IN_PRINT = 195 * MS_POINTS_PER_MM;

typedef struct page_layout {
    const figure_job *job;
    const figure_page *page;
    const char *title;
    double zoom;
    double width, body; /* before the zoom; a body of 0 takes what suits it */
    double lowered;     /* by half of what the body leaves */
} page_layout;

static double draw_heading(figure_canvas *canvas, const page_layout *self, figure_box box) {
    const char *facts = self->page->facts.text;
    figure_type title = {TITLE_TYPE, .bold = true}, plain = {FIGURE_LABEL_TYPE, .faint = true};
    double taken = figure_text_width(title, self->title) + 2 * GAP;
    bool share_a_line = taken + figure_text_width(plain, facts) <= box.width;
    title.room = plain.room = box.width;
    double height = figure_paragraph(canvas, box.x, box.y, title, self->title);
    if (share_a_line)
        figure_text(canvas, box.x + taken, box.y + height / 2 + 0.36 * (title.size - plain.size),
                    plain, facts);
    else
        height += figure_paragraph(canvas, box.x, box.y + height, plain, facts);
    return height;
}

/* Returns the height of the page, and stores that of its body. */
static double draw_all(figure_canvas *canvas, const page_layout *self, double *body) {
    const figure_job *job = self->job;
    figure_box box = {MARGIN, MARGIN, self->width - 2 * MARGIN, self->body};
    if (job->panels & MS_PANEL_HEADING)
        box.y += draw_heading(canvas, self, box) + GAP;
    box.y += self->lowered;
    *body = self->page->draw(canvas, self->page->data, box);
    box.y += *body;
    if (job->panels & MS_PANEL_LEGEND && job->legend_count > 0)
        box.y += GAP / 2 + figure_draw_legends(canvas, job,
                                               (figure_box){box.x, box.y + GAP / 2, box.width, 0});
    box.y += self->lowered;
    figure_type notes = {FIGURE_TICK_TYPE, .room = box.width, .faint = true};
    if (job->panels & MS_PANEL_NOTES && *job->notes)
        box.y += GAP / 2 + figure_paragraph(canvas, box.x, box.y + GAP / 2, notes, job->notes);
    return box.y + MARGIN;
}

/* Reduces the page until its body fits in what the rest leaves of the height. */
static void fit_height(figure_canvas *canvas, page_layout *self, double width, double height) {
    enum { MOST_TRIES = 60 };
    const double reduction = 0.93, least_body = 70, rounding = 0.01;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        double taken = 0;
        self->width = width / self->zoom;
        self->body = 0;
        double whole = draw_all(canvas, self, &taken);
        self->body = fmax(height / self->zoom - (whole - taken), fmin(taken, least_body));
        double spare = height / self->zoom - draw_all(canvas, self, &taken);
        if (spare > -rounding) {
            self->lowered = spare / 2;
            return;
        }
        self->zoom *= reduction;
    }
}

/* Settles the layout, and returns the height of the paper. */
static double lay_out(figure_canvas *canvas, page_layout *self, double width) {
    double height = self->job->options.height, body = 0;
    self->zoom = width / fmin(fmax(width, self->page->least_width), WIDEST_IN_PRINT);
    self->width = width / self->zoom;
    if (height == 0)
        return ceil(self->zoom * draw_all(canvas, self, &body));
    /* On a long strip of paper, the text grows no more than the height has room for. */
    self->zoom = fmin(self->zoom, fmax(1, 2 * height / WIDEST_IN_PRINT));
    fit_height(canvas, self, width, height);
    return height;
}

static void draw_paper(figure_canvas *canvas, const void *data) {
    const page_layout *self = data;
    double body = 0;
    cairo_scale(canvas->cairo, self->zoom, self->zoom);
    draw_all(canvas, self, &body);
}

ms_status figure_publish(figure_job *job, const figure_page *page) {
    const figure_content *content = &job->content;
    page_layout layout = {job, page, .title = job->options.title};
    if (!layout.title)
        layout.title = content->workspace ? content->workspace->title : "compare";
    figure_paper paper = {.width = job->options.width > 0 ? job->options.width : page->width,
                          .dpi = job->options.dpi,
                          .title = layout.title,
                          .draw = draw_paper,
                          .data = &layout};
    cairo_surface_t *nothing = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 0, 0);
    figure_canvas trial = {cairo_create(nothing), .labelled = true, .measuring = true};
    paper.height = lay_out(&trial, &layout, paper.width);
    cairo_destroy(trial.cairo);
    cairo_surface_destroy(nothing);
    if (trial.lacks_glyphs)
        figure_warn(job, "the figure has boxes for characters that the fonts lack; install a font "
                         "that has them, such as Noto Sans");
    if (layout.zoom * FIGURE_TICK_TYPE < FIGURE_LEAST_TYPE)
        figure_warn(job,
                    "at this size the figure has text of %.1f points, and journals ask for %.0f; "
                    "give it a larger `size` or fewer `panels`",
                    layout.zoom * FIGURE_TICK_TYPE, FIGURE_LEAST_TYPE);
    ms_output *output = NULL;
    MS_TRY(ms_settings_open_output(content->settings, job->path, &output, job->context));
    return ms_output_close(output, figure_writer_of(job->path)(&paper, output, job->context),
                           job->context);
}
