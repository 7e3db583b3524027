#include "tui/panels/heatmap.h"

#include <math.h>
#include <stdio.h>

#include "tui/camera.h"
#include "tui/layers.h"
#include "tui/panels/panel.h"
#include "tui/pictures/pictures.h"

/* The title and a strip above; the legend and a caption below. */
enum { ROWS_ABOVE = 2, ROWS_BELOW = 2, MOST_LEGEND_ROWS = 6 };
enum { LEAST_FOR_NAMES = 48, MOST_NAME = 22, LEAST_BARS = 10, MOST_BARS = 24 };
enum { LEAST_LEGEND = 10, MOST_LEGEND = 24 };

/* Gives up a little size for cells that are all alike. */
static int even_height(int height, int32_t nodes) {
    int32_t snapped = nodes <= height ? height / nodes * nodes : (nodes + 1) / 2;
    return snapped <= height && snapped >= height * 0.8 ? snapped : height;
}

/* How many cells side by side are as long as one is tall. Blocks take it to be 2. */
static double cell_aspect(void) {
    pixel_size cell = graphics_cell();
    return cell.width ? (double)cell.height / cell.width : 2;
}

/* The strips of annotations take up to an eighth of the width, with gaps if they can. */
static int strip_pitch(int count, int width) {
    enum { MOST_PITCH = 4 };
    return count ? MS_MAX(1, MS_MIN(width / 8 / count, MOST_PITCH)) : 0;
}

static int longest_row_name(const ui *self) {
    enum { NUMBERED = 11, NAMED = 18 };
    int of_cluster = self->now->naming ? NAMED : NUMBERED;
    return MS_MAX(self->name_length + 2, self->look.matrix == MS_VIEW_BLOCKS ? of_cluster : 0);
}

heatmap_areas heatmap_arrange(const ui *self, area room) {
    const ms_workspace *of = self->now->workspace;
    if (self->look.matrix == MS_VIEW_MARKERS)
        return (heatmap_areas){.all = room, .heat = {.width = 1, .height = 1}};
    const char *titles[MS_VIEW_MAX_STRIPS];
    int count = ms_workspace_strips(of, of->settings, titles),
        pitch = strip_pitch(count, room.width);
    int gap = count > 0, least_legend = MS_MIN(count + gap, room.height / 4);
    int strips = gap + count * pitch + 1 + (self->other || of->reference);
    int longest = longest_row_name(self);
    int names =
        room.width < LEAST_FOR_NAMES ? 0 : MS_MIN(MS_MIN(longest, MOST_NAME), 3 + room.width / 8);
    int bars = MS_MAX(LEAST_BARS, MS_MIN(room.width / 7, MOST_BARS));
    int height = MS_MIN(room.height - ROWS_ABOVE - ROWS_BELOW - least_legend,
                        (int)((room.width - names - strips - bars) / cell_aspect()));
    height = even_height(height, layers_of(self) ? layers_of(self)->nodes : of->nodes);
    int width = (int)lround(height * cell_aspect());
    int spare = room.width - names - strips - width - bars;
    int more_names = names ? MS_MIN(spare / 2, MS_MIN(longest, MOST_NAME) - names) : 0;
    names += more_names;
    bars = MS_MIN(bars + spare - more_names, MS_MAX(MOST_BARS, bars));
    int top = room.y + ROWS_ABOVE, left = room.x + names + strips;
    area all = {room.x, room.y, names + strips + width + bars, height + ROWS_ABOVE + ROWS_BELOW};
    int legend_rows = MS_MIN(room.height - all.height, count * MOST_LEGEND_ROWS);
    area legend = {all.x, all.y + all.height, all.width, legend_rows};
    all.height += legend_rows;
    return (heatmap_areas){.all = all,
                           .legend = legend,
                           .names = {room.x, top, names, height},
                           .strips = {room.x + names + gap, top, count * pitch, height},
                           .strip_width = MS_MAX(1, pitch - 1),
                           .heat = {left, top, width, height},
                           .bars = {left + width, top, bars, height}};
}

