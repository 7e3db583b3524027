/* A description in words: the lists in the cells of its table, and its notes. */
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/commands/description.h"
#include "graph/names.h"
#include "measure/describe/parts.h"

enum {
    CLUSTERS_NOTED = 30,
    ANNOTATIONS_LISTED = 3,
    CLASSES_LISTED = 4,
    NUMBERS_LISTED = 3,
    MARKERS_LISTED = 8
};

/* With thousands of nodes, significance comes cheap. Smaller effects are left to the tables. */
static const double notable_share = 0.1, notable_coverage = 0.5;
static const double notable_fold = 1.25, notable_auc = 0.6;

static const ms_annotation *annotation_at(const ms_described *described, int32_t index) {
    return ms_annotations_get(described->workspace->annotations, index);
}

static bool is_notable(const ms_enrichment *found) {
    return found->significant && found->fold >= notable_fold &&
           (found->share >= notable_share || found->coverage >= notable_coverage);
}

/* The classes worth a mention: of a few annotations, and a few of each by falling share. */
typedef struct notables {
    const ms_enrichment *classes[ANNOTATIONS_LISTED][CLASSES_LISTED + 1];
    int annotations;
} notables;

static void add_notable(notables *self, const ms_enrichment *found) {
    int row = 0;
    while (row < self->annotations && self->classes[row][0]->annotation != found->annotation)
        row++;
    if (row == ANNOTATIONS_LISTED)
        return;
    self->annotations += row == self->annotations;
    const ms_enrichment **classes = self->classes[row];
    int at = CLASSES_LISTED;
    for (; at > 0 && (!classes[at - 1] || classes[at - 1]->share < found->share); at--)
        classes[at] = classes[at - 1];
    classes[at] = found;
}

/* Words go before numbers, which are often an earlier clustering. */
static notables find_notables(const ms_described *described, int32_t cluster) {
    const ms_cluster_description *own = &described->description->each[cluster];
    notables self = {0};
    for (int words = 1; words >= 0; words--)
        for (int32_t k = 0; k < own->enrichment_count; k++)
            if (is_notable(&own->enrichments[k]) &&
                ms_has_words(annotation_at(described, own->enrichments[k].annotation)) == words)
                add_notable(&self, &own->enrichments[k]);
    return self;
}

void ms_list_classes(FILE *stream, const ms_described *described, int32_t cluster) {
    notables found = find_notables(described, cluster);
    for (int row = 0; row < found.annotations; row++) {
        const ms_enrichment **classes = found.classes[row];
        const ms_annotation *of = annotation_at(described, classes[0]->annotation);
        fprintf(stream, "%s%s:", row ? "; " : "", of->title);
        for (int k = 0; k < CLASSES_LISTED && classes[k]; k++)
            fprintf(stream, "%s %s (%.0f%%)", k ? "," : "",
                    ms_names_get(of->classes, classes[k]->code), 100 * classes[k]->share);
    }
}

static bool is_listed(const ms_cluster_description *own, int32_t rank) {
    return rank < MS_MIN(own->marker_count, MARKERS_LISTED) &&
           own->markers[rank].auc >= notable_auc;
}

void ms_list_markers(FILE *stream, const ms_described *described, int32_t cluster) {
    const ms_cluster_description *own = &described->description->each[cluster];
    for (int32_t k = 0; is_listed(own, k); k++)
        fprintf(stream, "%s%s", k ? "; " : "",
                ms_features_name(described->features, own->markers[k].feature));
}

void ms_list_hubs(FILE *stream, const ms_described *described, int32_t cluster) {
    const ms_cluster_description *own = &described->description->each[cluster];
    for (int32_t k = 0; k < own->hub_count; k++)
        fprintf(stream, "%s%s", k ? "; " : "",
                ms_names_get(described->workspace->names, own->hubs[k]));
}

void ms_list_closest(FILE *stream, const ms_described *described, int32_t cluster) {
    const ms_cluster_description *own = &described->description->each[cluster];
    for (int32_t k = 0; k < own->closest_count; k++)
        fprintf(stream, "%s%d", k ? "; " : "", own->closest[k].cluster);
}

/* For free(), or NULL if memory runs out. */
static char *text_of(ms_cluster_list *list, const ms_described *described, int32_t cluster) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    list(stream, described, cluster);
    bool failed = ferror(stream);
    if (fclose(stream) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}

