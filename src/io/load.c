/* From a file to a dataset: find its format, read it, decide what it means, and transform it. */
#include "base/escape.h"
#include "dataset/dataset.h"
#include "io/lists.h"

ms_load_options ms_load_defaults(void) {
    return (ms_load_options){.slice = -1};
}

static void note_foreign_bytes(ms_reader *reader, const ms_names *names) {
    for (int32_t i = 0; i < names->count; i++)
        if (!ms_is_utf8(ms_names_get(names, i))) {
            ms_note(reader,
                    "names such as %.60s are not UTF-8: give their `encoding`, such as CP1252",
                    ms_names_get(names, i));
            return;
        }
}

static ms_status read_meaning(ms_reader *reader, ms_meaning *meaning) {
    const ms_format *format = NULL;
    MS_TRY(ms_detect_format(reader, &format));
    MS_TRY(format->read(reader));
    reader->source->line = 0;
    MS_TRY(ms_report(reader->context, "building the graph", 0));
    MS_TRY(ms_interpret(reader, meaning));
    if (meaning->graph && ms_graph_describe(meaning->graph)->edges == 0)
        return MS_REFUSE(reader->context, 0,
                         "the graph has %lld node%s and no edges, so modularity is undefined",
                         MS_PLURAL(meaning->names->count));
    note_foreign_bytes(reader, meaning->names);
    meaning->format = reader->format;
    meaning->notes = ms_notes_text(&reader->notes, meaning->summary);
    return meaning->notes ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

/* Closes the source, which `status` says was opened or not. */
static ms_status load(ms_source *source, ms_status status, const ms_load_options *options,
                      ms_dataset **dataset) {
    *dataset = NULL;
    ms_reader reader = ms_reader_of(source, options);
    reader.read_names = ms_read_names_file;
    ms_meaning *meaning = ms_meaning_new();
    if (status == MS_OK)
        status = meaning ? read_meaning(&reader, meaning) : MS_FAIL_MEMORY(reader.context);
    ms_reader_release(&reader);
    if (status == MS_OK)
        status = ms_dataset_create(meaning, &options->transform, dataset, reader.context);
    ms_meaning_release(meaning);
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
