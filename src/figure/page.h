/* What a kind of figure is written with. To add one, write a figure_maker that prepares its data
 * and ends in figure_publish, and give it a figure_kind and a row in kinds.c. */
#ifndef FIGURE_PAGE_H
#define FIGURE_PAGE_H

#include "figure/figure.h"
#include "figure/parts.h"

typedef struct figure_label {
    char text[320];
} figure_label;

figure_label figure_format(const char *format, ...) MS_PRINTF(1, 2);

/* A line of the legend: swatches with their names, or a ramp with its ends. */
enum { FIGURE_MOST_KEYS = 30, FIGURE_MOST_LEGENDS = MS_VIEW_MAX_STRIPS + 2 };

typedef struct figure_legend {
    figure_label heading;
    int32_t count, total; /* that it has, and that there are */
    uint8_t colours[FIGURE_MOST_KEYS];
    figure_label names[FIGURE_MOST_KEYS];
    ms_view_range range; /* if it has no keys */
} figure_legend;

/* One figure in the making. */
typedef struct figure_job {
    figure_content content;
    ms_figure_options options;
    unsigned panels; /* those to draw */
    const char *path;
    figure_note *note;
    ms_pool pool;
    ms_context *context;

    /* What a maker adds, besides its page. */
    ms_view_colouring clusters;  /* see figure_prepare_clusters */
    ms_description *description; /* see figure_describe */
    figure_legend legends[FIGURE_MOST_LEGENDS];
    int legend_count;
    char notes[1536];
} figure_job;

typedef ms_status figure_maker(figure_job *job);

/* From kinds.c: runs the maker of the content's kind. */
figure_maker figure_make;
figure_maker figure_make_partition, figure_make_markers, figure_make_map, figure_make_sweep,
    figure_make_significance, figure_make_comparison, figure_make_layers;

/* From page.c. */

typedef struct figure_page {
    figure_label facts; /* after the title */
    double width;       /* in points, unless the options have one */
    double least_width; /* at which it can be drawn. On narrower paper all of it is reduced */
    /* Draws all but the heading, the legend and the notes within the box, and returns the height
     * that it took. A box of no height leaves that to it. It may return more than it was given, and
     * is then reduced. It is called several times. */
    double (*draw)(figure_canvas *canvas, const void *data, figure_box box);
    const void *data;
} figure_page;

/* The widths of two columns of a journal, of one and a half, and of one. */
#define FIGURE_WIDE (180 * MS_POINTS_PER_MM)
#define FIGURE_MEDIUM (130 * MS_POINTS_PER_MM)
#define FIGURE_NARROW (89 * MS_POINTS_PER_MM)

/* Lays the page out at the size that the options ask for, and writes it. */
ms_status figure_publish(figure_job *job, const figure_page *page);

/* From export.c. */

/* Sets the job's panels: the `usual` ones as the options change them, within those `possible`. */
void figure_choose_panels(figure_job *job, unsigned usual, unsigned possible);
/* Adds a sentence to the notes at the foot of the figure. */
void figure_remark(figure_job *job, const char *format, ...) MS_PRINTF(2, 3);
/* Tells the user, outside the figure. */
void figure_warn(figure_job *job, const char *format, ...) MS_PRINTF(2, 3);

/* From clusters.c. */

/* Gives the job its clusters with their colours, and if none has a name, suggests some. */
ms_status figure_prepare_clusters(figure_job *job);
/* Sets the job's description. */
ms_status figure_describe(figure_job *job, bool with_markers);
/* Its number, and its name if it has one. */
figure_label figure_cluster_label(const figure_job *job, int32_t cluster);
/* That of its annotation, or the name of its file. */
const char *figure_reference_title(const ms_workspace *workspace);
/* Q = 0.5, and what it was taken with. */
figure_label figure_score_label(const ms_objective *objective, double score);
/* "modularity Q", or "quality". */
const char *figure_score_name(const ms_objective *objective);

/* From legend.c. */

figure_legend *figure_add_legend(figure_job *job, const char *heading, int32_t total);
/* Does nothing once it is full. */
void figure_add_key(figure_legend *legend, int32_t colour, const char *name);
/* Of the job's clusters. */
void figure_list_clusters(figure_job *job);
/* From the top of the box. Returns the height that they take. */
double figure_draw_legends(figure_canvas *canvas, const figure_job *job, figure_box box);

/* From tags.c: names beside rows, which move apart where the rows are thin. */

typedef struct figure_tag {
    figure_label label;
    /* The middle and the thickness of what it names, as shares of the height. The thinnest go
     * first, if there is no room for all. */
    double at, share;
} figure_tag;

enum { FIGURE_MOST_TAGS = 120 };

/* The width that they take, up to `most`. */
double figure_tags_width(const figure_tag *tags, int32_t count, double most);
/* In the box, next to its left side if `after` and else to its right. They are given from the top
 * down. Returns how many it had room for. */
int32_t figure_tags(figure_canvas *canvas, const figure_tag *tags, int32_t count, bool after,
                    figure_box box);

/* A name for every row, however small, if that can be read. */
enum { FIGURE_MOST_NAMES = 160 };
bool figure_names_fit(int32_t count, double height);
double figure_names_width(const char *const *names, int32_t count, double height, double most);
/* Up to the box's right side, or if `upright` down from its top, across its width. */
void figure_names(figure_canvas *canvas, const char *const *names, int32_t count, bool upright,
                  figure_box box);

/* From scale.c. */

#define FIGURE_SCALE_HEIGHT 32.0

/* For cells that are not weights, which span the `usual` range unless the options have limits. */
ms_status figure_fit_scale(figure_job *job, ms_view_picture *picture, ms_view_range usual);
/* A colour bar and its caption, in the middle of the box's width, from its top. */
void figure_scale(figure_canvas *canvas, const ms_view_scale *scale, const char *quantity,
                  figure_box box);

/* From histogram.c. The chart's x axis is set, and its y axis is set here. */
void figure_histogram(figure_canvas *canvas, figure_chart *chart, const double *values,
                      int32_t count);

/* Widens a range so that nothing lies on its ends, and gives a single value some width. */
ms_view_range figure_padded(ms_view_range range);

#endif
