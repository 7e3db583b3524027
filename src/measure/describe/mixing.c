/* The batch silhouette of Luecken et al. (2022): within each cluster, the mean of 1 − |s|, where s
 * is a node's silhouette among the classes of an annotation. */
#include <math.h>

#include "base/context.h"
#include "graph/graph.h"
#include "measure/describe/parts.h"
#include "measure/groups.h"

typedef struct mixing_task {
    const ms_describing *all;
    const ms_mixing_space *space;
    ms_groups groups;
    int32_t *batches; /* each node's class within the cluster at hand, and otherwise -1 */
    bool *seen;       /* of each class; all false between uses */
    ms_silhouette *silhouettes;

    /* For the part of a sparse graph around a cluster. Without `links`, the whole is used. */
    const ms_matrix *links; /* symmetric */
    int32_t *nearby;
    bool *is_nearby; /* all false between uses */
} mixing_task;

/* As in scib-metrics, a cluster of one class, or of a class for each node, has no figure. */
static bool can_mix(const mixing_task *task, ms_members members, const int32_t *codes) {
    int32_t classes = 0;
    int32_t known = 0;
    for (int32_t m = 0; m < members.count; m++) {
        int32_t code = codes[members.point[m]];
        if (code >= 0) {
            known++;
            classes += !task->seen[code];
            task->seen[code] = true;
        }
    }
    for (int32_t m = 0; m < members.count; m++)
        if (codes[members.point[m]] >= 0)
            task->seen[codes[members.point[m]]] = false;
    return classes > 1 && classes < known;
}

/* The members, and then their neighbours. These hold all of the members' rows, so the silhouettes
 * are those of the whole graph, in time that does not grow with its edges. */
static ms_status induce_nearby(const mixing_task *task, ms_members members, ms_graph **part,
                               ms_context *context) {
    int32_t count = 0;
    for (; count < members.count; count++)
        task->is_nearby[task->nearby[count] = members.point[count]] = true;
    for (int32_t m = 0; m < members.count; m++) {
        ms_row row = ms_matrix_row(task->links, members.point[m]);
        for (int32_t k = 0; k < row.count; k++)
            if (!task->is_nearby[row.column[k]])
                task->is_nearby[task->nearby[count++] = row.column[k]] = true;
    }
    for (int32_t k = 0; k < count; k++)
        task->is_nearby[task->nearby[k]] = false;
    return ms_graph_induce(task->space->graph, task->nearby, count, part, context);
}

/* Where a member is among the nodes whose silhouettes are measured. */
static int32_t place_of(const mixing_task *task, ms_members members, int32_t m) {
    return task->links ? m : members.point[m];
}

static ms_status measure(const mixing_task *task, ms_members members, ms_context *context) {
    const ms_mixing_space *space = task->space;
    if (space->points)
        return ms_silhouette_points(space->points, task->batches, &space->options,
                                    task->silhouettes, context);
    ms_graph *part = NULL;
    if (task->links)
        MS_TRY(induce_nearby(task, members, &part, context));
    ms_status status = ms_silhouette_graph(part ? part : space->graph, task->batches,
                                           &space->options, task->silhouettes, context);
    ms_graph_free(part);
    return status;
}

static ms_status mix_cluster(const mixing_task *task, ms_members members, const int32_t *codes,
                             double *mixing, ms_context *context) {
    for (int32_t m = 0; m < members.count; m++)
        task->batches[place_of(task, members, m)] = codes[members.point[m]];
    ms_context quiet = *context;
    quiet.progress = NULL;
    ms_status status = measure(task, members, &quiet);
    context->error = quiet.error;
    MS_TRY(status);
    double sum = 0;
    int32_t count = 0;
    for (int32_t m = 0; m < members.count; m++) {
        double silhouette = task->silhouettes[place_of(task, members, m)].value;
        task->batches[place_of(task, members, m)] = -1;
        if (!isnan(silhouette)) {
            sum += 1 - fabs(silhouette);
            count++;
        }
    }
    *mixing = count ? sum / count : NAN;
    return MS_OK;
}

