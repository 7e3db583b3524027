/* A name for each cluster: that of the classes which fill it, else of its markers. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "graph/names.h"
#include "measure/describe/parts.h"

/* A feature of a lower AUC is too weak to name a cluster. */
static const double telling_auc = 0.7;

typedef struct naming {
    const ms_describing *task;
    const ms_features *features;
    int32_t source; /* the annotation that the names come from, or -1 */
    char **names;   /* each from malloc, or NULL */
    bool failed;
} naming;

static bool has_letter(const char *word) {
    return word[strspn(word, "0123456789.-+ ")] != '\0';
}

/* Classes fill a cluster if their share is at least halfway from chance to all of it. */
static bool fills(double share, double by_chance) {
    return share - by_chance >= (1 - by_chance) / 2;
}

/* The one or two enriched classes of an annotation that fill the cluster. Returns how many. */
static int filling_classes(const ms_cluster_description *cluster, int32_t annotation,
                           const ms_enrichment *classes[2]) {
    classes[0] = classes[1] = NULL;
    for (int32_t k = 0; k < cluster->enrichment_count && cluster->enrichments[k].significant; k++) {
        const ms_enrichment *one = &cluster->enrichments[k];
        if (one->annotation != annotation)
            continue;
        if (!classes[0] || one->share > classes[0]->share) {
            classes[1] = classes[0];
            classes[0] = one;
        } else if (!classes[1] || one->share > classes[1]->share) {
            classes[1] = one;
        }
    }
    double share = 0;
    double by_chance = 0;
    for (int count = 0; count < 2 && classes[count]; count++) {
        share += classes[count]->share;
        by_chance += classes[count]->share / classes[count]->fold;
        if (fills(share, by_chance))
            return count + 1;
    }
    return 0;
}

/* How many more nodes than chance would give are in the classes that would name their clusters. */
static double nodes_explained(const ms_describing *task, int32_t annotation) {
    double excess = 0;
    for (int32_t cluster = 0; cluster < task->clusters; cluster++) {
        const ms_enrichment *classes[2];
        int count = filling_classes(&task->each[cluster], annotation, classes);
        for (int k = 0; k < count; k++)
            excess += classes[k]->nodes * (1 - 1 / classes[k]->fold);
    }
    return excess;
}

bool ms_has_words(const ms_annotation *annotation) {
    for (int32_t code = 0; annotation->classes && code < annotation->classes->count; code++)
        if (has_letter(ms_names_get(annotation->classes, code)))
            return true;
    return false;
}

/* One annotation names all the clusters, so that their names are of a kind. Words, and the names
 * of genes, go before numbers, which are often an earlier clustering and say nothing. */
static int32_t choose_source(const ms_describing *task, const ms_annotation *preferred,
                             const ms_features *features) {
    bool has_genes =
        features && ms_features_are_logs(features) && has_letter(ms_features_name(features, 0));
    int32_t source = -1;
    bool source_has_words = false;
    double most = 0;
    for (int32_t index = 0; index < ms_annotations_count(task->annotations); index++) {
        const ms_annotation *annotation = ms_annotations_get(task->annotations, index);
        double explained = nodes_explained(task, index);
        if (explained <= 0)
            continue;
        if (annotation == preferred)
            return index;
        bool words = ms_has_words(annotation);
        if ((words || !has_genes) && (words != source_has_words ? words : explained > most)) {
            source = index;
            source_has_words = words;
            most = explained;
        }
    }
    return source;
}

static void extend(naming *self, int32_t cluster, const char *joint, const char *first,
                   const char *second) {
    char **name = &self->names[cluster];
    char *longer = NULL;
    if (asprintf(&longer, "%s%s%s%s", *name ? *name : "", *name ? joint : "", first, second) < 0) {
        self->failed = true;
        return;
    }
    free(*name);
    *name = longer;
}

/* A class such as "3" or "B" means nothing without its title. */
static void add_class(naming *self, const ms_enrichment *class, const char *joint) {
    const ms_annotation *annotation =
        ms_annotations_get(self->task->annotations, class->annotation);
    const char *word = ms_names_get(annotation->classes, class->code);
    bool is_bare = true;
    for (int32_t code = 0; is_bare && code < annotation->classes->count; code++) {
        const char *other = ms_names_get(annotation->classes, code);
        is_bare = strlen(other) == 1 || !has_letter(other) || strcasecmp(other, "true") == 0 ||
                  strcasecmp(other, "false") == 0;
    }
    if (is_bare)
        extend(self, class->cluster, joint, annotation->title, "");
    extend(self, class->cluster, is_bare ? " " : joint, word, "");
}

static double strength(const ms_marker *marker) {
    return fabs(marker->auc - 0.5);
}

static const char *name_of(const naming *self, const ms_marker *marker) {
    return ms_features_name(self->features, marker->feature);
}

/* A cluster's marker of this rank, if that is strong and has a name. */
static const ms_marker *telling_marker(const naming *self, int32_t cluster, int32_t rank) {
    const ms_cluster_description *own = &self->task->each[cluster];
    if (rank >= own->marker_count)
        return NULL;
    bool lows_tell = ms_lows_tell(self->features);
    const ms_marker *high = own->markers;
    const ms_marker *low = high + own->marker_count - 1;
    const ms_marker *marker = NULL;
    for (int32_t k = 0; k <= rank; k++)
        marker = lows_tell && 0.5 - low->auc > high->auc - 0.5 ? low-- : high++;
    double auc = lows_tell ? 0.5 + strength(marker) : marker->auc;
    return auc >= telling_auc && has_letter(name_of(self, marker)) ? marker : NULL;
}

