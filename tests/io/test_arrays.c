/* Arrays in memory mean what the same numbers mean in a file. */
#include "base/random.h"
#include "io/files.h"

enum { TRIALS = 1500, MOST = 9, SLICES = 2 };

static const char *const words[] = {"ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "ibis"};

typedef struct table {
    int rows, columns;
    double cells[MOST][MOST];
} table;

/* The kinds of table that are told apart. */
enum { SYMMETRIC, UPPER, ASYMMETRIC, DISTANCES, OBLONG, IDS, KINDS };

/* Every value is exact in single precision and in a few decimals. */
static table random_table(ms_random *random, int kinds) {
    int kind = ms_random_below(random, kinds);
    table made = {.rows = 5 + ms_random_below(random, MOST - 4)};
    made.columns = kind == OBLONG ? made.rows - 1 - ms_random_below(random, 2)
                   : kind == IDS  ? 2 + ms_random_below(random, 2)
                                  : made.rows;
    for (int i = 0; i < made.rows; i++)
        for (int j = 0; j < made.columns; j++) {
            double value = ms_random_below(random, 3) ? ms_random_below(random, 40) - 3.25 : 0;
            if (kind == IDS)
                value = ms_random_below(random, MOST);
            else if (kind == DISTANCES)
                value = abs(i - j) * 1.25;
            else if (j < i && kind <= UPPER)
                value = kind == UPPER ? 0 : made.cells[j][i];
            made.cells[i][j] = value;
        }
    if (ms_random_below(random, 8) == 0)
        made.cells[1][1 + ms_random_below(random, 2)] = ms_random_below(random, 2) ? NAN : INFINITY;
    return made;
}

static ms_load_options random_options(ms_random *random) {
    ms_load_options options = ms_load_defaults();
    if (ms_random_below(random, 2))
        options.as = (ms_reading)ms_random_below(random, MS_AS_BIPARTITE + 1);
    options.directed = ms_random_below(random, 6) == 0;
    options.keep_diagonal = ms_random_below(random, 3) == 0;
    options.nodes_are_columns = ms_random_below(random, 10) == 0;
    options.transform.negative = (ms_negative)ms_random_below(random, 3);
    return options;
}

/* Spells all that a load gave, but for what tells the format: the details in parentheses. */
static void spell_outcome(ms_status status, ms_dataset *dataset, const ms_error *error, char *text,
                          size_t size) {
    FILE *out = fmemopen(text, size, "w");
    require(out, "cannot open a stream");
    fprintf(out, "status %d", status);
    for (int i = 0; status != MS_OK && i < error->choice_count; i++)
        fprintf(out, " %s=%s", error->choices[i].option, error->choices[i].value);
    if (status == MS_OK) {
        char graph[4096];
        const char *notes = ms_dataset_notes(dataset);
        fprintf(out, " as %d %.*s%s%s", ms_dataset_reading(dataset), (int)strcspn(notes, "("),
                notes, strchr(notes, '\n'), spell_graph(dataset, graph, sizeof graph));
        for (int32_t i = 0; i < ms_names_count(ms_dataset_names(dataset)); i++)
            fprintf(out, " %d", ms_graph_side(ms_dataset_graph(dataset), i));
    }
    fclose(out);
    ms_dataset_free(dataset);
}

/* Closes the file, which is "saved". Returns whether the two were loaded, and not refused. */
static bool assert_same(const ms_arrays *arrays, FILE *file, const ms_load_options *options) {
    require(fclose(file) == 0, "cannot write");
    char outcomes[2][8192];
    ms_status status = MS_OK;
    for (int k = 0; k < 2; k++) {
        ms_context context = {0};
        ms_dataset *dataset = NULL;
        status = k ? ms_load("saved", options, &dataset, &context)
                   : ms_load_arrays("", arrays, options, &dataset, &context);
        spell_outcome(status, dataset, &context.error, outcomes[k], sizeof outcomes[k]);
    }
    assert_string_equal(outcomes[0], outcomes[1]);
    return status == MS_OK;
}

static FILE *create(void) {
    FILE *file = fopen("saved", "we");
    require(file, "cannot write");
    return file;
}

/* With `slices`, the table is the last of a stack of zeros. */
static FILE *save_npy(const table *cells, int slices) {
    enum { HEADER = 118 };
    char header[HEADER];
    snprintf(header, sizeof header, "{'descr':'=f8','fortran_order':False,'shape':(%d,%d,%d)}",
             slices, cells->rows, cells->columns);
    FILE *file = create();
    fprintf(file, "\x93NUMPY\x01%c%c%c%-*s", 0, HEADER, 0, HEADER, header);
    for (int i = -cells->rows * (slices - 1); i < cells->rows; i++)
        fwrite(i < 0 ? (double[MOST]){0} : cells->cells[i], sizeof(double), (size_t)cells->columns,
               file);
    return file;
}

/* Gives the arrays names, in either order and now and then with a repeat, and saves the table. */
static FILE *save_named(const table *cells, ms_random *random, const char *names[2][MOST],
                        ms_arrays *arrays) {
    int turn = ms_random_below(random, 2);
    for (int i = 0; i < MOST; i++) {
        names[0][i] = words[i];
        names[1][i] = words[(i + turn) % cells->columns];
    }
    if (ms_random_below(random, 8) == 0)
        names[0][3] = names[0][1];
    arrays->row_names = (ms_texts){names[0], cells->rows};
    arrays->column_names = (ms_texts){names[1], cells->columns};
    FILE *file = create();
    for (int j = 0; j < cells->columns; j++)
        fprintf(file, ",%s", names[1][j]);
    for (int i = 0; i < cells->rows; i++) {
        fprintf(file, "\n%s", names[0][i]);
        for (int j = 0; j < cells->columns; j++)
            fprintf(file, ",%.2f", cells->cells[i][j]);
    }
    return file;
}

static void dense_arrays_equal_files(void **state) {
    (void)state;
    int loaded = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        ms_random random = ms_random_seeded(1, (uint64_t)trial);
        bool named = trial % 3 == 0;
        table cells = random_table(&random, named ? IDS : KINDS);
        ms_load_options options = random_options(&random);
        /* Row-major doubles; or floats by columns, with gaps, whose rows run backwards. */
        double packed[SLICES * MOST * MOST] = {0};
        float turned[SLICES][MOST][MOST] = {0};
        int slices = named ? 1 : 1 + ms_random_below(&random, SLICES);
        for (int i = 0; i < cells.rows; i++)
            for (int j = 0; j < cells.columns; j++) {
                packed[((slices - 1) * cells.rows + i) * cells.columns + j] = cells.cells[i][j];
                turned[slices - 1][j][MOST - 1 - i] = (float)cells.cells[i][j];
            }
        ms_arrays arrays = {.shape = {slices, cells.rows, cells.columns},
                            .values = {.data = packed}};
        const int64_t strides[] = {sizeof turned[0], -(int64_t)sizeof(float), sizeof turned[0][0]};
        if (ms_random_below(&random, 2)) {
            arrays.values = (ms_numbers){&turned[0][0][MOST - 1], MS_FLOAT32};
            arrays.strides = strides;
        }
        options.slice = slices > 1 && trial % 10 ? 1 : -1;
        if (named && options.as == MS_AS_EDGES)
            continue;
        const char *names[2][MOST];
        FILE *file = named ? save_named(&cells, &random, names, &arrays) : save_npy(&cells, slices);
        loaded += assert_same(&arrays, file, &options);
    }
    assert_in_range(loaded, TRIALS / 4, TRIALS - TRIALS / 4);
}

