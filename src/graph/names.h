/* The inside of an ms_names, which also serves as a plain list of strings. */
#ifndef MS_GRAPH_NAMES_H
#define MS_GRAPH_NAMES_H

#include <modscope/graph.h>

typedef struct ms_name_slot {
    uint32_t hash;
    int32_t number; /* from 1; 0 for a free slot */
} ms_name_slot;

struct ms_names {
    int32_t count;
    char *text;    /* every string, each with its NUL */
    size_t *start; /* count + 1 offsets into `text` */
    size_t text_capacity, start_capacity;
    /* ms_names_find needs either these, or strings that rise by length and then by bytes. */
    ms_name_slot *slots;
    size_t slot_count;
    ms_names *ids; /* what the input's edges call the nodes, if that is not their names; or NULL */
};

/* Those that return a pointer or a bool give NULL or false when memory runs out. */
ms_names *ms_names_new(void);
/* The integers from `first`, which is not negative. */
ms_names *ms_names_numbered(int32_t count, int32_t first);
/* Both are searchable. */
ms_names *ms_names_subset(const ms_names *names, const int32_t *nodes, int32_t count);
ms_names *ms_names_copy(const ms_names *names);

/* If all these distinct names are whole numbers without leading zeros, replaces the list with one
 * in which they rise, and gives each name's new place. Otherwise *sorted is false. */
ms_status ms_names_sort_integers(ms_names **names, int32_t *places, bool *sorted,
                                 ms_context *context);

/* Whether the names are the integers from `first`, in order. */
bool ms_names_count_from(const ms_names *names, uint64_t first);

/* These look for no repeats. Call ms_names_index before searching, unless the strings rise. */
bool ms_names_append(ms_names *names, const char *text, size_t length);
bool ms_names_append_integer(ms_names *names, uint64_t integer);
void ms_names_drop_first(ms_names *names);
/* Makes a list searchable, and returns how many strings repeat an earlier one, or -1 when memory
 * runs out. The first such string and its earlier copy go into `pair`, earlier first,
 * unless that is NULL. */
int32_t ms_names_index(ms_names *names, int32_t pair[2]);

/* For names that only ever grew this way: the number of each string of `list`, added if new. */
bool ms_names_intern(ms_names *names, const ms_names *list, int32_t *numbers);

static inline size_t ms_names_length(const ms_names *names, int32_t node) {
    return names->start[node + 1] - names->start[node] - 1;
}

/* Writes up to 20 digits and no NUL, and returns how many. */
size_t ms_format_unsigned(uint64_t integer, char *text);

#endif