const char **ms_cluster_lists(ms_pool *pool, const ms_described *described, ms_cluster_list *list) {
    const char **cells = MS_TAKE(pool, cells, described->description->clusters);
    for (int32_t cluster = 0; cells && cluster < described->description->clusters; cluster++) {
        char *text = text_of(list, described, cluster);
        pool->failed |= !text;
        if (text && *text)
            cells[cluster] = ms_pool_text(pool, text);
        free(text);
    }
    return cells;
}

/* Notes. An entry is a label and phrases, of which it takes as many as fit its lines. */

enum { LINE_WIDTH = 79, NARROWEST_LABEL = 14, WIDEST_LABEL = 22, PHRASE_SIZE = 256 };

typedef struct entry {
    ms_result *result;
    char line[3 * PHRASE_SIZE];
    int phrases;
    int lines_left;
} entry;

static entry begin_entry(ms_result *result, const char *label, int lines) {
    int width = NARROWEST_LABEL;
    const ms_annotation *annotation = NULL;
    for (int32_t i = 0; (annotation = ms_annotations_get(result->workspace->annotations, i)); i++)
        if (strlen(annotation->title) <= WIDEST_LABEL)
            width = MS_MAX(width, (int)strlen(annotation->title));
    entry self = {result, .lines_left = lines};
    snprintf(self.line, PHRASE_SIZE, "  %-*s", width, label);
    return self;
}

MS_PRINTF(2, 3) static void add_phrase(entry *self, const char *format, ...) {
    char phrase[PHRASE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase, sizeof phrase, format, arguments);
    va_end(arguments);
    size_t used = strlen(self->line);
    bool overflows = self->phrases > 0 && used + strlen(", ,") + strlen(phrase) > LINE_WIDTH;
    self->lines_left -= overflows;
    if (self->lines_left <= 0)
        return;
    if (overflows) {
        ms_result_note(self->result, "%s,", self->line);
        *self = begin_entry(self->result, "", self->lines_left);
        used = strlen(self->line);
    }
    snprintf(self->line + used, sizeof self->line - used, "%s%s", self->phrases++ ? ", " : " ",
             phrase);
}

static void end_entry(const entry *self) {
    if (self->phrases)
        ms_result_note(self->result, "%s", self->line);
}

static void note_heading(ms_result *self, const ms_described *described, int32_t cluster) {
    const char *name = described->names[cluster];
    int32_t size = described->description->each[cluster].size;
    const ms_cluster_trust *trust = described->trust ? &described->trust[cluster] : NULL;
    char verdict[64] = "";
    if (trust && !isnan(trust->stability))
        snprintf(verdict, sizeof verdict, ", stability %.2f%s", trust->stability,
                 isnan(trust->separation) ? ""
                 : trust->distinct        ? ", distinct"
                                          : ", not distinct");
    ms_result_add_notes(self, "\n");
    ms_result_note(self, "cluster %d%s%s (%d node%s%s)", cluster, name ? ": " : "",
                   name ? name : "", size, ms_plural(size), verdict);
}

static void note_classes(ms_result *self, const ms_described *described, int32_t cluster) {
    const double least_q = 1e-300;
    notables found = find_notables(described, cluster);
    for (int row = 0; row < found.annotations; row++) {
        const ms_enrichment **classes = found.classes[row];
        const ms_annotation *of = annotation_at(described, classes[0]->annotation);
        entry made = begin_entry(self, of->title, CLASSES_LISTED);
        for (int k = 0; k < CLASSES_LISTED && classes[k]; k++)
            add_phrase(&made, "%.0f%% %s%.100s (%.1fx, q %s%.1g)", 100 * classes[k]->share,
                       ms_has_words(of) ? "" : "in ", ms_names_get(of->classes, classes[k]->code),
                       classes[k]->fold, classes[k]->q_value < least_q ? "< " : "",
                       fmax(classes[k]->q_value, least_q));
        end_entry(&made);
    }
}

/* Clusters lie apart in a drawing of the same data, and that is no finding. */
static bool is_axis_of_drawing(const char *title) {
    return strncasecmp(title, "umap", 4) == 0 || strncasecmp(title, "tsne", 4) == 0;
}

/* Three digits, but thousands in full. */
static int digits_for(double value) {
    return fabs(value) >= 999.5 && fabs(value) < 1e9 ? (int)log10(fabs(value) + 0.5) + 1 : 3;
}