/* The cells that are not zero, by rows but from the last column, in indices of both sizes. */
typedef struct entries {
    int count;
    int32_t offsets[MOST + 1], rows[MOST * MOST];
    int64_t columns[MOST * MOST];
    double values[MOST * MOST];
} entries;

static entries entries_of(const table *cells, bool crossing) {
    entries list = {0};
    for (int i = 0; i < cells->rows; list.offsets[++i] = list.count)
        for (int j = cells->columns; j-- > 0;)
            if (cells->cells[i][j] != 0 && (!crossing || (i + j) % 2)) {
                list.rows[list.count] = i;
                list.columns[list.count] = j;
                list.values[list.count++] = cells->cells[i][j];
            }
    return list;
}

static void csr_equals_files(void **state) {
    (void)state;
    static const char *const from_one[] = {"1", "2", "3", "4", "5", "6", "7", "8", "9"};
    int loaded = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        ms_random random = ms_random_seeded(2, (uint64_t)trial);
        table cells = random_table(&random, KINDS);
        ms_load_options options = random_options(&random);
        entries list = entries_of(&cells, false);
        list.columns[1] = trial % 5 ? list.columns[1] : list.columns[0]; /* mostly a repeat */
        bool pattern = trial % 4 == 0;
        ms_arrays arrays = {.form = MS_ARRAYS_CSR,
                            .shape = {cells.rows, cells.columns},
                            .count = list.count,
                            .values = {.data = pattern ? NULL : list.values},
                            .rows = {list.offsets, MS_INT32},
                            .columns = {list.columns, MS_INT64},
                            .row_names = {from_one, cells.rows},
                            .column_names = {from_one, cells.columns}};
        /* Names would make a square of it, and the file has only numbers. */
        if (cells.rows != cells.columns && options.as != MS_AS_DETECTED &&
            options.as != MS_AS_BIPARTITE && options.as != MS_AS_FEATURES)
            continue;
        FILE *file = create();
        fprintf(file, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", cells.rows,
                cells.columns, list.count);
        for (int k = 0; k < list.count; k++)
            fprintf(file, "%d %d %g\n", list.rows[k] + 1, (int)list.columns[k] + 1,
                    pattern ? 1 : list.values[k]);
        loaded += assert_same(&arrays, file, &options);
    }
    assert_in_range(loaded, TRIALS / 4, TRIALS - TRIALS / 8);
}

