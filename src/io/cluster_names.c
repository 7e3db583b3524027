/* The names of clusters, from a column that may give one on any or all of a cluster's rows. */
#include <stdlib.h>

#include "io/lists.h"

typedef struct ballot {
    int32_t name;  /* the row that gives it, or -1 */
    int32_t votes; /* its lead so far */
    bool disputed;
} ballot;

static bool is_blank(const char *name) {
    return !*name || strcmp(name, "NA") == 0;
}

/* The name on most rows wins, since a node that was moved by hand brings its old name along. This
 * is Boyer and Moore's vote, which finds a majority if there is one. */
static void vote(ballot *self, const ms_names *texts, int32_t row) {
    const char *name = ms_names_get(texts, row);
    bool agrees = self->name < 0 || strcmp(name, ms_names_get(texts, self->name)) == 0;
    self->disputed |= !agrees;
    if (self->votes == 0) {
        self->name = row;
        agrees = true;
    }
    self->votes += agrees ? 1 : -1;
}

ms_status ms_read_cluster_names(ms_reader *reader, const ms_names *texts, const int32_t *places,
                                ms_labeling *labeling) {
    if (!texts || texts->start[texts->count] == (size_t)texts->count)
        return MS_OK;
    ballot *ballots = ms_allocate((size_t)labeling->clusters, sizeof *ballots);
    labeling->cluster_names = ms_names_new();
    bool made = ballots && labeling->cluster_names;
    for (int32_t cluster = 0; made && cluster < labeling->clusters; cluster++)
        ballots[cluster].name = -1;
    for (int32_t row = 0; made && row < texts->count; row++)
        if (places[row] >= 0 && labeling->labels[places[row]] >= 0 &&
            !is_blank(ms_names_get(texts, row)))
            vote(&ballots[labeling->labels[places[row]]], texts, row);
    for (int32_t cluster = 0; made && cluster < labeling->clusters; cluster++) {
        const char *name =
            ballots[cluster].name < 0 ? "" : ms_names_get(texts, ballots[cluster].name);
        if (ballots[cluster].disputed)
            ms_note(reader, "the rows of cluster %.30s give it several names; took %.60s",
                    ms_names_get(labeling->words, cluster), name);
        made = ms_names_append(labeling->cluster_names, name, strlen(name));
    }
    free(ballots);
    return made ? MS_OK : MS_FAIL_MEMORY(reader->context);
}