static void note_numbers(ms_result *self, const ms_described *described,
                         const ms_cluster_description *own) {
    for (int32_t k = 0, listed = 0; k < own->difference_count && listed < NUMBERS_LISTED; k++) {
        const ms_difference *found = &own->differences[k];
        const char *title = annotation_at(described, found->annotation)->title;
        if (!found->significant || fmax(found->auc, 1 - found->auc) < notable_auc ||
            is_axis_of_drawing(title))
            continue;
        listed++;
        entry made = begin_entry(self, title, 1);
        add_phrase(&made, "%s: mean %.*g against %.*g (AUC %.2f)",
                   found->auc > 0.5 ? "higher" : "lower", digits_for(found->mean_inside),
                   found->mean_inside, digits_for(found->mean_outside), found->mean_outside,
                   found->auc);
        end_entry(&made);
    }
}

static void note_markers(ms_result *self, const ms_described *described, const char *label,
                         int lines, const ms_cluster_description *own) {
    entry made = begin_entry(self, label, lines);
    for (int32_t k = 0; is_listed(own, k); k++)
        add_phrase(&made, "%.100s (%s%.2f)",
                   ms_features_name(described->features, own->markers[k].feature), k ? "" : "AUC ",
                   own->markers[k].auc);
    end_entry(&made);
}

static void note_lows(ms_result *self, const ms_described *described,
                      const ms_cluster_description *own) {
    if (!described->features || !ms_lows_tell(described->features) ||
        own->marker_count < ms_features_count(described->features))
        return;
    entry made = begin_entry(self, "low in", 1);
    for (int32_t k = own->marker_count; k-- > 0 && own->markers[k].auc <= 1 - notable_auc;)
        add_phrase(&made, "%.100s (%.2f)",
                   ms_features_name(described->features, own->markers[k].feature),
                   own->markers[k].auc);
    end_entry(&made);
}

/* Nodes that are only numbered are better known by an annotation that names them, as an atlas's. */
static const ms_annotation *find_captions(const ms_described *described) {
    const ms_names *names = described->workspace->names;
    if (!ms_names_count_from(names, 0) && !ms_names_count_from(names, 1))
        return NULL;
    const ms_annotation *annotation = NULL;
    for (int32_t index = 0; (annotation = annotation_at(described, index)); index++)
        if (ms_annotation_is_identifier(annotation) && annotation->missing == 0)
            break;
    return annotation;
}

static void note_links(ms_result *self, const ms_described *described,
                       const ms_annotation *captions, const ms_cluster_description *own) {
    entry made = begin_entry(self, "hubs", 1);
    for (int32_t k = 0; k < own->hub_count; k++)
        add_phrase(&made, "%.100s",
                   captions ? ms_names_get(captions->classes, captions->codes[own->hubs[k]])
                            : ms_names_get(described->workspace->names, own->hubs[k]));
    end_entry(&made);
    made = begin_entry(self, "closest", 1);
    for (int32_t k = 0; k < own->closest_count; k++) {
        const char *name = described->names[own->closest[k].cluster];
        add_phrase(&made, "%s%d%s%.100s (%.0f%%)", name || k ? "" : "cluster ",
                   own->closest[k].cluster, name ? ": " : "", name ? name : "",
                   100 * own->closest[k].share);
    }
    end_entry(&made);
}

static void note_rest(ms_result *self, int32_t clusters) {
    if (clusters > CLUSTERS_NOTED)
        ms_result_note(self, "the tables also have %d smaller cluster%s", clusters - CLUSTERS_NOTED,
                       ms_plural(clusters - CLUSTERS_NOTED));
}

void ms_note_clusters(ms_result *self, const ms_described *described) {
    const ms_description *description = described->description;
    const ms_annotation *captions = find_captions(described);
    for (int32_t cluster = 0; cluster < MS_MIN(description->clusters, CLUSTERS_NOTED); cluster++) {
        const ms_cluster_description *own = &description->each[cluster];
        note_heading(self, described, cluster);
        note_classes(self, described, cluster);
        note_markers(self, described, "markers", 2, own);
        note_lows(self, described, own);
        note_numbers(self, described, own);
        note_links(self, described, captions, own);
    }
    ms_result_add_notes(self, "\n");
    note_rest(self, description->clusters);
}

void ms_note_markers(ms_result *self, const ms_described *described) {
    const ms_description *description = described->description;
    for (int32_t cluster = 0; cluster < MS_MIN(description->clusters, CLUSTERS_NOTED); cluster++) {
        char label[PHRASE_SIZE];
        snprintf(label, sizeof label, "markers of %d", cluster);
        note_markers(self, described, label, 1, &description->each[cluster]);
    }
    note_rest(self, description->clusters);
}
