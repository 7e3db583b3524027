/* The kinds of figure. */
#include <string.h>

#include "figure/page.h"

static const struct {
    const char *view; /* the word of that setting which asks for it, or NULL */
    figure_maker *make;
} kinds[FIGURE_KINDS] = {
    [FIGURE_PARTITION] = {NULL, figure_make_partition},
    [FIGURE_MARKERS] = {"markers", figure_make_markers},
    [FIGURE_MAP] = {"map", figure_make_map},
    [FIGURE_CONSENSUS] = {NULL, figure_make_partition},
    [FIGURE_SWEEP] = {NULL, figure_make_sweep},
    [FIGURE_SIGNIFICANCE] = {NULL, figure_make_significance},
    [FIGURE_COMPARISON] = {"comparison", figure_make_comparison},
    [FIGURE_LAYERS] = {NULL, figure_make_layers},
    [FIGURE_RASTER] = {"layers", figure_make_layers},
    [FIGURE_FLOWS] = {"flows", figure_make_layers},
    [FIGURE_ALLEGIANCE] = {"allegiance", figure_make_layers},
    [FIGURE_AGREEMENT] = {"agreement", figure_make_layers},
};

void figure_choose(figure_content *content, const char *view) {
    for (figure_kind kind = 0; kind < FIGURE_KINDS; kind++)
        if (kinds[kind].view && strcmp(kinds[kind].view, view) == 0) {
            content->kind = kind;
            return;
        }
    for (int matrix = 0; ms_view_matrix_name(matrix); matrix++)
        if (strcmp(ms_view_matrix_name(matrix), view) == 0) {
            content->kind = content->consensus ? FIGURE_CONSENSUS : FIGURE_PARTITION;
            content->look.matrix = (ms_view_matrix)matrix;
        }
}

ms_status figure_make(figure_job *job) {
    return kinds[job->content.kind].make(job);
}