/* `each` has a row for each cluster, and a column for each annotation. */
static ms_status mix_annotation(mixing_task *task, int32_t index, ms_pool *pool, double *each,
                                double *mean, ms_context *context) {
    const ms_annotation *annotation = ms_annotations_get(task->all->annotations, index);
    size_t width = (size_t)ms_annotations_count(task->all->annotations);
    if (!MS_TAKE(pool, task->seen, ms_names_count(annotation->classes)))
        return MS_FAIL_MEMORY(context);
    double sum = 0;
    int32_t count = 0;
    for (int32_t group = 0; group < task->groups.count; group++) {
        ms_members members = ms_group_members(&task->groups, group);
        double *mixing = &each[(size_t)task->groups.label[group] * width + (size_t)index];
        double done = index + (double)task->groups.start[group] / task->groups.members;
        MS_TRY(ms_report(context, "measuring how classes mix", done / (double)width));
        if (can_mix(task, members, annotation->codes))
            MS_TRY(mix_cluster(task, members, annotation->codes, mixing, context));
        if (!isnan(*mixing)) {
            sum += *mixing;
            count++;
        }
    }
    *mean = count ? sum / count : NAN;
    return MS_OK;
}

/* A correlation also counts the zeros of a row, and so needs the whole graph. */
static bool needs_only_nearby(const ms_mixing_space *space) {
    return !space->points && !space->graph->layers && !space->graph->info.dense &&
           space->options.metric != MS_METRIC_CORRELATION;
}

static ms_status mix_all(mixing_task *task, ms_pool *pool, ms_matrix *symmetric, double *each,
                         double *means, ms_context *context) {
    const ms_describing *all = task->all;
    const ms_graph *graph = task->space->graph;
    if (needs_only_nearby(task->space)) {
        if (graph->info.directed)
            MS_TRY(ms_matrix_symmetrized(&graph->weights, symmetric, context));
        task->links = graph->info.directed ? symmetric : &graph->weights;
        if (!MS_TAKE(pool, task->nearby, all->nodes) || !MS_TAKE(pool, task->is_nearby, all->nodes))
            return MS_FAIL_MEMORY(context);
    }
    MS_TRY(ms_groups_build(all->labels, all->nodes, NULL, pool, &task->groups, context));
    if (!MS_TAKE(pool, task->batches, all->nodes) || !MS_TAKE(pool, task->silhouettes, all->nodes))
        return MS_FAIL_MEMORY(context);
    for (int32_t node = 0; node < all->nodes; node++)
        task->batches[node] = -1;
    for (int32_t index = 0; index < ms_annotations_count(all->annotations); index++)
        if (ms_forms_groups(ms_annotations_get(all->annotations, index)))
            MS_TRY(mix_annotation(task, index, pool, each, &means[index], context));
    return MS_OK;
}

ms_status ms_describe_mixing(const ms_describing *task, const ms_mixing_space *space,
                             const double **means, ms_context *context) {
    size_t width = (size_t)ms_annotations_count(task->annotations);
    size_t rows = (size_t)task->clusters;
    double *figures = MS_TAKE(task->pool, figures, (rows + 1) * width);
    if (!figures)
        return MS_FAIL_MEMORY(context);
    for (size_t k = 0; k < (rows + 1) * width; k++)
        figures[k] = NAN;
    for (size_t cluster = 0; cluster < rows; cluster++)
        task->each[cluster].mixing = figures + cluster * width;
    *means = figures + rows * width;
    if (!space || width == 0)
        return MS_OK;
    ms_pool pool = {0};
    ms_matrix symmetric = {0};
    ms_status status = mix_all(&(mixing_task){task, .space = space}, &pool, &symmetric, figures,
                               figures + rows * width, context);
    ms_matrix_release(&symmetric);
    ms_pool_release(&pool);
    return status;
}
