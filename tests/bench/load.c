/* Times one load, or the export of a million assignments, and prints JSON.
 *
 *     load read FILE THREADS [COPY.npy]
 *     load write FILE */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/modscope.h>

#include "base/context.h"
#include "base/random.h"
#include "graph/graph.h"
#include "graph/names.h"

/* The kernel's own mark is used, because getrusage counts the parent's memory before exec. */
static double peak_bytes(void) {
    FILE *status = fopen("/proc/self/status", "re");
    char line[128];
    double peak = 0;
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0)
            peak = 1024 * strtod(line + 6, NULL);
    if (status)
        fclose(status);
    return peak;
}

static size_t loaded_bytes(const ms_dataset *dataset) {
    const ms_matrix *weights = &ms_dataset_graph(dataset)->weights;
    const ms_names *names = ms_dataset_names(dataset);
    size_t nodes = (size_t)weights->size;
    size_t entries = ms_matrix_offset(weights, weights->size);
    return (ms_matrix_is_dense(weights) ? 8 * entries : 12 * entries + 8 * nodes) +
           names->start[nodes] + 8 * nodes + 8 * names->slot_count;
}

static ms_status time_load(const char *path, const char *copy, ms_context *context) {
    ms_load_options options = ms_load_defaults();
    ms_dataset *dataset = NULL;
    double before = peak_bytes();
    double start = ms_clock();
    MS_TRY(ms_load(path, &options, &dataset, context));
    double seconds = ms_clock() - start;
    const ms_graph *graph = ms_dataset_graph(dataset);
    printf("{\"seconds\": %g, \"edges\": %lld, \"loaded\": %zu, \"peak\": %.0f}\n", seconds,
           (long long)graph->info.edges, loaded_bytes(dataset), peak_bytes() - before);
    ms_status status = copy ? ms_write_graph(copy, graph, ms_dataset_names(dataset),
                                             &(ms_write_options){0}, NULL, context)
                            : MS_OK;
    ms_dataset_free(dataset);
    return status;
}

static ms_status time_export(const char *path, ms_context *context) {
    enum { ROWS = 1000000 };
    static int32_t clusters[ROWS];
    static double silhouettes[ROWS];
    ms_names *names = NULL;
    MS_TRY(ms_names_create(NULL, ROWS, &names, context));
    ms_random random = ms_random_seeded(0, 0);
    for (int32_t i = 0; i < ROWS; i++) {
        clusters[i] = ms_random_below(&random, 1000);
        silhouettes[i] = 2 * ms_random_unit(&random) - 1;
    }
    const ms_column columns[] = {
        {.title = "node", .type = MS_COLUMN_NAMES, .values = names},
        {.title = "cluster", .type = MS_COLUMN_INT32, .values = clusters},
        {.title = "silhouette", .type = MS_COLUMN_REAL, .values = silhouettes}};
    double start = ms_clock();
    ms_status status = ms_write_table(path, &(ms_table){ROWS, 3, columns, NULL},
                                      &(ms_write_options){0}, NULL, context);
    printf("{\"seconds\": %g}\n", ms_clock() - start);
    ms_names_free(names);
    return status;
}

int main(int count, char **arguments) {
    if (count < 3)
        return 2;
    ms_context context = {.threads = count > 3 ? (int)strtol(arguments[3], NULL, 10) : 1};
    ms_status status = strcmp(arguments[1], "write") == 0
                           ? time_export(arguments[2], &context)
                           : time_load(arguments[2], count > 4 ? arguments[4] : NULL, &context);
    if (status != MS_OK)
        fprintf(stderr, "%s: %s\n", context.error.file, context.error.cause);
    return status != MS_OK;
}
