/* Choosing among the arrays of one file. */
#include <stdlib.h>

#include <modscope/support.h>

#include "dataset/layers/stack.h"
#include "io/formats/array.h"

bool ms_variables_add(ms_variables *variables, const char *name, size_t length,
                      const ms_array *array) {
    if (!variables->names)
        variables->names = ms_names_new();
    if (!variables->names ||
        !MS_RESERVE(variables->arrays, variables->capacity, (size_t)variables->names->count + 1))
        return false;
    variables->arrays[variables->names->count] = *array;
    return ms_names_append(variables->names, name, length);
}

void ms_variables_release(ms_variables *variables) {
    ms_names_free(variables->names);
    free(variables->arrays);
}

typedef enum fitness { UNFIT, OBLONG, SQUARE } fitness;

static fitness fitness_of(const ms_array *array) {
    int axes = 0;
    bool square = false;
    for (int axis = 0; axis < array->rank; axis++) {
        axes += array->shape[axis] > 1;
        square |=
            axis > 0 && array->shape[axis] > 1 && array->shape[axis] == array->shape[axis - 1];
    }
    return axes < 2 || !ms_array_is_numeric(array) ? UNFIT : square ? SQUARE : OBLONG;
}

static bool is_stack(const ms_array *array) {
    int axes = 0;
    for (int axis = 0; axis < array->rank; axis++)
        axes += array->shape[axis] > 1;
    return axes == 3 && fitness_of(array) != UNFIT;
}

static ms_status ask(const ms_reader *reader, const ms_variables *variables, const char *list,
                     bool offers_layers) {
    const char *given = reader->options->variable;
    ms_status status =
        given ? MS_ASK(reader->context, 0, "there is no variable %s; the matrices are %s", given,
                       list)
              : MS_ASK(reader->context, 0,
                       "the file holds several matrices: %s; choose one with `variable=NAME`%s",
                       list, offers_layers ? MS_OR_LAYERS : "");
    for (int32_t i = 0; i < variables->names->count; i++)
        if (fitness_of(&variables->arrays[i]) != UNFIT)
            ms_offer_cell(reader->context, "variable",
                          ms_cell_of(ms_names_get(variables->names, i)));
    if (!given && offers_layers)
        ms_offer_layers(reader->context);
    return status;
}

/* The one asked for, or else the only matrix, or else the only square one. For layers it is the
 * only stack or, as -1, each of those that are as fit as *best. */
static ms_status choose(ms_reader *reader, const ms_variables *variables, int32_t *chosen,
                        fitness *best) {
    const char *given = reader->options->variable;
    int32_t counts[SQUARE + 1] = {0};
    int32_t last[SQUARE + 1] = {0};
    int32_t stacks = 0;
    int32_t last_stack = 0;
    char list[400] = "";
    *chosen = -1;
    reader->took_variable = true;
    for (int32_t i = 0; variables->names && i < variables->names->count; i++) {
        fitness fit = fitness_of(&variables->arrays[i]);
        counts[fit]++;
        last[fit] = i;
        stacks += is_stack(&variables->arrays[i]);
        last_stack = is_stack(&variables->arrays[i]) ? i : last_stack;
        if (fit != UNFIT) {
            ms_list_word(list, sizeof list, ms_cell_of(ms_names_get(variables->names, i)));
            MS_TRY(ms_preview_add_variable(reader, ms_names_get(variables->names, i)));
        }
        if (given && strcmp(given, ms_names_get(variables->names, i)) == 0)
            *chosen = i;
    }
    if (reader->previewing)
        return MS_DONE;
    bool features = reader->options->as == MS_AS_FEATURES || reader->options->as == MS_AS_BIPARTITE;
    *best = counts[SQUARE] && !(features && counts[OBLONG]) ? SQUARE : OBLONG;
    bool seeks_layers =
        !given && reader->stack && reader->stack->inputs == 1 && !reader->options->windows;
    if (seeks_layers && stacks == 0 && counts[*best] > 1)
        return MS_OK;
    if (seeks_layers && stacks == 1)
        *chosen = last_stack;
    else if (!given && counts[*best] == 1)
        *chosen = last[*best];
    if (*chosen < 0)
        return *list ? ask(reader, variables, list, stacks == 0 && ms_offers_layers(reader))
                     : MS_REFUSE(reader->context, 0,
                                 "the file holds no matrix of real numbers; save one as a plain "
                                 "array of doubles, and not as a table or an object");
    ms_detail(reader, "variable %s", ms_names_get(variables->names, *chosen));
    if (!given && counts[SQUARE] + counts[OBLONG] > 1)
        ms_note(reader, "`variable` chooses among %s", list);
    return MS_OK;
}

ms_status ms_variables_read(ms_reader *reader, const ms_variables *variables,
                            ms_status (*read)(ms_reader *, void *file, int32_t index), void *file) {
    int32_t chosen = 0;
    fitness best = SQUARE;
    MS_TRY(choose(reader, variables, &chosen, &best));
    if (chosen >= 0)
        return read(reader, file, chosen);
    ms_detail(reader, "a variable for each layer");
    for (int32_t i = 0; i < variables->names->count; i++)
        if (fitness_of(&variables->arrays[i]) == best) {
            MS_TRY(read(reader, file, i));
            MS_TRY(ms_stack_push(reader, ms_names_get(variables->names, i)));
        }
    return MS_OK;
}

int32_t ms_variables_find_names(const ms_reader *reader, const ms_variables *variables) {
    int32_t found = -1;
    for (int32_t i = 0; reader->content.layout != MS_EDGES && i < variables->names->count; i++) {
        const ms_array *array = &variables->arrays[i];
        if ((array->kind == 'U' || array->kind == 'S') &&
            ms_array_count(array) == reader->content.rows) {
            if (found >= 0)
                return -1;
            found = i;
        }
    }
    return found;
}
