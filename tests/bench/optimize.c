/* Times runs of one method in a warm process, from the graph to the labels, and prints JSON.
 *
 * usage: optimize FILE METHOD SEEDS THREADS STEPS SECONDS [TARGET...]
 *
 * With targets, a run notes when it first reaches each score, and stops once it has them all. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include <modscope/modscope.h>

#include "base/context.h"

enum { FILE_NAME = 1, METHOD, SEEDS, THREADS, STEPS, SECONDS, TARGETS };

static void insist(ms_status status, const ms_context *context) {
    if (status != MS_OK) {
        fprintf(stderr, "optimize: %s\n", context->error.cause);
        exit(EXIT_FAILURE);
    }
}

static json_t *race(ms_optimizer *optimizer, char **targets, double began, ms_context *context) {
    json_t *reached = json_object();
    const ms_step *step = ms_optimizer_state(optimizer);
    for (bool waiting = true; waiting && !step->done;) {
        insist(ms_optimizer_step(optimizer, context), context);
        waiting = false;
        for (char **target = targets; *target; target++)
            if (step->best < strtod(*target, NULL))
                waiting = true;
            else if (!json_object_get(reached, *target))
                json_object_set_new(reached, *target, json_real(ms_clock() - began));
    }
    return reached;
}

static json_t *run(const ms_graph *graph, const ms_optimizer_options *options, char **targets,
                   int32_t *labels, ms_context *context) {
    ms_objective_options plain = ms_objective_defaults();
    ms_objective *objective = NULL;
    ms_optimizer *optimizer = NULL;
    json_t *reached = NULL;
    double score = 0;
    double began = ms_clock();
    insist(ms_objective_create(graph, &plain, &objective, context), context);
    insist(ms_optimizer_create(objective, options, &optimizer, context), context);
    if (*targets)
        reached = race(optimizer, targets, began, context);
    else
        insist(ms_optimizer_run(optimizer, context), context);
    insist(ms_optimizer_best(optimizer, labels, &score, context), context);
    json_int_t steps = ms_optimizer_state(optimizer)->index;
    ms_optimizer_free(optimizer);
    ms_objective_free(objective);
    double seconds = ms_clock() - began;
    return json_pack("{sf sf sI so?}", "seconds", seconds, "score", score, "steps", steps,
                     "reached", reached);
}

int main(int count, char **arguments) {
    if (count < TARGETS) {
        fputs("usage: optimize FILE METHOD SEEDS THREADS STEPS SECONDS [TARGET...]\n", stderr);
        return 2;
    }
    ms_context context = {.threads = (int)strtol(arguments[THREADS], NULL, 10)};
    ms_load_options reading = ms_load_defaults();
    ms_dataset *dataset = NULL;
    insist(ms_load(arguments[FILE_NAME], &reading, &dataset, &context), &context);
    const ms_graph *graph = ms_dataset_graph(dataset);
    int32_t *labels = calloc((size_t)ms_graph_describe(graph)->nodes, sizeof *labels);
    insist(labels ? MS_OK : MS_FAIL_MEMORY(&context), &context);
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = arguments[METHOD];
    options.steps = strtoll(arguments[STEPS], NULL, 10);
    options.seconds = strtod(arguments[SECONDS], NULL);
    json_t *runs = json_array();
    for (; options.seed < strtoull(arguments[SEEDS], NULL, 10); options.seed++)
        json_array_append_new(runs, run(graph, &options, arguments + TARGETS, labels, &context));
    json_dumpf(runs, stdout, 0);
    json_decref(runs);
    free(labels);
    ms_dataset_free(dataset);
    return 0;
}
