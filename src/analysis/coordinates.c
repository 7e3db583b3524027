#include "analysis/coordinates.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include <modscope/features.h>

/* Among more features than this, an X and a Y are no coordinates. */
enum { MOST_FEATURES = 16 };

/* Titles that differ only in these words, which begin or end them, as in pos_x and pos_y. */
typedef struct convention {
    const char *words[3]; /* the third may be NULL */
    ms_coordinates_kind kind;
    const char *stem; /* that the title must hold, or NULL */
    const char *noun;
    bool alone; /* the words are the whole titles, and all three are there */
} convention;

static const convention conventions[] = {
    {{"1", "2", "3"}, MS_COORDINATES_EMBEDDING, "umap", .noun = "UMAP"},
    {{"1", "2", "3"}, MS_COORDINATES_EMBEDDING, "tsne", .noun = "t-SNE"},
    {{"1", "2", "3"}, MS_COORDINATES_EMBEDDING, "t-sne", .noun = "t-SNE"},
    {{"1", "2", "3"}, MS_COORDINATES_IMAGE, "spatial", .noun = "spatial"},
    {{"1", "2", "3"}, MS_COORDINATES_EMBEDDING, "phate", .noun = "PHATE"},
    {{"1", "2", "3"}, MS_COORDINATES_EMBEDDING, "draw_graph", .noun = "force layout"},
    {{"longitude", "latitude"}, .kind = MS_COORDINATES_GLOBE},
    {{"lon", "lat"}, .kind = MS_COORDINATES_GLOBE},
    {{"long", "lat"}, .kind = MS_COORDINATES_GLOBE},
    {{"lng", "lat"}, .kind = MS_COORDINATES_GLOBE},
    {{"x", "y"}, MS_COORDINATES_DRAWING, "drawing_", .noun = "drawing"},
    {{"x", "y", "z"}, .kind = MS_COORDINATES_SPACE},
    {{"r", "a", "s"}, MS_COORDINATES_SPACE, .alone = true},
};

/* The workspace's own spelling, if it has such a column and that holds numbers; else NULL. */
static const char *find_numbers(const ms_workspace *workspace, const char *title) {
    const ms_annotation *annotation = ms_annotations_find(workspace->annotations, title);
    return annotation && !annotation->values ? NULL : ms_workspace_title(workspace, title);
}

/* As within max or 11, but not at the capital of posX. */
static bool is_one_word(unsigned char before, unsigned char after) {
    if (isdigit(before) || isdigit(after))
        return isdigit(before) && isdigit(after);
    return isalpha(before) && isalpha(after) && !(islower(before) && isupper(after));
}

/* Where the word begins or ends the title, or NULL. */
static const char *find_word(const char *title, const char *word) {
    size_t length = strlen(word), whole = strlen(title);
    if (whole < length)
        return NULL;
    const char *last = title + whole - length;
    if (strcasecmp(last, word) == 0 &&
        (last == title || !is_one_word((unsigned char)last[-1], (unsigned char)*last)))
        return last;
    bool begins = strncasecmp(title, word, length) == 0 &&
                  !is_one_word((unsigned char)title[length - 1], (unsigned char)title[length]);
    return begins ? title : NULL;
}

/* Fills in the titles of the axes, if this is that of the first. The third may be NULL. */
static bool follows(const ms_workspace *workspace, const convention *rule, const char *title,
                    const char *titles[3]) {
    const char *word = find_word(title, rule->words[0]);
    if (!word || (rule->stem && !strcasestr(title, rule->stem)) ||
        (rule->alone && strcasecmp(title, rule->words[0]) != 0))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        char other[MS_VIEW_TITLE_SIZE];
        snprintf(other, sizeof other, "%.*s%s%s", (int)(word - title), title,
                 rule->words[axis] ? rule->words[axis] : "", word + strlen(rule->words[0]));
        titles[axis] = rule->words[axis] ? find_numbers(workspace, other) : NULL;
    }
    return titles[0] && titles[1] && (titles[2] || !rule->alone);
}

/* The annotations, and then a few features. NULL past the last. */
static const char *title_at(const ms_workspace *workspace, int32_t index) {
    const ms_features *features = ms_dataset_features(workspace->dataset);
    int32_t annotations = ms_annotations_count(workspace->annotations);
    if (index < annotations)
        return ms_annotations_get(workspace->annotations, index)->title;
    return features && ms_features_count(features) <= MOST_FEATURES
               ? ms_features_name(features, index - annotations)
               : NULL;
}

static bool is_pair(const ms_coordinates *pair, const char *x, const char *y) {
    return pair->titles[0] == x && pair->titles[1] == y;
}

/* Two features that are there already take the kind. */
static int add(ms_coordinates *found, int count, const convention *rule, const char *x,
               const char *y) {
    int at = 0;
    while (at < count && !is_pair(&found[at], x, y) && !is_pair(&found[at], y, x))
        at++;
    if (!y || at == MS_MOST_COORDINATES || (at < count && found[at].kind != MS_COORDINATES_PLAIN))
        return count;
    found[at] = (ms_coordinates){{x, y}, rule->kind, rule->noun};
    return MS_MAX(count, at + 1);
}

int ms_list_coordinates(const ms_workspace *workspace, ms_coordinates found[MS_MOST_COORDINATES]) {
    const ms_features *features = ms_dataset_features(workspace->dataset);
    const char *title, *titles[3];
    int count = 0;
    if (features && ms_features_count(features) == 2)
        found[count++] = (ms_coordinates){
            .titles = {ms_features_name(features, 0), ms_features_name(features, 1)}};
    for (const convention *rule = conventions; rule < conventions + MS_COUNT(conventions); rule++)
        for (int32_t i = 0; (title = title_at(workspace, i)); i++)
            if (follows(workspace, rule, title, titles)) {
                count = add(found, count, rule, titles[0], titles[1]);
                count = add(found, count, rule, titles[1], titles[2]);
                count = add(found, count, rule, titles[0], titles[2]);
            }
    return count;
}

static bool is_called(const ms_coordinates *pair, const char *text) {
    if (pair->noun && strcasecmp(pair->noun, text) == 0)
        return true;
    for (size_t i = 0; pair->noun && i < MS_COUNT(conventions); i++)
        if (conventions[i].stem && strcmp(conventions[i].noun, pair->noun) == 0 &&
            strcasecmp(conventions[i].stem, text) == 0)
            return true;
    return false;
}

bool ms_find_coordinates(const ms_workspace *workspace, const char *text, ms_coordinates *found) {
    ms_coordinates listed[MS_MOST_COORDINATES];
    int count = ms_list_coordinates(workspace, listed);
    *found = (ms_coordinates){0};
    /* A title may have commas of its own. */
    for (const char *comma = strchr(text, ','); comma && !(found->titles[0] && found->titles[1]);
         comma = strchr(comma + 1, ',')) {
        char first[MS_VIEW_TITLE_SIZE];
        snprintf(first, sizeof first, "%.*s", (int)(comma - text), text);
        found->titles[0] = find_numbers(workspace, first);
        found->titles[1] = find_numbers(workspace, comma + 1 + strspn(comma + 1, " "));
    }
    for (int i = 0; i < count; i++)
        if (is_pair(&listed[i], found->titles[0], found->titles[1]) ||
            is_called(&listed[i], text)) {
            *found = listed[i];
            break;
        }
    return found->titles[0] && found->titles[1];
}
