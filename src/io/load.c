/* From a file or arrays to a dataset. Either may take its names from another file. */
#include "io/load.h"

#include "dataset/array.h"
#include "dataset/dataset.h"
#include "io/formats/cell_ranger.h"
#include "io/lists.h"

static ms_status read_file(ms_reader *reader) {
    const ms_format *format = NULL;
    MS_TRY(ms_detect_format(reader, &format));
    MS_TRY(ms_read_format(reader, format));
    return format == &ms_format_market ? ms_read_cell_lists(reader) : MS_OK;
}

ms_status ms_read_input(const ms_attachment *input, ms_source *source, ms_reader *reader) {
    reader->read_names = ms_read_names_file;
    if (input->arrays)
        return ms_arrays_read(reader, input->arrays);
    *source = ms_source_memory(input->name, input->bytes, input->size, reader->context);
    reader->source = source;
    reader->line = &source->line;
    if (!input->bytes)
        MS_TRY(ms_source_open_input(source, input->name, reader->context));
    return read_file(reader);
}

ms_status ms_close_input(const ms_attachment *input, ms_reader *reader, ms_status status) {
    ms_blame(reader->source ? reader->source->name : input->name, status, reader->context);
    ms_reader_release(reader);
    if (reader->source)
        ms_source_close(reader->source);
    return status;
}

static ms_status load(const ms_attachment *input, const ms_load_options *options,
                      ms_dataset **dataset, ms_context *context) {
    if (ms_asks_for_layers(options))
        return ms_load_layers(input, 1, options, dataset, context);
    ms_source source;
    ms_reader reader = {.options = options, .context = context};
    ms_status status = ms_read_input(input, &source, &reader);
    return ms_close_input(input, &reader, ms_dataset_create(&reader, status, dataset));
}

ms_status ms_load(const char *path, const ms_load_options *options, ms_dataset **dataset,
                  ms_context *context) {
    return load(&(ms_attachment){.name = path}, options, dataset, context);
}

ms_status ms_load_memory(const char *name, const void *bytes, size_t size,
                         const ms_load_options *options, ms_dataset **dataset,
                         ms_context *context) {
    return load(&(ms_attachment){name, .bytes = bytes ? bytes : "", .size = size}, options, dataset,
                context);
}

ms_status ms_load_arrays(const char *name, const ms_arrays *arrays, const ms_load_options *options,
                         ms_dataset **dataset, ms_context *context) {
    return load(&(ms_attachment){name, .arrays = arrays}, options, dataset, context);
}

ms_status ms_preview_read(const ms_input *file, const ms_load_options *options,
                          ms_preview **preview, ms_context *context) {
    *preview = NULL;
    const ms_attachment *input =
        &(ms_attachment){file->name, .bytes = file->bytes, .size = file->size};
    ms_source source;
    ms_reader reader = {.options = options, .context = context, .previewing = true};
    ms_status status = ms_read_input(input, &source, &reader);
    if (status != MS_CANCELLED && status != MS_ERROR_SYSTEM && status != MS_ERROR_MEMORY)
        status = ms_preview_take(&reader, preview);
    return ms_close_input(input, &reader, status);
}
