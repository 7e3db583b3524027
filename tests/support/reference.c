#include "support/reference.h"

#include <stdio.h>
#include <string.h>

#include <modscope/support.h>

enum { NAME, FUNCTION, INPUTS, PARAMETERS, EXPECTED, TOLERANCE, FIELDS, MAX_CASES = 400 };

typedef struct row {
    const char *fields[FIELDS];
    const reference_function *function;
} row;

static char *read_text(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/data/reference/%s", TEST_SOURCE, name);
    FILE *file = fopen(path, "r");
    require(file, "cannot open %s", path);
    char *text = NULL;
    size_t size = 0;
    require(getdelim(&text, &size, '\0', file) > 0, "cannot read %s", path);
    fclose(file);
    return text;
}

static reference_table parse_table(const char *text) {
    reference_table table = {.values = ms_allocate(strlen(text), sizeof(double)),
                             .labels = ms_allocate(strlen(text), sizeof(int32_t))};
    require(table.values && table.labels, "out of memory");
    int32_t count = 0;
    while (*text) {
        char *end = NULL;
        double value = strtod(text, &end);
        require(end > text, "not a number: %.20s", text);
        table.values[count] = value;
        table.labels[count++] = fabs(value) < INT32_MAX ? (int32_t)value : -1;
        table.rows += *end != ',';
        text = *end ? end + 1 : end;
    }
    require(table.rows > 0, "an empty table");
    table.columns = count / table.rows;
    return table;
}

reference_table reference_read(const char *name) {
    char *text = read_text(name);
    reference_table table = parse_table(text);
    free(text);
    return table;
}

void reference_release(reference_table *table) {
    free(table->values);
    free(table->labels);
}

bool reference_has(const reference_case *test, const char *assignment) {
    return strstr(test->parameters, assignment) != NULL;
}

double reference_parameter(const reference_case *test, const char *name) {
    const char *found = strstr(test->parameters, name);
    while (found && found > test->parameters && found[-1] != ';')
        found = strstr(found + 1, name);
    require(found, "no parameter %s", name);
    return strtod(found + strlen(name) + 1, NULL);
}

ms_graph *reference_graph(const reference_case *test, ms_storage storage) {
    const double *weights = test->inputs[0].values;
    int32_t n = test->inputs[0].rows;
    ms_graph_options options = {.keep_diagonal = true, .storage = storage};
    for (int32_t i = 0; i < n; i++)
        for (int32_t j = 0; j < i; j++)
            options.directed |= weights[i * n + j] != weights[j * n + i];
    ms_context context = {0};
    ms_graph *graph = NULL;
    assert_ok(ms_graph_from_matrix(n, weights, &options, &graph, &context));
    return graph;
}

void reference_expect(const reference_case *test, const double *values, size_t count) {
    assert_int_equal(count, (size_t)test->expected.rows * (size_t)test->expected.columns);
    for (size_t i = 0; i < count; i++)
        if (isnan(test->expected.values[i]))
            assert_true(isnan(values[i]));
        else
            assert_near(values[i], test->expected.values[i], test->tolerance);
}

static void run_row(void **state) {
    const row *line = *state;
    const char *expected = line->fields[EXPECTED];
    reference_case test = {.parameters = line->fields[PARAMETERS],
                           .expected = strstr(expected, ".csv") ? reference_read(expected)
                                                                : parse_table(expected),
                           .tolerance = strtod(line->fields[TOLERANCE], NULL)};
    char names[256];
    snprintf(names, sizeof names, "%s", line->fields[INPUTS]);
    char *rest = names;
    for (int i = 0; i < 2 && rest; i++)
        test.inputs[i] = reference_read(strsep(&rest, ","));
    line->function->check(&test);
    reference_release(&test.inputs[0]);
    reference_release(&test.inputs[1]);
    reference_release(&test.expected);
}

int reference_run(const reference_function *functions, size_t count) {
    static row rows[MAX_CASES];
    static struct CMUnitTest tests[MAX_CASES];
    size_t cases = 0;
    char *text = read_text("expected.tsv");
    for (char *rest = text; rest && *rest && cases < MAX_CASES;) {
        char *line = strsep(&rest, "\n");
        row *next = &rows[cases];
        for (int field = 0; field < FIELDS; field++)
            next->fields[field] = strsep(&line, "\t");
        for (size_t i = 0; i < count; i++)
            if (strcmp(functions[i].name, next->fields[FUNCTION]) == 0) {
                next->function = &functions[i];
                tests[cases++] = (struct CMUnitTest){
                    .name = next->fields[NAME], .test_func = run_row, .initial_state = next};
            }
    }
    int failed = cases ? _cmocka_run_group_tests("reference", tests, cases, NULL, NULL) : 1;
    free(text);
    return failed;
}
