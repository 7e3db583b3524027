#include "exploration/methods_text.h"

#include <string.h>

#include "analysis/account.h"
#include "exploration/scope.h"

typedef enum work {
    MODULARITY,
    DIRECTED,
    BIPARTITE,
    SIGNED,
    GOMEZ,
    POTTS,
    RESOLUTION,
    MULTILAYER,
    COUPLING,
    SPECTRAL,
    UNITS,
    LEIDEN,
    CONSENSUS,
    WORKS
} work;

static const struct {
    const char *citation, *reference;
} works[WORKS] = {
    [MODULARITY] =
        {"Newman and Girvan 2004",
         "Finding and evaluating community structure in networks. Phys Rev E 69, 026113"},
    [DIRECTED] = {"Leicht and Newman 2008",
                  "Community structure in directed networks. Phys Rev Lett 100, 118703"},
    [BIPARTITE] =
        {"Barber 2007",
         "Modularity and community detection in bipartite networks. Phys Rev E 76, 066102"},
    [SIGNED] = {"Rubinov and Sporns 2011", "Weight-conserving characterization of complex "
                                           "functional brain networks. NeuroImage 56, 2068"},
    [GOMEZ] =
        {"Gómez, Jensen and Arenas 2009",
         "Analysis of community structure in networks of correlated data. Phys Rev E 80, 016114"},
    [POTTS] = {"Traag, Van Dooren and Nesterov 2011",
               "Narrow scope for resolution-limit-free community detection. Phys Rev E 84, 016114"},
    [RESOLUTION] = {"Reichardt and Bornholdt 2006",
                    "Statistical mechanics of community detection. Phys Rev E 74, 016110"},
    [MULTILAYER] = {"Mucha et al. 2010", "Community structure in time-dependent, multiscale, and "
                                         "multiplex networks. Science 328, 876"},
    [COUPLING] = {"Pamfil et al. 2019",
                  "Relating modularity maximization and stochastic block models in "
                  "multilayer networks. SIAM J Math Data Sci 1, 667"},
    [SPECTRAL] = {"Newman 2006", "Modularity and community structure in networks. PNAS 103, 8577"},
    [UNITS] = {"Lange, Rolnick and Kording 2022",
               "Clustering units in neural networks: upstream vs downstream information. TMLR"},
    [LEIDEN] = {"Traag, Waltman and van Eck 2019",
                "From Louvain to Leiden: guaranteeing well-connected communities. Sci Rep 9, 5233"},
    [CONSENSUS] = {"Lancichinetti and Fortunato 2012",
                   "Consensus clustering in complex networks. Sci Rep 2, 336"},
};

typedef struct prose {
    FILE *text;
    bool cited[WORKS];
} prose;

static void cite(prose *self, const char *words, work which) {
    fputs(words, self->text);
    if (!self->cited[which])
        fprintf(self->text, " (%s)", works[which].citation);
    self->cited[which] = true;
}

static void name_method(prose *self, const char *method) {
    static const struct {
        const char *method, *words;
        work source;
    } methods[] = {
        {"spectral", "the leading eigenvector method", SPECTRAL},
        {"monte-carlo", "Monte Carlo moves of single nodes", UNITS},
        {"gradient", "gradient ascent on soft memberships", WORKS},
        {"leiden", "a variant of the Leiden algorithm", LEIDEN},
        {"evolve", "an evolutionary search built on the Leiden algorithm", LEIDEN},
    };
    for (size_t i = 0; i < MS_COUNT(methods); i++)
        if (strcmp(methods[i].method, method) == 0 && methods[i].source == WORKS)
            fputs(methods[i].words, self->text);
        else if (strcmp(methods[i].method, method) == 0)
            cite(self, methods[i].words, methods[i].source);
}

static void name_search(prose *self, const ms_derivation *how) {
    const ms_settings *settings = how->provenance.settings;
    if (how->command == MS_COMMAND_EXPLORE) {
        fputs("edits by hand", self->text);
        return;
    }
    if (how->command == MS_COMMAND_CONSENSUS)
        cite(self, "a consensus", CONSENSUS);
    if (how->command != MS_COMMAND_CLUSTER)
        fputs(how->command == MS_COMMAND_SWEEP ? "a sweep of the resolution with " : " of runs of ",
              self->text);
    name_method(self, how->command == MS_COMMAND_CLUSTER ? settings->optimizer.method
                                                         : ms_study_method(settings));
    if (how->relayed) {
        fputs(", then ", self->text);
        name_method(self, MS_RELAY_FINISHER);
    }
}