static void edges_equal_files(void **state) {
    (void)state;
    int loaded = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        ms_random random = ms_random_seeded(3, (uint64_t)trial);
        table cells = random_table(&random, IDS);
        ms_load_options options = random_options(&random);
        options.weight = trial % 7 ? NULL : "none";
        entries list = entries_of(&cells, trial % 2);
        ms_arrays arrays = {.form = MS_ARRAYS_EDGES,
                            .shape = {MOST},
                            .count = list.count,
                            .values = {.data = list.values},
                            .rows = {list.rows, MS_INT32},
                            .columns = {list.columns, MS_INT64},
                            .directed = trial % 3 == 0,
                            .row_names = {words, MOST}};
        FILE *file = create();
        fprintf(file,
                "<graphml><key id='w' for='edge' attr.name='weight'/>"
                "<graph edgedefault='%sdirected'>",
                arrays.directed ? "" : "un");
        for (int i = 0; i < MOST; i++)
            fprintf(file, "<node id='%s'/>", words[i]);
        for (int k = 0; k < list.count; k++)
            fprintf(file, "<edge source='%s' target='%s'><data key='w'>%g</data></edge>",
                    words[list.rows[k]], words[list.columns[k]], list.values[k]);
        fputs("</graph></graphml>", file);
        loaded += assert_same(&arrays, file, &options);
    }
    assert_in_range(loaded, TRIALS / 4, TRIALS - TRIALS / 8);
}

static void assert_loads(ms_arrays arrays, const char *graph, const char *notes) {
    ms_context context = {0};
    ms_load_options options = ms_load_defaults();
    ms_dataset *dataset = NULL;
    char text[256];
    assert_ok(ms_load_arrays("", &arrays, &options, &dataset, &context));
    assert_string_equal(spell_graph(dataset, text, sizeof text), graph);
    assert_mentions(ms_dataset_notes(dataset), notes);
    ms_dataset_free(dataset);
}

