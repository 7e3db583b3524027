#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include <modscope/figure_options.h>

#include "analysis/settings.h"
#include "base/context.h"
#include "dataset/number.h"

static const double USUAL_DPI = 300, LEAST_MM = 20, MOST_MM = 2000;

const char *ms_panel_name(int index) {
    static const char *const names[] = {"heatmap",   "silhouettes", "strips",   "history",
                                        "stability", "scores",      "clusters", "criterion",
                                        "reference", "raster",      "flows",    "names",
                                        "heading",   "legend",      "notes"};
    return (size_t)index < MS_COUNT(names) ? names[index] : NULL;
}

bool ms_setting_is_of_figure(const ms_setting *setting) {
    return strcmp(setting->group, "Figure") == 0 && setting->kind != MS_SETTING_OUTPUT;
}

/* 0 if there is none of that name. */
static unsigned panel_named(const char *name, size_t length) {
    for (int i = 0; ms_panel_name(i); i++)
        if (strlen(ms_panel_name(i)) == length && strncmp(ms_panel_name(i), name, length) == 0)
            return 1U << i;
    return 0;
}

static ms_status refuse_panel(const char *name, size_t length, ms_context *context) {
    char names[MS_CHOICES_SIZE] = "";
    for (int i = 0; ms_panel_name(i); i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", i ? ", " : "",
                 ms_panel_name(i));
    return MS_FAIL(context, MS_ERROR_ARGUMENT,
                   "`panels` takes some of %s, each with + to add it or - to leave it out; not "
                   "'%.*s'",
                   names, (int)length, name);
}

static ms_status parse_panels(const char *text, ms_figure_options *options, ms_context *context) {
    static const char separators[] = ", ";
    while (*(text += strspn(text, separators))) {
        unsigned *set = *text == '+'   ? &options->added
                        : *text == '-' ? &options->removed
                                       : &options->listed;
        text += set != &options->listed;
        size_t length = strcspn(text, separators);
        unsigned panel = panel_named(text, length);
        if (!panel)
            return refuse_panel(text, length, context);
        *set |= panel;
        text += length;
    }
    return MS_OK;
}

/* A number and its unit in points, which is 0 if it has none. Returns what follows, or NULL. */
static const char *parse_length(const char *text, double *number, double *unit) {
    enum { LONGEST = 32 };
    static const struct {
        const char *name;
        double points;
    } units[] = {{"mm", MS_POINTS_PER_MM},       {"cm", 10 * MS_POINTS_PER_MM},
                 {"inches", MS_POINTS_PER_INCH}, {"inch", MS_POINTS_PER_INCH},
                 {"in", MS_POINTS_PER_INCH},     {"pt", 1}};
    text += strspn(text, " ");
    size_t length = strspn(text, "0123456789.");
    char padded[LONGEST + MS_PADDING] = "";
    memcpy(padded, text, MS_MIN(length, LONGEST));
    if (length == 0 || length > LONGEST || !ms_parse_real(padded, length, '.', number))
        return NULL;
    text += length + strspn(text + length, " ");
    *unit = 0;
    for (size_t i = 0; i < MS_COUNT(units) && *unit == 0; i++)
        if (strncasecmp(text, units[i].name, strlen(units[i].name)) == 0) {
            *unit = units[i].points;
            text += strlen(units[i].name);
        }
    return text + strspn(text, " ");
}

/* What follows the sign between a width and a height, or NULL if there is none. */
static const char *after_times(const char *text) {
    static const char *const signs[] = {"x", "X", "×"};
    for (size_t i = 0; text && i < MS_COUNT(signs); i++)
        if (strncmp(text, signs[i], strlen(signs[i])) == 0)
            return text + strlen(signs[i]);
    return NULL;
}

static bool is_printable(double points) {
    double millimetres = round(points / MS_POINTS_PER_MM);
    return millimetres >= LEAST_MM && millimetres <= MOST_MM;
}

/* One unit serves both lengths, wherever it stands. */
static ms_status parse_size(const char *text, ms_figure_options *options, ms_context *context) {
    double width = 0, height = 0, across = 0, down = 0;
    const char *rest = parse_length(text, &width, &across), *second = after_times(rest);
    if (second)
        rest = parse_length(second, &height, &down);
    if (!rest || *rest || across + down == 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`size` takes a width, or a width and a height, in mm, cm, in or pt, as "
                       "89mm or 7x5in; not '%s'",
                       text);
    options->width = width * (across > 0 ? across : down);
    options->height = height * (down > 0 ? down : across);
    if (!is_printable(options->width) || (second && !is_printable(options->height)))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`size` takes lengths from %g to %g mm, not '%s'", LEAST_MM, MOST_MM, text);
    return MS_OK;
}

ms_status ms_figure_check_pixels(double width, double height, double dpi, ms_context *context) {
    /* cairo's limit, and 800 MB. */
    const double most_across = 32767, most = 2e8;
    double across = width * dpi / MS_POINTS_PER_INCH, down = height * dpi / MS_POINTS_PER_INCH;
    if (fmax(across, down) <= most_across && across * down <= most)
        return MS_OK;
    return MS_FAIL(context, MS_ERROR_ARGUMENT,
                   "a PNG has at most %.0f million pixels, and %.0f across; lower `dpi` or `size`, "
                   "or write SVG or PDF",
                   most / 1e6, most_across);
}

ms_status ms_settings_figure(const ms_settings *settings, ms_figure_options *options,
                             ms_context *context) {
    *options = (ms_figure_options){.title = settings->title,
                                   .dpi = settings->dpi > 0 ? settings->dpi : USUAL_DPI};
    if (settings->panels)
        MS_TRY(parse_panels(settings->panels, options, context));
    return settings->size ? parse_size(settings->size, options, context) : MS_OK;
}

/* An end that is empty or "auto" is left to the cells. */
static bool parse_limit(const char *text, size_t length, bool *given, double *limit) {
    enum { LONGEST = 64 };
    char padded[LONGEST + MS_PADDING] = "";
    size_t blanks = MS_MIN(strspn(text, " "), length);
    length -= blanks;
    memcpy(padded, text + blanks, MS_MIN(length, LONGEST));
    *given = length > 0 && strcmp(padded, "auto") != 0;
    return !*given ||
           (length < LONGEST && ms_parse_real(padded, length, '.', limit) && isfinite(*limit));
}

static ms_status parse_limits(const char *text, ms_view_limits *limits, ms_context *context) {
    const char *comma = strchr(text, ',');
    *limits = (ms_view_limits){0};
    if (!comma || !parse_limit(text, (size_t)(comma - text), &limits->has_low, &limits->low) ||
        !parse_limit(comma + 1, strlen(comma + 1), &limits->has_high, &limits->high) ||
        (limits->has_low && limits->has_high && limits->low >= limits->high))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`limits` takes a low and a higher number, either of which may be auto, as "
                       "-0.5,0.5 or 0,auto; not '%s'",
                       text);
    return MS_OK;
}

ms_status ms_settings_look(const ms_settings *settings, ms_view_look *look, ms_context *context) {
    look->ramp = settings->ramp;
    if (look->spacing == MS_VIEW_AUTOMATIC)
        look->spacing = settings->spacing;
    return settings->limits ? parse_limits(settings->limits, &look->limits, context) : MS_OK;
}
