/* The row of totals that spreadsheets, pandas and R add above or below a table. */
#include <math.h>
#include <stdlib.h>

#include <modscope/support.h>

#include "dataset/reader.h"

bool ms_is_total_title(ms_cell title) {
    /* Every row is asked, and most are told by one letter. */
    return title.length > 2 && strchr("TtGgSsAa", *title.text) &&
           ms_cell_is(title, "total|totals|grand total|sum|all");
}

bool ms_is_near_total(double total, double sum) {
    /* The numbers may have been rounded after they were added. */
    return fabs(total - sum) <= 0.01 * fabs(total);
}

static bool holds_totals(const ms_content *content, size_t row) {
    size_t width = (size_t)content->columns;
    size_t matches = 0;
    for (size_t j = 0; j < width; j++) {
        double sum = 0;
        for (size_t i = 0; i < (size_t)content->rows; i++)
            sum += i == row || isnan(content->values[i * width + j])
                       ? 0
                       : content->values[i * width + j];
        matches += ms_is_near_total(content->values[row * width + j], sum);
    }
    return 2 * matches > width;
}

static ms_status drop_row(ms_reader *reader, bool first) {
    ms_content *content = &reader->content;
    size_t rows = (size_t)--content->rows;
    size_t width = (size_t)content->columns;
    if (content->row_names && first)
        ms_names_drop_first(content->row_names);
    else if (content->row_names)
        content->row_names->count--;
    if (first) {
        memmove(content->values, content->values + width, rows * width * sizeof(double));
        if (content->lines)
            memmove(content->lines, content->lines + 1, rows * sizeof *content->lines);
    }
    int32_t *others = ms_allocate(rows, sizeof *others);
    for (int32_t i = 0; others && i < content->rows; i++)
        others[i] = i + first;
    bool kept = others && ms_builder_keep(content->annotations, others, content->rows);
    free(others);
    return kept ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

ms_status ms_drop_total_row(ms_reader *reader, const bool called_total[2]) {
    ms_content *content = &reader->content;
    for (int last = 1; content->rows > 2 && last >= 0; last--) {
        if (!called_total[last])
            continue;
        if (content->layout == MS_ENTRIES)
            MS_TRY(ms_entries_to_grid(reader));
        if (holds_totals(content, last ? (size_t)content->rows - 1 : 0)) {
            ms_note(reader, "left out the %s row, which sums the others", last ? "last" : "first");
            return drop_row(reader, !last);
        }
    }
    return MS_OK;
}