static void draw_title(const ui *self, const product *painted, area room) {
    static const char *const matrices[] = {"adjacency",     "residual",
                                           "cluster means", "memberships",
                                           "co-assignment", [MS_VIEW_ALLEGIANCE] = "allegiance"};
    const scene *drawn = painted->data;
    const request *asked = &painted->request;
    bool unsorted = drawn->layout.in_file_order ||
                    (asked->shown->clusters <= 1 && drawn->look.within <= MS_VIEW_BY_SILHOUETTE);
    bool by_key = drawn->layout.in_file_order && drawn->look.within == MS_VIEW_BY_KEY;
    const char *sorting = drawn->layout.of_clusters ? ""
                          : by_key                  ? " by annotation"
                          : unsorted                ? " in file order"
                                                    : " by cluster";
    const ms_layers *layers = ms_graph_layers(asked->workspace->graph);
    const char *matrix = matrices[drawn->look.matrix];
    line title =
        layers && !drawn->layout.of_all_layers
            ? canvas_title(&room, "layer %.40s: %s", layers->each[drawn->layout.layer].name, matrix)
            : canvas_title(&room, "%s%s", matrix, room.width < LEAST_FOR_NAMES ? "" : sorting);
    const measures *measured = asked->measured ? asked->measured->data : NULL;
    bool behind = !measured || asked->measured->request.shown != asked->shown ||
                  self->measures.latest->request.shown != self->now->shown;
    if (self->now->lagging)
        line_say_right(&title, WARNING, " stale ");
    else
        ui_mark_stale(&title, behind && !self->scene.worker.busy ? &self->measures : &self->scene);
    if (!measured)
        return;
    const ms_workspace *of = asked->measured->request.workspace;
    char words[3][64];
    ms_view_number mean = ms_view_fixed(drawn->layout.mean_silhouette, 2);
    const char *figure = isnan(drawn->layout.mean_silhouette) ? "undefined" : mean.text;
    snprintf(words[0], sizeof *words, " silhouette (%s) %s ", of->metric, figure);
    snprintf(words[1], sizeof *words, " silhouette %s ", figure);
    snprintf(words[2], sizeof *words, " %s ", mean.text);
    size_t form = 0;
    while (form + 1 < MS_COUNT(words) && canvas_width(words[form]) > line_room(&title))
        form++;
    line_say_right(&title, STRONG, "%s", words[form]);
}

static void draw_cluster_name(const product *painted, int32_t node, tone shade, line field) {
    int32_t cluster = painted->request.shown->labels[node];
    if (painted->cluster_names && painted->cluster_names[cluster])
        line_say(&field, shade, "%d %s", cluster, painted->cluster_names[cluster]);
    else
        line_say(&field, shade, line_room(&field) > 9 ? "cluster %d" : "%d", cluster);
}

/* The middle one, where a bin has several rows of text. */
static int row_of_bin(const scene *drawn, int32_t bin, int height) {
    return (bin * height / drawn->span.bins + (bin + 1) * height / drawn->span.bins - 1) / 2;
}

/* The cursor's row bears the name of the node under it. */
static void draw_names(const product *painted, int32_t node, int32_t cursor, area place) {
    const scene *drawn = painted->data;
    int32_t count = MS_MIN(drawn->span.bins, MOST_NAMES);
    const char *names[MOST_NAMES] = {0};
    ms_view_name shortened[MOST_NAMES];
    for (int32_t bin = 0; bin < count; bin++)
        names[bin] = layers_node_name(painted->request.workspace,
                                      bin == cursor ? node : drawn->bands[bin].representative);
    fit_names(names, count, place.width - 1, shortened);
    for (int32_t bin = 0; bin < count; bin++) {
        line field = {place.x, place.y + row_of_bin(drawn, bin, place.height),
                      place.x + place.width, GROUND_NONE};
        tone shade = bin == cursor ? STRONG : PLAIN;
        if (bin == cursor)
            line_ground(&field, GROUND_SELECTED);
        line_say(&field, WARNING, drawn->rows[bin].pinned ? "•" : " ");
        if (drawn->layout.of_clusters)
            draw_cluster_name(painted, bin == cursor ? node : drawn->bands[bin].representative,
                              shade, field);
        else
            line_say(&field, shade, "%s", shortened[bin].text);
    }
}

static void draw_rows(const ui *self, const product *painted) {
    const scene *drawn = painted->data;
    const ms_clustering *shown = painted->request.shown;
    heatmap_areas place = self->heatmap;
    int32_t node = self->camera.node;
    int32_t cursor = node < 0 ? -1 : ms_view_span_bin(drawn->span, drawn->layout.item[node]);
    int height = place.heat.height;
    draw_names(painted, node, cursor, place.names);
    strip side = {.glyphs = L"▌┊"};
    for (int y = 0; y < height; y++) {
        int32_t bin = ms_view_span_at(drawn->span, y, height);
        line name = line_take(&place.names), bar = line_take(&place.bars);
        scene_row row = drawn->rows[bin];
        int32_t colour = row.cluster < 0 ? -1 : shown->colours[row.cluster];
        if (drawn->classes.labels && place.heat.x - 2 >= name.end)
            canvas_glyph(place.heat.x - 2, name.y, theme_cluster(row.class_colour),
                         theme_texture(row.class_colour, L'▌'));
        strip_draw(&side, shown, row.cluster, place.heat.x - 1, name.y);
        if (bin == cursor && place.names.width == 0)
            canvas_glyph(place.heat.x - 1, name.y, theme_pen(STRONG), L'›');
        bars_draw(drawn, bin, colour, y == row_of_bin(drawn, bin, height), bar);
    }
}

