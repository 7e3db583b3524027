/* What the rest of the library sees of HDF5. Without it, each of these refuses. */
#ifndef MS_IO_HDF5_FORMAT_H
#define MS_IO_HDF5_FORMAT_H

#include "io/reader.h"

extern const ms_format ms_format_hdf5;

/* For a source of that format: reads only the names and the annotations of an .h5ad's cells. */
ms_status ms_read_obs_alone(ms_reader *reader);

#endif
