/* The keys to colours. Each legend has its heading on the left, and its keys in columns. */
#include <math.h>

#include "figure/page.h"

enum { MOST_LINES = 6 };

static const double LINE = 8.5, SWATCH = 5, PAD = 2.5, GAP = 8, RAMP_WIDTH = 50;
static const figure_type TYPE = {.size = FIGURE_TICK_TYPE};

figure_legend *figure_add_legend(figure_job *job, const char *heading, int32_t total) {
    figure_legend *legend = &job->legends[job->legend_count++];
    legend->heading = figure_format("%s", heading);
    legend->total = total;
    return legend;
}

void figure_add_key(figure_legend *legend, int32_t colour, const char *name) {
    if (legend->count == FIGURE_MOST_KEYS)
        return;
    legend->colours[legend->count] = (uint8_t)colour;
    legend->names[legend->count++] = figure_format("%s", name);
}

void figure_list_clusters(figure_job *job) {
    figure_legend *legend = figure_add_legend(job, "cluster", job->clusters.clusters);
    for (int32_t cluster = 0; cluster < MS_MIN(legend->total, FIGURE_MOST_KEYS); cluster++)
        figure_add_key(legend, job->clusters.colours[cluster],
                       figure_cluster_label(job, cluster).text);
}

static uint32_t ramp_colour(const figure_canvas *canvas, const void *data, size_t slice) {
    return figure_level(canvas, FIGURE_STRIP_RAMP, (double)slice / (*(const int32_t *)data - 1));
}

static double draw_range(figure_canvas *canvas, ms_view_range range, figure_box box) {
    enum { DIGITS = 6 };
    const int32_t slices = 64;
    double y = box.y + LINE / 2;
    double low =
        figure_text(canvas, box.x, y, TYPE, figure_number(ms_view_brief(range.low, DIGITS)).text);
    figure_box ramp = {box.x + low + PAD, y - SWATCH / 2, RAMP_WIDTH, SWATCH};
    figure_cells(canvas, (figure_grid){1, slices, ramp_colour, &slices}, ramp);
    figure_frame(canvas, ramp, figure_shade(canvas, FIGURE_GREY), FIGURE_THIN);
    figure_text(canvas, ramp.x + ramp.width + PAD, y, TYPE,
                figure_number(ms_view_brief(range.high, DIGITS)).text);
    return LINE;
}

/* The keys of a legend, row by row, and after them how many more there are. */
typedef struct key_table {
    int32_t shown, cells, columns;
    figure_label more;
    double widths[FIGURE_MOST_KEYS + 1]; /* of each cell, with the gap after it */
} key_table;

static double column_width(const key_table *table, int32_t column) {
    double width = 0;
    for (int32_t cell = column; cell < table->cells; cell += table->columns)
        width = fmax(width, table->widths[cell]);
    return width;
}

static double table_width(const key_table *table) {
    double width = -GAP;
    for (int32_t column = 0; column < table->columns; column++)
        width += column_width(table, column);
    return width;
}

/* As many columns as fit, with as many keys as then fit in the lines. */
static key_table arrange_keys(const figure_legend *legend, figure_type type, double width) {
    key_table table = {.shown = legend->count};
    for (int32_t key = 0; key < legend->count; key++)
        table.widths[key] = SWATCH + PAD + figure_text_width(type, legend->names[key].text) + GAP;
    for (;; table.shown--) {
        table.cells = table.shown + (table.shown < legend->total);
        table.more = figure_format("and %s more", ms_view_count(legend->total - table.shown).text);
        table.widths[table.shown] = figure_text_width(type, table.more.text) + GAP;
        table.columns = table.cells;
        while (table.columns > 1 && table_width(&table) > width)
            table.columns--;
        if (table.cells <= table.columns * MOST_LINES)
            return table;
    }
}

static double draw_keys(figure_canvas *canvas, const figure_legend *legend, figure_box box) {
    figure_type type = TYPE;
    type.room = (box.width - GAP) / 2 - SWATCH - PAD;
    key_table table = arrange_keys(legend, type, box.width);
    int32_t lines = (table.cells + table.columns - 1) / table.columns;
    double x = box.x;
    for (int32_t column = 0; column < table.columns; column++) {
        for (int32_t cell = column, line = 0; cell < table.cells; cell += table.columns, line++) {
            double y = box.y + (line + 0.5) * LINE;
            if (cell == table.shown) {
                figure_text(canvas, x, y, type, table.more.text);
                continue;
            }
            figure_fill(canvas, (figure_box){x, y - SWATCH / 2, SWATCH, SWATCH},
                        ms_view_colour(legend->colours[cell], figure_ground(canvas)), 1);
            figure_text(canvas, x + SWATCH + PAD, y, type, legend->names[cell].text);
        }
        x += column_width(&table, column);
    }
    return lines * LINE;
}

double figure_draw_legends(figure_canvas *canvas, const figure_job *job, figure_box box) {
    figure_type heading = {TYPE.size, .room = box.width / 4, .bold = true};
    double indent = 0, height = 0;
    for (int i = 0; i < job->legend_count; i++)
        indent = fmax(indent, figure_text_width(heading, job->legends[i].heading.text) + GAP);
    for (const figure_legend *at = job->legends; at < job->legends + job->legend_count; at++) {
        figure_box keys = {box.x + indent, box.y + height, box.width - indent, 0};
        figure_text(canvas, box.x, keys.y + LINE / 2, heading, at->heading.text);
        height += PAD + (at->count > 0 ? draw_keys(canvas, at, keys)
                                       : draw_range(canvas, at->range, keys));
    }
    return height - PAD;
}
