/* From a file or arrays to a dataset. Either may take its names from another file. */
#include "dataset/array.h"
#include "dataset/dataset.h"
#include "io/lists.h"

static ms_status read_file(ms_reader *reader) {
    const ms_format *format = NULL;
    MS_TRY(ms_detect_format(reader, &format));
    return ms_read_format(reader, format);
}

/* Closes the source, which `status` says was opened or not. */
static ms_status load(ms_source *source, ms_status status, const ms_load_options *options,
                      ms_dataset **dataset) {
    ms_reader reader = ms_reader_of(source, options);
    reader.read_names = ms_read_names_file;
    status = ms_dataset_create(&reader, status == MS_OK ? read_file(&reader) : status, dataset);
    ms_blame(source->name, status, reader.context);
    ms_source_close(source);
    return status;
}

ms_status ms_load(const char *path, const ms_load_options *options, ms_dataset **dataset,
                  ms_context *context) {
    ms_source source;
    ms_status status = ms_source_open(&source, path, context);
    return load(&source, status, options, dataset);
}

ms_status ms_load_memory(const char *name, const void *bytes, size_t size,
                         const ms_load_options *options, ms_dataset **dataset,
                         ms_context *context) {
    ms_source source = ms_source_memory(name, bytes, size, context);
    return load(&source, MS_OK, options, dataset);
}

ms_status ms_preview_read(const ms_input *input, const ms_load_options *options,
                          ms_preview **preview, ms_context *context) {
    *preview = NULL;
    ms_source source = ms_source_memory(input->name, input->bytes, input->size, context);
    ms_status status = input->bytes ? MS_OK : ms_source_open(&source, input->name, context);
    ms_reader reader = ms_reader_of(&source, options);
    reader.previewing = true;
    if (status == MS_OK)
        status = read_file(&reader);
    if (status != MS_CANCELLED && status != MS_ERROR_SYSTEM && status != MS_ERROR_MEMORY)
        status = ms_preview_take(&reader, preview);
    ms_blame(source.name, status, context);
    ms_reader_release(&reader);
    ms_source_close(&source);
    return status;
}

ms_status ms_load_arrays(const char *name, const ms_arrays *arrays, const ms_load_options *options,
                         ms_dataset **dataset, ms_context *context) {
    ms_reader reader = {.read_names = ms_read_names_file, .options = options, .context = context};
    ms_status status = ms_arrays_read(&reader, arrays);
    return ms_blame(name, ms_dataset_create(&reader, status, dataset), context);
}
