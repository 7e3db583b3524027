/* Reads any bytes as labels, alone and for given nodes, and as a file of names. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "io/lists.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void read_labels(const char *path, const ms_names *nodes) {
    ms_context context = {.threads = 1};
    ms_labeling *labeling = NULL;
    ms_labeling_load(path, &(ms_labeling_options){0}, nodes, &labeling, &context);
    for (int32_t i = 0; labeling && i < labeling->nodes; i++)
        if (labeling->labels[i] < -1 || labeling->labels[i] >= labeling->clusters)
            abort();
    ms_labeling_free(labeling);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    int descriptor = memfd_create("input", 0);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    ms_context context = {.threads = 1};
    ms_names *nodes = NULL;
    ms_names *names = NULL;
    if (write(descriptor, bytes, size) != (ssize_t)size ||
        ms_names_create((const char *[]){"a", "b", "1"}, 3, &nodes, &context) != MS_OK)
        abort();
    read_labels(path, nodes);
    read_labels(path, NULL);
    ms_read_names_file(&(ms_load_options){.names_file = path}, 3, &names, &context);
    ms_names_free(names);
    ms_names_free(nodes);
    close(descriptor);
    return 0;
}
