/* Lays out the graph of FILE on one thread, and prints the processor's seconds and the places. */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include <modscope/workspace_map.h>

static ms_status run(const ms_workspace *workspace, ms_pool *pool, ms_context *context) {
    ms_map_places places;
    clock_t start = clock();
    MS_TRY(ms_map_lay_out(workspace->objective, 0, pool, &places, context));
    printf("{\"seconds\": %g, \"places\": [", (double)(clock() - start) / CLOCKS_PER_SEC);
    for (int32_t node = 0; node < places.nodes; node++) {
        ms_map_point at = isnan(places.points[node].x) ? (ms_map_point){0, 0} : places.points[node];
        printf("%s[%.7g, %.7g]", node ? ", " : "", at.x * places.aspect, at.y);
    }
    puts("]}");
    return MS_OK;
}

int main(int count, char **arguments) {
    ms_context context = {.threads = 1};
    ms_settings *settings = NULL;
    ms_workspace *workspace = NULL;
    ms_pool pool = {0};
    bool done = count == 2 &&
                ms_settings_create(MS_COMMAND_CLUSTER, &settings, &context) == MS_OK &&
                ms_settings_add_operand(settings, arguments[1], &context) == MS_OK &&
                ms_workspace_open(settings, &workspace, &context) == MS_OK &&
                run(workspace, &pool, &context) == MS_OK;
    if (!done)
        fprintf(stderr, "%s\n", count == 2 ? context.error.cause : "usage: lay_out FILE");
    ms_pool_release(&pool);
    ms_workspace_free(workspace);
    ms_settings_free(settings);
    return !done;
}
