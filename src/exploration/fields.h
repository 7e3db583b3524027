/* The plain fields of structs, as a saved exploration names them: one table serves both directions.
 * A field that is added later must be optional, for older files lack it. */
#ifndef MS_EXPLORATION_FIELDS_H
#define MS_EXPLORATION_FIELDS_H

#include "analysis/archive.h"

typedef struct ms_field {
    const char *name;
    int kind;
    size_t offset, size;
    int32_t least;
    const char *(*choice)(int index);
    bool optional; /* a file may lack it: it is then 0, or NaN */
} ms_field;

/* Each is for the struct of its name. */
extern const ms_field ms_viewpoint_fields[], ms_scope_fields[], ms_draft_fields[],
    ms_derivation_fields[], ms_entry_fields[], ms_significance_fields[], ms_consensus_fields[],
    ms_sweep_level_fields[], ms_plateau_fields[], ms_resolution_fields[], ms_scale_fields[];

/* Adds them to the object, which it returns; or releases it, and returns NULL. */
json_t *ms_save_fields(const ms_field *fields, const void *from, json_t *object);
/* Those that are indexes must be below `limit`. */
void ms_restore_fields(ms_archive *archive, const ms_field *fields, const json_t *object,
                       int32_t limit, void *to);

/* The same for an array of structs of that size. Restoring takes it from the pool. */
json_t *ms_save_structs(const ms_field *fields, const void *from, int32_t count, size_t size);
void *ms_restore_structs(ms_archive *archive, const ms_field *fields, const json_t *list,
                         int32_t limit, size_t size, ms_pool *pool);

#endif
