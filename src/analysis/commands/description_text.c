/* A description in words: the lists in the cells of its table, and its notes. */
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/commands/description.h"
#include "graph/names.h"

enum { CLUSTERS_NOTED = 30, CLASSES_LISTED = 3, NUMBERS_LISTED = 3, MARKERS_LISTED = 8 };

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

void ms_list_classes(FILE *stream, const ms_described *described, int32_t cluster) {
    const ms_cluster_description *own = &described->description->each[cluster];
    for (int32_t k = 0, listed = 0; k < own->enrichment_count && listed < CLASSES_LISTED; k++) {
        const ms_enrichment *found = &own->enrichments[k];
        const ms_annotation *of = annotation_at(described, found->annotation);
        if (is_notable(found))
            fprintf(stream, "%s%s: %s", listed++ ? "; " : "", of->title,
                    ms_names_get(of->classes, found->code));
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

/* Notes. A line is made of phrases, and takes no more of them than fit a terminal. */

enum { LINE_WIDTH = 79, LABEL_WIDTH = 14, PHRASE_SIZE = 256 };

typedef struct line {
    char text[2 * PHRASE_SIZE];
    int phrases;
    bool full;
} line;

static line begin_line(const char *label) {
    line self = {0};
    snprintf(self.text, PHRASE_SIZE, "  %-*s", LABEL_WIDTH, label);
    return self;
}

MS_PRINTF(2, 3) static void add_phrase(line *self, const char *format, ...) {
    char phrase[PHRASE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase, sizeof phrase, format, arguments);
    va_end(arguments);
    size_t used = strlen(self->text);
    self->full |= self->phrases > 0 && used + 2 + strlen(phrase) > LINE_WIDTH;
    if (!self->full)
        snprintf(self->text + used, sizeof self->text - used, "%s%s", self->phrases++ ? ", " : " ",
                 phrase);
}

static void end_line(ms_result *self, const line *made) {
    if (made->phrases)
        ms_result_note(self, "%s", made->text);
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

static bool is_first_of_its_annotation(const ms_cluster_description *own, int32_t k) {
    for (int32_t earlier = 0; earlier < k; earlier++)
        if (own->enrichments[earlier].annotation == own->enrichments[k].annotation &&
            is_notable(&own->enrichments[earlier]))
            return false;
    return is_notable(&own->enrichments[k]);
}

static void note_classes(ms_result *self, const ms_described *described,
                         const ms_cluster_description *own) {
    for (int32_t k = 0, lines = 0; k < own->enrichment_count && lines < CLASSES_LISTED; k++) {
        if (!own->enrichments[k].significant || !is_first_of_its_annotation(own, k))
            continue;
        int32_t index = own->enrichments[k].annotation;
        const ms_annotation *of = annotation_at(described, index);
        line made = begin_line(of->title);
        for (const ms_enrichment *at = &own->enrichments[k];
             at < own->enrichments + own->enrichment_count; at++)
            if (at->annotation == index && is_notable(at))
                add_phrase(&made, "%.0f%% %s%.100s (%.1fx, q %s%.1g)", 100 * at->share,
                           of->values ? "are " : "", ms_names_get(of->classes, at->code), at->fold,
                           at->q_value < 1e-300 ? "< " : "", fmax(at->q_value, 1e-300));
        end_line(self, &made);
        lines++;
    }
}

/* Three digits, but thousands in full. */
static int digits_for(double value) {
    return fabs(value) >= 999.5 && fabs(value) < 1e9 ? (int)log10(fabs(value) + 0.5) + 1 : 3;
}

static void note_numbers(ms_result *self, const ms_described *described,
                         const ms_cluster_description *own) {
    for (int32_t k = 0; k < MS_MIN(own->difference_count, NUMBERS_LISTED); k++) {
        const ms_difference *found = &own->differences[k];
        if (!found->significant || fmax(found->auc, 1 - found->auc) < notable_auc)
            continue;
        line made = begin_line(annotation_at(described, found->annotation)->title);
        add_phrase(&made, "%s: mean %.*g against %.*g (AUC %.2f)",
                   found->auc > 0.5 ? "higher" : "lower", digits_for(found->mean_inside),
                   found->mean_inside, digits_for(found->mean_outside), found->mean_outside,
                   found->auc);
        end_line(self, &made);
    }
}

static void note_markers(ms_result *self, const ms_described *described, const char *label,
                         const ms_cluster_description *own) {
    line made = begin_line(label);
    for (int32_t k = 0; is_listed(own, k); k++)
        add_phrase(&made, "%.100s (%s%.2f)",
                   ms_features_name(described->features, own->markers[k].feature), k ? "" : "AUC ",
                   own->markers[k].auc);
    end_line(self, &made);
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
    line made = begin_line("hubs");
    for (int32_t k = 0; k < own->hub_count; k++)
        add_phrase(&made, "%.100s",
                   captions ? ms_names_get(captions->classes, captions->codes[own->hubs[k]])
                            : ms_names_get(described->workspace->names, own->hubs[k]));
    end_line(self, &made);
    made = begin_line("closest");
    for (int32_t k = 0; k < own->closest_count; k++) {
        const char *name = described->names[own->closest[k].cluster];
        add_phrase(&made, "%s%d%s%.100s (%.0f%%)", name || k ? "" : "cluster ",
                   own->closest[k].cluster, name ? ": " : "", name ? name : "",
                   100 * own->closest[k].share);
    }
    end_line(self, &made);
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
        note_classes(self, described, own);
        note_markers(self, described, "markers", own);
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
        note_markers(self, described, label, &description->each[cluster]);
    }
    note_rest(self, description->clusters);
}
