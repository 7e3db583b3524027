/* The keys that find a node, a class or a feature, and that show an annotation. */
#include <stdio.h>
#include <string.h>

#include <modscope/features.h>

#include "tui/actions.h"
#include "tui/camera.h"
#include "tui/layers.h"
#include "tui/panels/map.h"
#include "tui/panels/panel.h"

/* A million names take too long to search at every letter. */
enum { MOST_SEARCHED_UNASKED = 100000 };

/* A search tries each in turn. */
typedef enum likeness { SAME, SAME_BUT_FOR_CASE, BEGINS, HOLDS, LIKENESSES } likeness;

static bool matches(const char *name, const char *text, likeness how) {
    switch (how) {
    case SAME:
        return strcmp(name, text) == 0;
    case SAME_BUT_FOR_CASE:
        return strcasecmp(name, text) == 0;
    case BEGINS:
        return strncasecmp(name, text, strlen(text)) == 0;
    default:
        return strcasestr(name, text) != NULL;
    }
}

typedef enum word_kind { NODE, CLUSTER, TITLE, CLASS, FEATURE } word_kind;

/* Words to search. */
typedef struct word_list {
    word_kind kind;
    int32_t count;
    const ms_annotation *of; /* the classes */
} word_list;

/* In the order in which they are searched. False past the last. */
static bool list_at(const ms_snapshot *now, int index, word_list *listed) {
    const ms_features *features = ms_dataset_features(now->workspace->dataset);
    int32_t annotations = ms_annotations_count(now->workspace->annotations);
    const ms_annotation *of =
        index < CLASS ? NULL : ms_annotations_get(now->workspace->annotations, index - CLASS);
    if (index == NODE)
        *listed = (word_list){NODE, now->workspace->nodes, NULL};
    else if (index == CLUSTER)
        *listed = (word_list){CLUSTER, now->cluster_names ? now->shown->clusters : 0, NULL};
    else if (index == TITLE)
        *listed = (word_list){TITLE, annotations, NULL};
    else if (of)
        *listed = (word_list){CLASS, of->codes ? ms_names_count(of->classes) : 0, of};
    else
        *listed = (word_list){FEATURE, features ? ms_features_count(features) : 0, NULL};
    return index <= CLASS + annotations;
}

static const char *word_at(const ms_snapshot *now, const word_list *listed, int32_t index) {
    switch (listed->kind) {
    case NODE:
        return layers_node_name(now->workspace, index);
    case CLUSTER:
        return now->cluster_names[index] ? now->cluster_names[index] : "";
    case TITLE:
        return ms_annotations_get(now->workspace->annotations, index)->title;
    case CLASS:
        return ms_names_get(listed->of->classes, index);
    default:
        return ms_features_name(ms_dataset_features(now->workspace->dataset), index);
    }
}

static bool is_offered(const offers *found, const char *word) {
    for (int i = 0; i < found->count; i++)
        if (strcmp(found->words[i], word) == 0)
            return true;
    return false;
}

/* `kinds` has 1 << kind for each that is wanted. */
static void offer(const ms_snapshot *now, unsigned kinds, const char *text, likeness how,
                  int32_t most, offers *found) {
    word_list listed;
    for (int index = 0; list_at(now, index, &listed); index++) {
        int32_t end = kinds >> listed.kind & 1 ? MS_MIN(listed.count, most) : 0;
        for (int32_t i = 0; i < end && found->count < MOST_OFFERS; i++) {
            const char *word = word_at(now, &listed, i);
            if (matches(word, text, how) && !is_offered(found, word))
                offers_add(found, word);
        }
    }
}

static void complete(const ui *self, unsigned kinds, const char *text, bool asked, offers *found) {
    int32_t most = asked ? INT32_MAX : MOST_SEARCHED_UNASKED;
    offer(self->now, kinds, text, BEGINS, most, found);
    if (found->count == 0)
        offer(self->now, kinds, text, HOLDS, most, found);
}

void complete_name(const ui *self, const char *text, bool asked, offers *found) {
    if (*text)
        complete(self, ~0U, text, asked, found);
    bool searched_all = asked || self->now->workspace->nodes <= MOST_SEARCHED_UNASKED;
    snprintf(found->hint, sizeof found->hint, "%s",
             *text && searched_all ? "no name has this in it"
                                   : "a node, cluster, class or feature, or part of its name");
}

void complete_attribute(const ui *self, const char *text, bool asked, offers *found) {
    complete(self, 1U << TITLE | 1U << FEATURE, text, asked, found);
    snprintf(found->hint, sizeof found->hint, "%s",
             *text ? "no annotation or feature has this in its name"
                   : "this input has no annotations: :annotations FILE reads some");
}

void complete_annotation(const ui *self, const char *text, bool asked, offers *found) {
    complete(self, 1U << TITLE, text, asked, found);
}

static bool is_a_strip(const ui *self, const char *title) {
    const char *titles[MS_VIEW_MAX_STRIPS];
    const ms_workspace *workspace = self->now->workspace;
    int count = ms_workspace_strips(workspace, workspace->settings, titles);
    while (count > 0 && strcmp(titles[count - 1], title) != 0)
        count--;
    return count > 0;
}

