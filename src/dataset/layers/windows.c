/* Layers from the windows of a time series. Each is a table of features, with a row a node. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "dataset/layers/stack.h"
#include "dataset/layers/times.h"

/* Two time points are always perfectly correlated. */
enum { SHORTEST_WINDOW = 3 };

/* Names lie along the nodes. Where they do not tell, time is the longer axis. */
static ms_status find_axis(ms_reader *reader, bool *down) {
    const ms_content *series = &reader->content;
    *down = reader->options->nodes_are_columns;
    if (!reader->options->guesses_axis)
        return MS_OK;
    bool has_row_names = series->row_names && !ms_names_count_from(series->row_names, 0);
    bool has_titles = series->column_names && !ms_names_count_from(series->column_names, 0);
    if (has_row_names == has_titles && series->rows == series->columns) {
        ms_status status =
            MS_ASK(reader->context, 0,
                   "`windows` needs a time series, and this is square; if it is one, say where its "
                   "nodes are with `nodes=columns` or `nodes=rows`");
        ms_offer_choice(reader->context, "nodes", "columns");
        return ms_offer_value(status, "nodes", "rows", reader->context);
    }
    *down = has_row_names != has_titles ? has_titles : series->rows > series->columns;
    ms_note(reader, "took the %s for the nodes, and the %s for time (`nodes` chooses)",
            *down ? "columns" : "rows", *down ? "rows" : "columns");
    return MS_OK;
}

/* The reader's content as nodes × time, with the nodes' names as those of its rows. */
static ms_status lay_out(ms_reader *reader) {
    ms_content *series = &reader->content;
    if (series->layout == MS_ENTRIES)
        MS_TRY(ms_entries_to_grid(reader));
    bool down = false;
    MS_TRY(find_axis(reader, &down));
    ms_names *nodes = down ? series->column_names : series->row_names;
    ms_names_free(down ? series->row_names : series->column_names);
    series->row_names = nodes;
    series->column_names = NULL;
    MS_TRY(ms_stack_keep_annotations(reader, down));
    return down ? ms_transpose_grid(reader) : MS_OK;
}

/* A time point that is missing for every node, as a scan's frames are when they are censored. */
static bool is_censored(const ms_content *series, int32_t time) {
    for (int32_t i = 0; i < series->rows; i++)
        if (!isnan(series->values[(size_t)i * (size_t)series->columns + (size_t)time]))
            return false;
    return true;
}

/* A node with a gap in the window is absent from it. */
static void copy_node(const double *row, const int32_t *times, int32_t count, double *copy) {
    bool has_gap = false;
    for (int32_t k = 0; k < count; k++)
        has_gap |= isnan(row[times[k]]) != 0;
    for (int32_t k = 0; k < count; k++)
        copy[k] = has_gap ? NAN : row[times[k]];
}

static ms_status add_window(const ms_reader *reader, const int32_t *times, int32_t count,
                            const char *title) {
    const ms_content *series = &reader->content;
    ms_load_options options = *reader->options;
    options.as = MS_AS_FEATURES;
    options.nodes_are_columns = false;
    if (options.guesses_graph)
        options.construction.similarity = MS_SIMILARITY_CORRELATION;
    ms_content window = {.rows = series->rows, .columns = count};
    window.values = ms_allocate((size_t)series->rows * (size_t)count, sizeof *window.values);
    window.row_names = series->row_names ? ms_names_copy(series->row_names) : NULL;
    if (!window.values || (series->row_names && !window.row_names)) {
        ms_content_release(&window);
        return MS_FAIL_MEMORY(reader->context);
    }
    for (size_t i = 0; i < (size_t)series->rows; i++)
        copy_node(series->values + i * (size_t)series->columns, times, count,
                  window.values + i * (size_t)count);
    return ms_stack_add(reader, &options, &window, title);
}

static ms_status add_windows(ms_reader *reader, int32_t length, int32_t step, int32_t *times) {
    const ms_content *series = &reader->content;
    int32_t windows = (series->columns - length) / step + 1;
    int32_t censored = 0;
    for (int32_t time = 0; time < series->columns; time++)
        censored += is_censored(series, time);
    MS_TRY(ms_stack_check_size(reader, windows, 8.0 * series->rows * (series->rows + length)));
    for (int32_t k = 0; k < windows; k++) {
        int32_t start = k * step;
        int32_t count = 0;
        for (int32_t time = start; time < start + length; time++)
            if (!censored || !is_censored(series, time))
                times[count++] = time;
        char title[MS_TIME_SIZE];
        snprintf(title, sizeof title, "%d-%d", start, start + length - 1);
        if (count < SHORTEST_WINDOW)
            return MS_REFUSE(reader->context, 0,
                             "the window %s has only %lld time point%s with numbers; make the "
                             "`windows` longer",
                             title, MS_PLURAL(count));
        MS_TRY(add_window(reader, times, count, title));
    }
    ms_detail(reader, "windows of %d time points, every %d", length, step);
    if (censored)
        ms_note(reader, "left out %lld time point%s without any numbers", MS_PLURAL(censored));
    int32_t left = (series->columns - length) % step;
    if (left)
        ms_note(reader, "left out the last %lld time point%s, too few for another window",
                MS_PLURAL(left));
    return MS_OK;
}

ms_status ms_cut_series(ms_reader *reader) {
    ms_context *context = reader->context;
    ms_reading as = reader->options->as;
    ms_windows windows;
    MS_TRY(ms_parse_windows(reader->options->windows, &windows, context));
    if (as != MS_AS_DETECTED && as != MS_AS_FEATURES)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`windows` needs a time series, or edges with times");
    if (windows.has_unit || windows.length < SHORTEST_WINDOW ||
        windows.length != floor(windows.length) || windows.step != floor(windows.step))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "over a time series, `windows` counts whole time points, %d at least",
                       SHORTEST_WINDOW);
    MS_TRY(lay_out(reader));
    int32_t points = reader->content.columns;
    if (windows.length > points)
        return MS_REFUSE(context, 0,
                         "a window of %.0f is longer than the series, which has %lld time point%s "
                         "of %d nodes; `nodes` says whether those are its rows or its columns",
                         windows.length, MS_PLURAL(points), reader->content.rows);
    int32_t *times = ms_allocate((size_t)windows.length, sizeof *times);
    ms_status status = times ? add_windows(reader, (int32_t)windows.length,
                                           (int32_t)fmin(windows.step, points), times)
                             : MS_FAIL_MEMORY(context);
    free(times);
    return status;
}
