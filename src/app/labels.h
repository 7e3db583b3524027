/* The label files that the settings name: --init, --pin and --reference. */
#ifndef APP_LABELS_H
#define APP_LABELS_H

#include "app/settings.h"
#include "base/memory.h"

/* The fields are those of an app_workspace. */
typedef struct app_labels {
    const int32_t **initial;
    int32_t initial_count;
    int32_t *pins, *reference;
    ms_names *classes;
    char *notes; /* NULL if there are none */
    ms_pool pool;
} app_labels;

/* Even when these two fail, what they store must be freed. */
ms_status app_labels_read(const app_settings *settings, const ms_names *nodes, app_labels **labels,
                          ms_context *context);
/* Only the reference carries over. */
ms_status app_labels_subset(const app_labels *whole, const int32_t *nodes, int32_t count,
                            app_labels **labels, ms_context *context);
void app_labels_free(app_labels *labels);

/* How to read the label file at `path`, which is one of the settings' own strings. */
ms_labeling_options app_labeling_options(const app_settings *settings, const char *path);

#endif
