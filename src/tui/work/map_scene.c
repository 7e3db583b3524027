#include "tui/work/map_scene.h"

ms_status places_compute(product *made, ms_context *context) {
    MS_TRY(product_reserve(made, sizeof(ms_map_places), context));
    return ms_workspace_places(made->request.workspace, ms_shared_pool(made), made->data, context);
}

product *map_scene_base(product *earlier, const request *wanted) {
    if (!earlier)
        return NULL;
    request moved = earlier->request;
    moved.window = wanted->window;
    moved.map_window = wanted->map_window;
    if (!request_equals(&moved, wanted))
        return NULL;
    return earlier->base ? earlier->base : earlier;
}

static ms_status build_map(product *made, map_scene *self, ms_context *context) {
    const request *asked = &made->request;
    const ms_clustering *shown = asked->shown;
    const measures *measured = asked->measured ? asked->measured->data : NULL;
    ms_map *map = MS_TAKE(ms_shared_pool(made), map, 1);
    if (!map)
        return MS_FAIL_MEMORY(context);
    self->map = map;
    ms_map_source source = {.places = asked->placed->data,
                            .clusters = {shown->labels, shown->clusters, shown->colours},
                            .cluster_names = made->cluster_names,
                            .layer = asked->look.layer};
    return ms_workspace_map(asked->workspace, source, measured ? measured->silhouettes : NULL,
                            ms_shared_pool(made), map, context);
}

ms_status map_scene_compute(product *made, ms_context *context) {
    window size = made->request.window;
    MS_TRY(product_reserve(made, sizeof(map_scene), context));
    map_scene *self = made->data;
    if (made->base)
        self->map = ((const map_scene *)made->base->data)->map;
    else
        MS_TRY(build_map(made, self, context));
    /* The window's rows and columns are its size in pixels. */
    self->sight = (ms_map_sight){made->request.map_window, (double)size.columns / size.rows,
                                 size.width, .rows = size.height};
    return ms_map_look(self->map, ms_shared_pool(made), &self->sight, context);
}