/* It starts under the heatmap if that leaves room for the colours, and else further left. */
static void draw_legend(const product *painted, int heat_x, line row) {
    const ms_view_scale *scale = &((const scene *)painted->data)->picture.scale;
    ms_view_range ends = scale->ends;
    char before[64], after[64];
    snprintf(before, sizeof before, "%s%s ", scale->of_means ? "mean " : "",
             ms_view_scale_label(scale, ends.low).text);
    snprintf(after, sizeof after, " %s %s", ms_view_scale_label(scale, ends.high).text,
             ms_view_spacing_name((int)scale->spacing));
    int words = canvas_width(before) + canvas_width(after);
    row.x = MS_MAX(row.x, MS_MIN(heat_x, row.end - words - LEAST_LEGEND));
    if (ms_view_scale_is_uniform(scale)) {
        line_say(&row, FAINT, scale->of_means ? "mean " : "");
        legend_draw_swatch(&row, (heat){1, scale->ramp});
        line_say(&row, FAINT, " %s", ms_view_scale_label(scale, 1).text);
        return;
    }
    int cells = MS_MAX(3, MS_MIN(line_room(&row) - words, MOST_LEGEND));
    line_say(&row, FAINT, "%s", before);
    area bar = {row.x, row.y, MS_MIN(cells, line_room(&row)), 1};
    for (int i = 0; i < cells; i++)
        legend_draw_swatch(
            &row, (heat){ends.low + (ends.high - ends.low) * (i + 0.5) / cells, scale->ramp});
    picture_colour_bar(painted, bar);
    line_say(&row, FAINT, "%s", after);
}

static void describe_item(const product *painted, int32_t node, int most, line *row) {
    const scene *drawn = painted->data;
    line field = line_field(row, most);
    if (drawn->layout.of_clusters)
        line_say(&field, PLAIN, "cluster %d", painted->request.shown->labels[node]);
    else
        line_say(&field, PLAIN, "%s",
                 fit_node_name(painted->request.workspace, node, line_room(&field)).text);
    row->x = field.x;
}

/* The cell under the cursor, if it is a single pair that the user has moved to. */
static bool describe_cell(const ui *self, const product *painted, line row) {
    const scene *drawn = painted->data;
    const ms_view_picture *picture = &drawn->picture;
    camera at = self->camera;
    if (at.node < 0 || at.column < 0 || drawn->look.matrix == MS_VIEW_MEMBERSHIPS)
        return false;
    int32_t down = ms_view_span_bin(picture->rows, drawn->layout.item[at.node]);
    int32_t across = ms_view_span_bin(picture->columns, drawn->layout.item[at.column]);
    if (down < 0 || across < 0)
        return false;
    describe_item(painted, at.node, line_room(&row) / 2 - 7, &row);
    line_say(&row, FAINT, " × ");
    describe_item(painted, at.column, line_room(&row) - 14, &row);
    line_say(&row, FAINT, picture->scale.of_means ? "  mean " : "  ");
    line_say(&row, STRONG, "%s",
             ms_view_brief(picture->cells[down * picture->columns.bins + across], 9).text);
    return true;
}

/* From the camera and not the scene, so that a zoom is answered at once. */
static void describe_window(const ui *self, const scene *drawn, line row) {
    int32_t items = drawn->layout.items;
    window shown = camera_window(self, items);
    const char *noun = drawn->layout.of_clusters ? "cluster" : "node";
    if (shown.rows == items)
        line_say(&row, FAINT, "all %s", ms_view_counted(items, noun).text);
    else
        line_say(&row, FAINT, "rows %s–%s of %s", ms_view_count(shown.top + 1).text,
                 ms_view_count(shown.top + shown.rows).text, ms_view_count(items).text);
    if (shown.rows > shown.height)
        line_say(&row, FAINT, ", %s a row", ms_view_rough((double)shown.rows / shown.height).text);
    if (drawn->look.within == MS_VIEW_BY_KEY)
        line_say(&row, FAINT, ", by %s", drawn->look.key);
    else if (drawn->look.within != MS_VIEW_BY_STRUCTURE && !self->look.file_order)
        line_say(&row, FAINT, ", by %s", ms_view_within_name((int)drawn->look.within));
}

static ACTION(point) {
    camera_point(self, self->pointer_x, self->pointer_y);
    self->list.seeking = true;
}

void heatmap_draw(ui *self) {
    const product *painted = self->scene.latest;
    heatmap_areas place = self->heatmap;
    if (self->look.matrix == MS_VIEW_MARKERS) {
        markers_draw(self, place.all);
        return;
    }
    if (!painted) {
        canvas_title(&place.all, "adjacency");
        return;
    }
    const scene *drawn = painted->data;
    ui_hotspot(self, (area){place.all.x, place.heat.y, place.all.width, place.heat.height}, point,
               0);
    draw_title(self, painted, place.all);
    draw_rows(self, painted);
    strips_draw(drawn, place.strips);
    picture_strips(painted, place.strips);
    picture_silhouettes(painted, bars_plot(drawn, place.bars));
    strips_draw_legend(drawn, place.legend);
    heat_draw(self, painted, place.heat);
    int below = place.heat.y + place.heat.height, end = place.all.x + place.all.width;
    draw_legend(painted, place.heat.x, (line){place.all.x + 1, below, place.bars.x, GROUND_NONE});
    bars_draw_axis(drawn, place.bars);
    line caption = {place.heat.x, below + 1, end, GROUND_NONE};
    if (!describe_cell(self, painted, caption))
        describe_window(self, drawn, caption);
}
