/* What a reader tells of its input before any meaning is made of it. */
#include <stdlib.h>

#include <modscope/support.h>

#include "dataset/reader.h"

const char *ms_column_role_name(ms_column_role role) {
    static const char *const names[] = {"ignored", "end",     "weight",     "layer",
                                        "name",    "feature", "annotation", "direction"};
    return (size_t)role < MS_COUNT(names) ? names[role] : NULL;
}

ms_status ms_preview_add_variable(ms_reader *reader, const char *name) {
    return ms_add_name(reader, &reader->preview.variables, ms_cell_of(name), 0);
}

ms_status ms_preview_take(ms_reader *reader, ms_preview **preview) {
    ms_preview *made = *preview = ms_allocate(1, sizeof *made);
    if (!made)
        return MS_FAIL_MEMORY(reader->context);
    *made = reader->preview;
    reader->preview = (ms_preview){0};
    made->format = reader->format ? reader->format : "";
    if (made->columns == 0)
        made->ends[0] = made->ends[1] = -1;
    return MS_OK;
}

void ms_preview_release(ms_preview *preview) {
    ms_names_free(preview->titles);
    ms_names_free(preview->cells);
    ms_names_free(preview->variables);
    free(preview->roles);
    *preview = (ms_preview){0};
}

void ms_preview_free(ms_preview *preview) {
    if (preview)
        ms_preview_release(preview);
    free(preview);
}