void show_strip(ui *self, const char *title) {
    const char *kept = ui_keep(self, title);
    if (kept && !is_a_strip(self, title))
        ui_order(self, (order){ORDER_ADD_STRIP, .text = kept});
}

ACTION(act_strip) {
    if (!argument) {
        prompt_open(self, (prompt_request){"Show or hide the strip of: ", NULL, complete_attribute,
                                           .accept = act_strip});
        return;
    }
    const char *title = ms_workspace_title(self->now->workspace, argument);
    if (title && !is_a_strip(self, title))
        show_strip(self, title);
    else if (title || !*argument)
        ui_order(self, (order){ORDER_REMOVE_STRIP, .text = title ? ui_keep(self, title) : NULL});
    else
        ui_say(self, WARNING, "No annotation or feature is called '%s': Tab lists them.", argument);
}

static void go_to_node(ui *self, int32_t node) {
    self->camera.node = node;
    self->camera.column = -1;
    self->list.seeking = true;
    if (self->panel != &panel_nodes && self->panel != &panel_clusters &&
        self->panel != &panel_cluster && self->panel != &panel_raster && !map_is_open(self))
        panel_open(self, &panel_overview);
}

/* To its next node after the cursor. False if it has none. */
static bool go_to_class(ui *self, const ms_annotation *of, int32_t code) {
    int32_t size = 0, first = -1, next = -1;
    for (int32_t node = 0; node < of->nodes; node++) {
        if (of->codes[node] != code)
            continue;
        first = size++ ? first : node;
        next = next < 0 && node > self->camera.node ? node : next;
    }
    if (size == 0)
        return false;
    go_to_node(self, next < 0 ? first : next);
    if (!ms_annotation_is_identifier(of) && map_is_open(self))
        act_map_choose_colour(self, 0, of->title);
    else if (!ms_annotation_is_identifier(of))
        show_strip(self, of->title);
    ui_say(self, PLAIN, "%s is the %s of %s.", ms_names_get(of->classes, code), of->title,
           ms_view_counted(size, "node").text);
    return true;
}

static bool go_to_word(ui *self, const word_list *listed, int32_t index) {
    const char *word = word_at(self->now, listed, index);
    if (listed->kind == CLASS)
        return go_to_class(self, listed->of, index);
    if (listed->kind == CLUSTER)
        camera_go_to_cluster(self, index);
    if (listed->kind == NODE || listed->kind == CLUSTER) {
        go_to_node(self, listed->kind == NODE ? index : self->camera.node);
        return true;
    }
    if (map_is_open(self)) {
        act_map_choose_colour(self, 0, word);
        return true;
    }
    show_strip(self, word);
    if (self->heatmap.all.width == 0)
        panel_open(self, &panel_overview);
    if (self->look.matrix == MS_VIEW_MARKERS)
        self->look.matrix = MS_VIEW_WEIGHTS;
    ui_say(self, PLAIN, "%s is beside the heatmap. | hides a strip.", word);
    return true;
}

/* Nodes are searched from the cursor on, so that the same search finds the next. */
static bool search(ui *self, const word_list *listed, const char *text, likeness how) {
    const ms_layers *layers = listed->kind == NODE ? layers_of(self) : NULL;
    int64_t start = listed->kind == NODE ? self->camera.node + 1 : 0;
    int32_t first = layers ? layers->first[self->look.layer] : 0;
    int32_t own = layers ? layers->first[self->look.layer + 1] - first : listed->count;
    /* Those of the layer shown come before the rest. */
    for (int32_t i = 0; i < listed->count; i++) {
        int32_t index = (int32_t)(i < own ? first + (MS_MAX(start - first, 0) + i) % own
                                          : ((int64_t)first + i) % listed->count);
        if (matches(word_at(self->now, listed, index), text, how) &&
            go_to_word(self, listed, index))
            return true;
    }
    return false;
}

/* TITLE=CLASS tells apart the classes that several annotations have, such as 1 and 2. */
static bool search_one_annotation(ui *self, const char *text) {
    char title[PROMPT_SIZE];
    size_t length = strcspn(text, "=");
    snprintf(title, sizeof title, "%.*s", (int)length, text);
    const ms_annotation *of = ms_annotations_find(self->now->workspace->annotations, title);
    if (!text[length] || !of || !of->codes)
        return false;
    word_list listed = {CLASS, ms_names_count(of->classes), of};
    for (likeness how = SAME; how < LIKENESSES; how++)
        if (search(self, &listed, text + length + 1, how))
            return true;
    return false;
}

ACTION(act_find) {
    if (!argument) {
        prompt_open(self, (prompt_request){"Find: ", NULL, complete_name, .accept = act_find});
        return;
    }
    if (!*argument || search_one_annotation(self, argument))
        return;
    word_list listed;
    for (likeness how = SAME; how < LIKENESSES; how++)
        for (int index = 0; list_at(self->now, index, &listed); index++)
            if (search(self, &listed, argument, how))
                return;
    ui_say(self, WARNING, "No name has '%s' in it.", argument);
}
