/* The map of a workspace, as its settings `map-axes`, `map-colour`, `map-marks` and `map-seed` ask.
 * Where one of them names a column that the workspace lacks, the default takes its place. These
 * read only its public fields, so a copy of those with other settings serves too. */
#ifndef MODSCOPE_WORKSPACE_MAP_H
#define MODSCOPE_WORKSPACE_MAP_H

#include <modscope/analysis.h>
#include <modscope/map.h>

MS_API bool ms_setting_is_of_map(const ms_setting *setting);
/* MS_ERROR_ARGUMENT if the workspace cannot do as the setting of that name says, or with NULL as
 * they all do. */
MS_API ms_status ms_workspace_check_map(const ms_workspace *workspace, const char *name,
                                        ms_context *context);

enum { MS_MAP_MOST_CHOICES = 16 };

typedef struct ms_map_choices {
    int count;
    char each[MS_MAP_MOST_CHOICES][MS_MAP_TEXT_SIZE];
} ms_map_choices;

/* Values of `map-axes`: the coordinates that the input has, and then those that can be made. */
MS_API void ms_workspace_map_axes(const ms_workspace *workspace, ms_map_choices *choices);
/* Values of `map-colour`, other than features, from 0; NULL past the last. */
MS_API const char *ms_workspace_map_colour(const ms_workspace *workspace, int32_t index);
/* What `map-colour` comes to: one of those, or a feature. */
MS_API const char *ms_workspace_map_coloured_by(const ms_workspace *workspace);
MS_API bool ms_workspace_map_needs_silhouettes(const ms_workspace *workspace);

/* The arrays come from the pool. A layout takes a while, and can be cancelled. */
MS_API ms_status ms_workspace_places(const ms_workspace *workspace, ms_pool *pool,
                                     ms_map_places *places, ms_context *context);
/* Whether that would give the same for the two. */
MS_API bool ms_workspace_same_places(const ms_workspace *left, const ms_workspace *right);

/* Builds a map from a source that has its places, clusters, their names and the layer. While
 * `silhouettes` is NULL, a map that is coloured by them is grey. */
MS_API ms_status ms_workspace_map(const ms_workspace *workspace, ms_map_source source,
                                  const ms_silhouette *silhouettes, ms_pool *pool, ms_map *map,
                                  ms_context *context);

#endif
