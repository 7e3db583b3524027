/* What the settings ask of a figure: see modscope-figures(7). The program does the drawing. */
#ifndef MODSCOPE_FIGURE_OPTIONS_H
#define MODSCOPE_FIGURE_OPTIONS_H

#include <modscope/analysis.h>

typedef enum ms_panel {
    MS_PANEL_HEATMAP = 1 << 0,
    MS_PANEL_SILHOUETTES = 1 << 1,
    MS_PANEL_STRIPS = 1 << 2,
    MS_PANEL_HISTORY = 1 << 3,
    MS_PANEL_STABILITY = 1 << 4,
    MS_PANEL_SCORES = 1 << 5,
    MS_PANEL_CLUSTERS = 1 << 6,
    MS_PANEL_CRITERION = 1 << 7,
    MS_PANEL_REFERENCE = 1 << 8,
    MS_PANEL_RASTER = 1 << 9,
    MS_PANEL_FLOWS = 1 << 10,
    /* The rest are text, which stays when the plots are listed. */
    MS_PANEL_NAMES = 1 << 11,
    MS_PANEL_HEADING = 1 << 12,
    MS_PANEL_LEGEND = 1 << 13,
    MS_PANEL_NOTES = 1 << 14,
    MS_TEXT_PANELS = MS_PANEL_NAMES | MS_PANEL_HEADING | MS_PANEL_LEGEND | MS_PANEL_NOTES
} ms_panel;

/* Of the panel 1 << index; NULL past the last. */
MS_API const char *ms_panel_name(int index);

/* Whether it says only how a figure, or the screen, looks. */
MS_API bool ms_setting_is_of_figure(const ms_setting *setting);

#define MS_POINTS_PER_INCH 72.0
#define MS_POINTS_PER_MM (MS_POINTS_PER_INCH / 25.4)

typedef struct ms_figure_options {
    const char *title;    /* the settings' own, or NULL */
    double width, height; /* in points; 0 leaves one to the figure */
    double dpi;
    unsigned listed, added, removed; /* sets of panels */
} ms_figure_options;

/* The part of ms_settings_check that is about figures. */
MS_API ms_status ms_settings_check_figure(const ms_settings *settings, ms_context *context);
/* MS_ERROR_ARGUMENT if one of them is wrong. */
MS_API ms_status ms_settings_figure(const ms_settings *settings, ms_figure_options *options,
                                    ms_context *context);
/* Gives the look the settings' `colour-scale` and `limits`, and their `spacing` unless it has one.
 * It fails likewise. */
MS_API ms_status ms_settings_look(const ms_settings *settings, ms_view_look *look,
                                  ms_context *context);
/* MS_ERROR_ARGUMENT if a PNG of so many points would have too many pixels. */
MS_API ms_status ms_figure_check_pixels(double width, double height, double dpi,
                                        ms_context *context);

typedef struct ms_account {
    char text[640];
} ms_account;

/* Sentences on how the graph differs from the input's numbers: how it was built from features, and
 * every transform. Empty if it does not. */
MS_API ms_account ms_workspace_account(const ms_workspace *workspace);
/* Sentences on what a result owes to the user's hand, such as pins. Empty if nothing. */
MS_API ms_account ms_result_edits(const ms_result *result);
/* What the file of the first or the second partition of `compare` calls its labels. */
MS_API const ms_names *ms_result_words(const ms_result *result, int32_t partition);

#endif