static void name_objective(prose *self, const ms_workspace *workspace) {
    const ms_graph_info *graph = ms_graph_describe(workspace->graph);
    const ms_objective_options *options = ms_objective_describe(workspace->objective);
    bool potts = options->quality == MS_QUALITY_CPM;
    if (potts)
        cite(self, "the constant Potts model", POTTS);
    else if (graph->bipartite)
        cite(self, "bipartite modularity", BIPARTITE);
    else if (graph->directed)
        cite(self, "directed modularity", DIRECTED);
    else
        cite(self, "modularity", MODULARITY);
    if (graph->is_signed && !potts)
        cite(self, " for signed weights", options->signs == MS_SIGNS_GOMEZ ? GOMEZ : SIGNED);
    fprintf(self->text, " at resolution %g", options->resolution);
    if (options->resolution != 1 && !potts)
        cite(self, "", RESOLUTION);
    const ms_layers *layers = ms_graph_layers(workspace->graph);
    if (!layers)
        return;
    fprintf(self->text, ", over %d %s layers", layers->count,
            layers->layering == MS_LAYERS_ORDERED ? "ordered" : "unordered");
    cite(self, "", MULTILAYER);
    fprintf(self->text, " at coupling %g", options->coupling);
    if (workspace->estimate)
        cite(self, " as estimated from the persistence of the clusters", COUPLING);
}

void ms_write_methods_text(const ms_snapshot *snapshot, FILE *text) {
    const ms_workspace *workspace = snapshot->workspace;
    const ms_clustering *shown = snapshot->shown;
    prose self = {.text = text};
    fprintf(text, "A graph of %s and %s", ms_view_counted(workspace->nodes, "node").text,
            ms_view_counted(ms_graph_describe(workspace->graph)->edges, "edge").text);
    fputs(ms_account_of_features(workspace).text, text);
    ms_account settings = ms_account_of_settings(workspace->settings);
    if (*settings.text)
        fprintf(text, " (%s)", settings.text);
    fprintf(text, " was divided into %s with modscope %s",
            ms_view_counted(shown->clusters, "cluster").text, ms_version());

    /* The searches and edits that led here, from the first. */
    const ms_derivation *searches[MS_MAX_DERIVATION + 1];
    int count = 0;
    for (const ms_derivation *how = &ms_inside(shown)->derivation;
         how && (how->command != MS_COMMAND_EXPLORE || how->from);) {
        searches[count++] = how;
        how = how->start == MS_START_FROM_PARTITION ? &ms_inside(how->from)->derivation : NULL;
    }
    int edits = count > 0 && searches[0]->command == MS_COMMAND_EXPLORE;
    char unused[2];
    bool elsewhere =
        count > edits && ms_provenance_differs(searches[edits]->provenance,
                                               ms_provenance_of(workspace), unused, sizeof unused);
    for (int i = count - 1; i >= 0; i--) {
        fputs(i == count - 1 ? ", by " : ", then ", text);
        name_search(&self, searches[i]);
    }
    fprintf(text, "%s; the partition scores %s under ",
            elsewhere ? ", run with other settings" : "", ms_view_fixed(shown->score, 4).text);
    name_objective(&self, workspace);
    fputs(".", text);
    if (ms_inside(shown)->by_hand)
        fputs(count && !edits
                  ? " The search started from a partition, or kept to pins, set by hand."
                  : " The partition was edited by hand.",
              text);
    fputs("\n", text);
    for (int i = 0; i < WORKS; i++)
        if (self.cited[i])
            fprintf(text, "# %s. %s.\n", works[i].citation, works[i].reference);
}

ms_account ms_snapshot_edits(const ms_snapshot *snapshot) {
    ms_account account =
        ms_account_of_edits(ms_inside(snapshot->shown)->by_hand, snapshot->shown->pins);
    size_t length = strlen(account.text);
    if (snapshot->depth > 0)
        length += (size_t)snprintf(account.text + length, sizeof account.text - length,
                                   "This is one cluster of %s, as a graph of its own. ",
                                   ms_view_counted(snapshot->whole->nodes, "node").text);
    if (snapshot->following && snapshot->step.index > 0 && !snapshot->step.done)
        snprintf(account.text + length, sizeof account.text - length,
                 "Step %s of an unfinished run of %s. ", ms_view_count(snapshot->step.index).text,
                 snapshot->method->name);
    return account;
}