static void add_marker(naming *self, const ms_marker *marker) {
    if (ms_features_are_logs(self->features))
        extend(self, marker->cluster,
               self->task->each[marker->cluster].suggested_by < 0 ? " " : ", ",
               name_of(self, marker), "+");
    else
        extend(self, marker->cluster, ", ", marker->auc > 0.5 ? "high " : "low ",
               name_of(self, marker));
}

static void begin_name(naming *self, int32_t cluster) {
    enum { SHORT_MARKERS = 16 }; /* two longer names would not fit a panel */
    const ms_enrichment *classes[2];
    int count = filling_classes(&self->task->each[cluster], self->source, classes);
    for (int k = 0; k < count; k++)
        add_class(self, classes[k], " / ");
    self->task->each[cluster].suggested_by = count ? self->source : -1;
    const ms_marker *first = count ? NULL : telling_marker(self, cluster, 0);
    const ms_marker *second = first ? telling_marker(self, cluster, 1) : NULL;
    if (first)
        add_marker(self, first);
    if (second && strlen(name_of(self, first)) + strlen(name_of(self, second)) <= SHORT_MARKERS)
        add_marker(self, second);
}

/* These tell apart clusters of one name, which form a ring through `namesake`. */
typedef void qualifier(naming *self, int32_t cluster, const int32_t *namesake);

static bool has_as_strongly(const naming *self, int32_t cluster, const ms_marker *marker) {
    const ms_cluster_description *own = &self->task->each[cluster];
    for (int32_t k = 0; k < MS_MIN(own->marker_count, MS_DEFAULT_MARKERS); k++)
        if (own->markers[k].feature == marker->feature)
            return (own->markers[k].auc - marker->auc) * (marker->auc - 0.5) >= 0;
    return false;
}

/* The strongest marker that no namesake has as strongly. */
static void qualify_by_marker(naming *self, int32_t cluster, const int32_t *namesake) {
    enum { TRIED = 10 };
    const ms_marker *marker = NULL;
    for (int32_t rank = 0; rank < TRIED && (marker = telling_marker(self, cluster, rank)); rank++) {
        bool is_own = !strstr(self->names[cluster], name_of(self, marker));
        for (int32_t other = namesake[cluster]; is_own && other != cluster; other = namesake[other])
            is_own = !has_as_strongly(self, other, marker);
        if (is_own) {
            add_marker(self, marker);
            return;
        }
    }
}

/* The class of another annotation that fills this cluster, and not all its namesakes. */
static void qualify_by_class(naming *self, int32_t cluster, const int32_t *namesake) {
    const ms_describing *task = self->task;
    for (int32_t index = 0; index < ms_annotations_count(task->annotations); index++) {
        const ms_enrichment *own[2];
        if (index == self->source || filling_classes(&task->each[cluster], index, own) != 1 ||
            !ms_has_words(ms_annotations_get(task->annotations, index)))
            continue;
        for (int32_t other = namesake[cluster]; other != cluster; other = namesake[other]) {
            const ms_enrichment *theirs[2];
            if (filling_classes(&task->each[other], index, theirs) != 1 ||
                theirs[0]->code != own[0]->code) {
                add_class(self, own[0], ", ");
                return;
            }
        }
    }
}

static void qualify_by_number(naming *self, int32_t cluster, const int32_t *namesake) {
    (void)namesake;
    char number[16];
    snprintf(number, sizeof number, "%d", cluster);
    extend(self, cluster, " ", "#", number);
}

/* Qualifies each name that is used twice, and returns whether there was any. */
static bool tell_apart(naming *self, qualifier *qualify) {
    int32_t clusters = self->task->clusters;
    ms_names *list = ms_names_new();
    int32_t *namesake = ms_allocate((size_t)clusters, sizeof *namesake);
    bool made = list && namesake;
    for (int32_t cluster = 0; made && cluster < clusters; cluster++) {
        const char *name = self->names[cluster] ? self->names[cluster] : "";
        made = ms_names_append(list, name, strlen(name));
    }
    made = made && ms_names_index(list, NULL) >= 0;
    for (int32_t cluster = 0; made && cluster < clusters; cluster++) {
        int32_t first = self->names[cluster] ? ms_names_find(list, self->names[cluster]) : cluster;
        namesake[cluster] = first == cluster ? cluster : namesake[first];
        namesake[first] = cluster;
    }
    bool any = false;
    for (int32_t cluster = 0; made && cluster < clusters; cluster++)
        if (namesake[cluster] != cluster) {
            qualify(self, cluster, namesake);
            any = true;
        }
    self->failed |= !made;
    ms_names_free(list);
    free(namesake);
    return any && !self->failed;
}

ms_status ms_suggest_names(const ms_describing *task, const ms_annotation *preferred,
                           const ms_features *features, ms_context *context) {
    naming self = {task, features, choose_source(task, preferred, features),
                   .names = ms_allocate((size_t)task->clusters, sizeof(char *))};
    if (!self.names)
        return MS_FAIL_MEMORY(context);
    for (int32_t cluster = 0; cluster < task->clusters; cluster++)
        begin_name(&self, cluster);
    bool repeats = tell_apart(&self, qualify_by_marker) && tell_apart(&self, qualify_by_class);
    while (repeats)
        repeats = tell_apart(&self, qualify_by_number);
    for (int32_t cluster = 0; cluster < task->clusters; cluster++) {
        if (self.names[cluster])
            task->each[cluster].suggestion = ms_pool_text(task->pool, self.names[cluster]);
        free(self.names[cluster]);
    }
    free(self.names);
    return self.failed || task->pool->failed ? MS_FAIL_MEMORY(context) : MS_OK;
}