static void assert_refused(ms_arrays arrays, const char *facts) {
    ms_context context = {0};
    ms_load_options options = ms_load_defaults();
    ms_dataset *dataset = NULL;
    assert_int_not_equal(ms_load_arrays("data", &arrays, &options, &dataset, &context), MS_OK);
    assert_null(dataset);
    assert_error_mentions(&context.error, facts);
}

static void arrays_are_checked(void **state) {
    (void)state;
    ms_arrays upper = {.shape = {3, 3},
                       .values = {(uint8_t[]){0, 1, 0, 0, 0, 5, 0, 0, 0}, MS_UINT8}};
    assert_loads(upper, "0-1:1 1-2:5", "mirrored the upper triangle");
    upper.row_names = (ms_texts){words, 2};
    assert_refused(upper, "data:0: found 2 names for 3 rows");
    assert_refused((ms_arrays){.shape = {3, 3}}, "needs values");
    assert_refused((ms_arrays){.shape = {-3, 3}}, "negative");
    assert_refused((ms_arrays){.shape = {4, 2},
                               .values = {.data = (double[]){0, 1, 1, 2, 2, 3, 3, 0}},
                               .column_names = {words, 2}},
                   "[as=edges] [as=features]");

    int32_t rows[] = {0, 1, 2, 2};
    int32_t columns[] = {1, 2};
    ms_arrays list = {.form = MS_ARRAYS_EDGES,
                      .shape = {4},
                      .count = 2,
                      .rows = {rows, MS_INT32},
                      .columns = {columns, MS_INT32},
                      .sides = (uint8_t[]){1, 0, 1, 1}};
    assert_loads(list, "0-1:1 1-2:1 3", "a bipartite graph of 1 and 3 nodes");
    list.sides = (uint8_t[]){1, 1, 0, 0};
    assert_refused(list, "the same side");
    list.sides = NULL;
    list.shape[0] = list.shape[1] = 2;
    assert_refused(list, "edge 1 has an end outside 0 to 1");
    list.form = MS_ARRAYS_CSR;
    assert_refused(list, "entry 1 lies outside");
    rows[1] = 3;
    assert_refused(list, "offsets do not rise");
    list.rows.type = MS_FLOAT32;
    assert_refused(list, "32 or 64 bits");
}

static void accessors_check_their_indices(void **state) {
    (void)state;
    ms_context context = {0};
    ms_load_options options = ms_load_defaults();
    ms_dataset *dataset = NULL;
    ms_dataset *part = NULL;
    assert_ok(ms_load(save("saved", "a b\nb c\n"), &options, &dataset, &context));
    const ms_graph *graph = ms_dataset_graph(dataset);
    const int32_t outside[] = {-1, 3, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < MS_COUNT(outside); i++) {
        assert_true(isnan(ms_graph_weight(graph, outside[i], 0)));
        assert_true(isnan(ms_graph_weight(graph, 0, outside[i])));
        assert_true(ms_graph_is_isolated(graph, outside[i]));
        assert_true(ms_graph_side(graph, outside[i]) == -1);
        assert_null(ms_names_get(ms_dataset_names(dataset), outside[i]));
        assert_int_equal(ms_dataset_subset(dataset, &outside[i], 1, &part, &context),
                         MS_ERROR_ARGUMENT);
    }
    assert_int_equal(ms_dataset_subset(dataset, (int32_t[]){1, 1}, 2, &part, &context),
                     MS_ERROR_ARGUMENT);
    ms_dataset_free(dataset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_arrays_equal_files), cmocka_unit_test(csr_equals_files),
        cmocka_unit_test(edges_equal_files), cmocka_unit_test(arrays_are_checked),
        cmocka_unit_test(accessors_check_their_indices)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
