/* HDF5 files of cells, as an input, and an .h5ad's `obs` as a table. */
#include "io/hdf5/format.h"

#include "io/hdf5/cells.h"

#ifdef HAVE_HDF5
#include <limits.h>
#include <unistd.h>

#include "io/sheet/records.h"

static ms_status read_store(ms_reader *reader, ms_store_use *use) {
    char path[PATH_MAX];
    MS_TRY(ms_source_spool(reader->source, path, sizeof path));
    reader->line = NULL;
    ms_status status = ms_with_store(path, false, use, reader, reader->context);
    if (!reader->source->is_file)
        unlink(path);
    return status;
}

static ms_status read_either(ms_store *store, const ms_item *root, void *reader) {
    ms_item obs;
    MS_TRY(ms_item_open(store, root, "obs", &obs));
    return (obs.kind ? ms_read_h5ad : ms_read_cell_ranger)(store, root, reader);
}

static ms_status read_hdf5(ms_reader *reader) {
    return read_store(reader, read_either);
}

static ms_status read_obs(ms_store *store, const ms_item *root, void *reader) {
    return ms_read_obs(store, root, reader);
}

ms_status ms_read_obs_alone(ms_reader *reader) {
    return read_store(reader, read_obs);
}
#else
static ms_status read_hdf5(ms_reader *reader) {
    return ms_refuse_without_hdf5(reader->context);
}

ms_status ms_read_obs_alone(ms_reader *reader) {
    return read_hdf5(reader);
}
#endif

static bool matches_hdf5(const ms_source *source) {
    return ms_source_begins(source, "\x89HDF", 4);
}

const ms_format ms_format_hdf5 = {"hdf5", false, matches_hdf5, read_hdf5};
