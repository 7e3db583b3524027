/* Which operands are inputs, and which are partitions. */
#include <string.h>
#include <sys/stat.h>

#include "analysis/examples.h"
#include "analysis/labels.h"
#include "base/context.h"

static const char no_labels[] = "none";

size_t ms_settings_file_count(const ms_settings *settings) {
    size_t count = settings->operands.count;
    if (settings->example || settings->command == MS_COMMAND_COMPARE)
        return 0;
    if (count <= 1 || settings->labels.count > 0)
        return count;
    switch (settings->command) {
    case MS_COMMAND_SCORE:
    case MS_COMMAND_SILHOUETTE:
        return count - 1;
    case MS_COMMAND_SIGNIFICANCE:
    case MS_COMMAND_DESCRIBE:
        return count == 2 ? 1 : count;
    case MS_COMMAND_CONSENSUS:
        return 1;
    default:
        return count;
    }
}

const char *ms_settings_file_at(const ms_settings *settings, size_t index) {
    return index < ms_settings_file_count(settings) ? settings->operands.at[index] : NULL;
}

const char *ms_settings_file(const ms_settings *settings) {
    return ms_settings_file_at(settings, 0);
}

const char *const *ms_settings_label_files(const ms_settings *settings, size_t *count) {
    const ms_texts *labels = &settings->labels;
    size_t files = ms_settings_file_count(settings);
    if (labels->count > 0) {
        *count = strcmp(*labels->texts, no_labels) == 0 ? 0 : (size_t)labels->count;
        return *count > 0 ? labels->texts : NULL;
    }
    *count = settings->operands.count - files;
    return *count > 0 ? settings->operands.at + files : NULL;
}

bool ms_settings_imply_layers(const ms_settings *settings) {
    const ms_load_options *load = &settings->load;
    return settings->example && ms_settings_example(settings)->layered &&
           !ms_asks_for_layers(load) && !load->layer && !load->relation;
}

bool ms_settings_have_layers(const ms_settings *settings) {
    return ms_settings_imply_layers(settings) ||
           (ms_asks_for_layers(&settings->load) && !settings->load.average);
}

bool ms_settings_have_many_files(const ms_settings *settings) {
    bool takes_many = settings->command == MS_COMMAND_CLUSTER ||
                      settings->command == MS_COMMAND_SCORE ||
                      settings->command == MS_COMMAND_SIGNIFICANCE;
    return takes_many && !ms_asks_for_layers(&settings->load) &&
           (ms_settings_file_count(settings) > 1 || settings->assignments);
}

/* A square of labels is more likely a matrix. */
static bool reads_as_labels(const ms_settings *settings, const char *path, ms_context *context) {
    ms_labeling_options options = {.column = settings->column,
                                   .encoding = settings->load.encoding,
                                   .several = ms_settings_have_layers(settings)};
    ms_input input = ms_settings_input(settings, path);
    ms_labeling *file = NULL;
    bool read = ms_labeling_read(&input, &options, NULL, &file, context) == MS_OK &&
                file->layers != file->nodes;
    ms_labeling_free(file);
    return read;
}

/* A partition, read as edges, joins each node to one label and so has no cycles to spare. */
static bool reads_as_graph(const ms_settings *settings, const char *path, ms_context *context) {
    ms_load_options options = settings->load;
    options.layering = MS_LAYERS_NONE;
    options.average = false;
    options.windows = options.names_file = NULL;
    ms_dataset *dataset = NULL;
    if (ms_load(path, &options, &dataset, context) != MS_OK)
        return false;
    const ms_graph_info *info = ms_graph_describe(ms_dataset_source(dataset));
    ms_reading reading = ms_dataset_reading(dataset);
    bool is_graph = reading == MS_AS_FEATURES
                        ? options.construction.similarity != MS_SIMILARITY_KNN
                        : reading == MS_AS_MATRIX || info->edges > info->nodes;
    ms_dataset_free(dataset);
    return is_graph;
}

static bool is_in_doubt(const ms_settings *settings) {
    bool joins = ms_asks_for_layers(&settings->load);
    bool takes_more = settings->command == MS_COMMAND_SIGNIFICANCE ||
                      (joins && (settings->command == MS_COMMAND_DESCRIBE ||
                                 settings->command == MS_COMMAND_CONSENSUS));
    if (!takes_more || settings->labels.count > 0 || settings->operands.count < 2 ||
        ms_settings_file_count(settings) != 1)
        return false;
    const char *second = settings->operands.at[1];
    struct stat facts;
    return !ms_is_saved_exploration(*settings->operands.at) && !ms_is_saved_exploration(second) &&
           !ms_settings_is_attached(settings, second) && strcmp(second, "-") != 0 &&
           stat(second, &facts) == 0 && S_ISREG(facts.st_mode);
}

ms_status ms_settle_operands(const ms_settings *settings, ms_settings **settled,
                             ms_context *context) {
    if (!is_in_doubt(settings) || reads_as_labels(settings, settings->operands.at[1], context) ||
        !reads_as_graph(settings, settings->operands.at[1], context)) {
        *settled = ms_shared_hold(settings);
        return MS_OK;
    }
    MS_TRY(ms_settings_copy(settings, settled, context));
    ms_status status = ms_settings_set(*settled, "labels", no_labels, context);
    *settled = ms_shared_result(*settled, status);
    return status;
}
