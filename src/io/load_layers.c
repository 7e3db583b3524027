/* From a stack, or from several inputs, to one dataset. */
#include <stdio.h>

#include "dataset/layers/stack.h"
#include "io/lists.h"
#include "io/load.h"
#include "io/write/paths.h"

static void drop_extension(char *name) {
    char *dot = strrchr(name, '.');
    if (dot && dot > name && !strchr(dot, '/'))
        *dot = '\0';
}

/* A file's layer goes by its path, past the shared folders and without extensions. A name such as
 * <array> only stands in for one. */
static void name_layer(const ms_attachment *input, size_t shared, char title[MS_MAX_NAME]) {
    bool is_file = !input->bytes && !input->arrays;
    snprintf(title, MS_MAX_NAME, "%s", *input->name == '<' ? "" : input->name + shared);
    if (is_file && ms_ends_with(title, ".gz"))
        drop_extension(title);
    if (is_file)
        drop_extension(title);
}

/* The whole gets the preview of its first input. */
static ms_status add_input(ms_reader *whole, const ms_attachment *input, const char *title) {
    ms_source source;
    ms_reader reader = {
        .options = whole->options, .context = whole->context, .stack = whole->stack};
    bool is_first = !whole->stack->format;
    ms_status status = ms_read_input(input, &source, &reader);
    if (status == MS_OK)
        status = ms_stack_take(&reader, title);
    if (status == MS_OK && is_first) {
        whole->preview = reader.preview;
        reader.preview = (ms_preview){0};
    }
    return ms_close_input(input, &reader, status);
}

ms_status ms_load_layers(const ms_attachment *inputs, int32_t count, const ms_load_options *options,
                         ms_dataset **dataset, ms_context *context) {
    *dataset = NULL;
    if (count < 1 || count > MS_MAX_LAYERS)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "layers need from 1 to %d inputs",
                       MS_MAX_LAYERS);
    ms_load_options own = *options;
    own.layered = count == 1;
    own.points_only = false;
    if (own.layering == MS_LAYERS_NONE)
        own.layering = own.windows ? MS_LAYERS_ORDERED : MS_LAYERS_UNORDERED;
    ms_stack stack = {.options = &own, .inputs = count};
    ms_reader whole = {
        .read_names = ms_read_names_file, .options = &own, .context = context, .stack = &stack};
    size_t shared = strlen(inputs->name);
    for (int32_t i = 0; i < count; i++)
        shared = ms_shared_folders(inputs->name, inputs[i].name, shared);
    ms_status status = MS_OK;
    for (int32_t i = 0; status == MS_OK && i < count; i++) {
        char title[MS_MAX_NAME];
        name_layer(&inputs[i], shared, title);
        status = add_input(&whole, &inputs[i], title);
    }
    status = ms_dataset_create(&whole, status, dataset);
    ms_stack_release(&stack);
    return count == 1 ? ms_blame(inputs->name, status, context) : status;
}
