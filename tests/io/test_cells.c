/* The files of single cells, and the preparation of counts. tests/data/cells/make.py wrote the
 * files, and all but one hold the counts below. */
#include <sys/stat.h>
#include <zlib.h>

#include <modscope/annotations.h>

#include "base/parallel.h"
#include "base/random.h"
#include "dataset/measured.h"
#include "io/files.h"
#include "points/points.h"

#define CELLS TEST_SOURCE "/tests/data/cells/"

static ms_context context;

enum { ROWS = 5, GENES = 3, EMPTY_ROW = 1 };
static const double counts[ROWS][GENES] = {{4, 0, 1}, {0, 0, 0}, {6, 2, 2}, {0, 7, 1}, {1, 9, 10}};

static ms_load_options choosing(const char *variable) {
    ms_load_options options = ms_load_defaults();
    options.variable = variable;
    return options;
}

static ms_dataset *load(const char *path, ms_load_options options) {
    ms_dataset *dataset = NULL;
    assert_ok(ms_load(path, &options, &dataset, &context));
    return dataset;
}

static void assert_refused(const char *path, ms_load_options options, const char *facts) {
    ms_dataset *dataset = NULL;
    assert_int_not_equal(ms_load(path, &options, &dataset, &context), MS_OK);
    assert_error_mentions(&context.error, facts);
}

static double logs_of(int row, int gene) {
    double depth = counts[row][0] + counts[row][1] + counts[row][2];
    return depth > 0 ? log1p(1e4 * counts[row][gene] / depth) : 0;
}

/* With all three components, distances are those of the logs. Frees the dataset. */
static void assert_prepared(ms_dataset *dataset, const char *notes) {
    const ms_features *features = ms_dataset_features(dataset);
    const ms_points *points = ms_dataset_points(dataset);
    assert_mentions(ms_dataset_notes(dataset), notes);
    assert_mentions(ms_dataset_notes(dataset),
                    "set aside 1 cell without counts, such as b|to 10000");
    assert_true(ms_features_are_logs(features) && !features->dense);
    assert_int_equal(ms_features_count(features), GENES);
    assert_int_equal(ms_features_nodes(features), ROWS);
    assert_int_equal(ms_features_find(features, "tbce-1"), 2);
    for (int node = 0; node < ROWS; node++) {
        assert_int_equal(ms_graph_is_isolated(ms_dataset_graph(dataset), node), node == EMPTY_ROW);
        double expected = 0, found = 0, values[ROWS];
        assert_int_equal(ms_names_find(ms_dataset_names(dataset), (char[]){(char)('a' + node), 0}),
                         node);
        for (int gene = 0; gene < GENES; gene++) {
            ms_features_values(features, gene, values);
            assert_near(values[node], logs_of(node, gene), 1e-6);
            expected += pow(logs_of(node, gene) - logs_of(0, gene), 2);
            found += pow(ms_points_row(points, node)[gene] - points->values[gene], 2);
        }
        if (node != EMPTY_ROW)
            assert_near(found, expected, 1e-4);
    }
    ms_dataset_free(dataset);
}

static void save_packed(const char *path, const char *text) {
    gzFile file = gzopen(path, "wb");
    require(file && gzputs(file, text) > 0 && gzclose(file) == Z_OK, "cannot write %s", path);
}

/* Out of order, with a repeat and a zero. */
#define ENTRIES                                                                                    \
    "3 5 10\n1 1 3\n3 1 1\n1 3 6\n2 3 2\n3 3 2\n2 4 7\n3 4 1\n1 5 1\n2 5 9\n1 1 1\n1 2 0\n"
#define BANNER "%%MatrixMarket matrix coordinate integer general\n"

static void folders_of_cell_ranger_are_read(void **state) {
    (void)state;
    ms_load_options plain = choosing(NULL);
    assert_refused(".", plain, "directory|matrix.mtx");
    save("GSM1_matrix.mtx", BANNER "3 5 12\n" ENTRIES);
    save("GSM1_barcodes.tsv", "a\r\nb\r\nc\r\nd\r\ne\r\n\r\n");
    save("GSM1_genes.tsv", "E1\tCD3E\nE2\tTBCE\nE3\tTBCE");
    assert_prepared(load("GSM1_matrix.mtx", plain), "5 cells of 3 features|Cell Ranger");
    plain.nodes_are_columns = true;
    assert_prepared(load("GSM1_matrix.mtx", plain), "5 cells");

    save_packed("matrix.mtx.gz", BANNER "4 5 13\n4 2 900\n" ENTRIES);
    save_packed("barcodes.tsv.gz", "a\nb\nc\nd\ne\n");
    save_packed("features.tsv.gz", "E1\tCD3E\tGene Expression\nE2\tTBCE\tGene Expression\n"
                                   "E3\tTBCE\tGene Expression\nCD3\tCD3\tAntibody Capture\n");
    assert_prepared(load("./", choosing(NULL)), "1 feature other than genes, such as Antibody");
    save_packed("barcodes.tsv.gz", "a\nb\n");
    assert_refused(".", choosing(NULL), "barcodes.tsv.gz|2 lines for the 5 columns");
    count_files(true);
}

static void tables_of_counts_are_prepared_when_asked(void **state) {
    (void)state;
    ms_load_options options = choosing(NULL);
    options.counts = true;
    save("rows.csv", ",CD3E,TBCE,TBCE-1\na,4,0,1\nb,0,0,0\nc,6,2,2\nd,0,7,1\ne,1,9,10\n");
    assert_prepared(load("rows.csv", options), "5 rows of 3 features");
    save("negative.csv", ",x,y,z\na,4,0.5,1\nb,3,-2,0\nc,6,2,2\nd,0,7,1\n");
    assert_refused("negative.csv", options, "feature y of b is -2|`counts`");
    save("gaps.csv", ",x,y,z\na,4,0,1\nb,0,0,0\nc,,,\nd,0,7,1\ne,1,9,10\nf,5,0,2\n");
    ms_dataset *gaps = load("gaps.csv", options);
    for (int32_t node = 0; node < 6; node++)
        assert_int_equal(ms_graph_is_isolated(ms_dataset_graph(gaps), node),
                         node == 1 || node == 2);
    ms_dataset_free(gaps);
    options.nodes_are_columns = true;
    save("columns.csv", "a,b,c,d,e\nCD3E,4,0,6,0,1\nTBCE,0,0,2,7,9\nTBCE-1,1,0,2,1,10\n");
    assert_prepared(load("columns.csv", options), "5 columns of 3 features");
}

static bool gets_hint(const double *values, int64_t columns) {
    ms_load_options options = choosing(NULL);
    ms_arrays arrays = {.shape = {10, columns}, .values = {values, MS_FLOAT64}};
    ms_dataset *dataset = NULL;
    assert_ok(ms_load_arrays("", &arrays, &options, &dataset, &context));
    bool hinted = strstr(ms_dataset_notes(dataset), "look like counts");
    ms_dataset_free(dataset);
    return hinted;
}

static void counts_get_a_hint_and_pixels_do_not(void **state) {
    (void)state;
    ms_random random = ms_random_seeded(1, 0);
    double genes[2000], pixels[2000];
    for (size_t k = 0; k < MS_COUNT(genes); k++) {
        genes[k] = floor(exp(2 * ms_random_normal(&random)));
        pixels[k] = k % 3 ? 0 : ms_random_below(&random, 256);
    }
    assert_true(gets_hint(genes, 200));
    assert_false(gets_hint(genes, 20));
    assert_false(gets_hint(pixels, 200));
    genes[1999] = 0.5;
    assert_false(gets_hint(genes, 200));
}

/* Filled in, it would take 800 MB. Its three groups of rows use different columns. */
static void a_wide_sparse_table_is_never_filled_in(void **state) {
    (void)state;
    enum { MANY_ROWS = 1000, WIDTH = 100000, EACH = 8, ALL = MANY_ROWS * EACH };
    static int32_t offsets[MANY_ROWS + 1], columns[ALL];
    ms_random random = ms_random_seeded(2, 0);
    for (int32_t k = 0; k < ALL; k++) {
        offsets[k / EACH + 1] = k + 1;
        columns[k] = k / EACH % 3 * 40000 + ms_random_below(&random, 10);
    }
    ms_arrays arrays = {MS_ARRAYS_CSR,
                        {MANY_ROWS, WIDTH},
                        .count = ALL,
                        .rows = {offsets, MS_INT32},
                        .columns = {columns, MS_INT32}};
    ms_load_options options = choosing(NULL);
    options.components = 2;
    ms_dataset *dataset = NULL, *part = NULL;
    assert_ok(ms_load_arrays("", &arrays, &options, &dataset, &context));
    assert_null(ms_dataset_features(dataset)->dense);
    for (int32_t i = 0; i < 30; i++)
        for (int32_t j = 0; j < MANY_ROWS; j++)
            assert_true(i % 3 == j % 3 || ms_graph_weight(ms_dataset_graph(dataset), i, j) == 0);
    assert_ok(ms_dataset_subset(dataset, (int32_t[]){4, 0, 2}, 3, &part, &context));
    double values[3];
    int32_t nodes[3];
    assert_int_equal(ms_features_nonzeros(ms_dataset_features(part), columns[0], nodes, values), 1);
    assert_int_equal(nodes[0], 1);
    ms_dataset_free(part);
    ms_dataset_free(dataset);
}

#ifdef HAVE_HDF5
/* The annotation's texts, each followed by a blank, with - for one that is missing. */
static void assert_annotation(const ms_dataset *dataset, const char *title, const char *expected) {
    const ms_annotation *annotation = ms_annotations_find(ms_dataset_annotations(dataset), title);
    require(annotation, "there is no annotation %s", title);
    char all[256] = "", buffer[MS_ANNOTATION_TEXT_SIZE];
    for (int32_t node = 0; node < annotation->nodes; node++) {
        const char *text = ms_annotation_text(annotation, node, buffer);
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s ", text ? text : "-");
    }
    assert_string_equal(all, expected);
}

static void every_version_of_anndata_is_read(void **state) {
    (void)state;
    const char *const paths[] = {CELLS "current.h5ad.gz", CELLS "version_0_7.h5ad.gz",
                                 CELLS "version_0_6.h5ad.gz"};
    for (size_t i = 0; i < MS_COUNT(paths); i++) {
        ms_dataset *dataset = load(paths[i], choosing(NULL));
        assert_annotation(dataset, "type", "B - B T T ");
        assert_annotation(dataset, "depth", "5.5 0.5 10.5 8.5 20.5 ");
        assert_annotation(dataset, "umap_2", "1 3 5 7 9 ");
        const ms_annotation *type = ms_annotations_find(ms_dataset_annotations(dataset), "type");
        assert_string_equal(ms_names_get(type->classes, 0), "T");
        assert_prepared(dataset, "variable X");
    }
    assert_prepared(load(paths[0], choosing("dense")), "variable layers/dense");
    assert_prepared(load(paths[0], choosing("layers/csc")), "variable layers/csc");
}

static void other_variables_keep_the_features(void **state) {
    (void)state;
    ms_dataset *layout = load(CELLS "current.h5ad.gz", choosing("X_umap"));
    ms_dataset *graph = load(CELLS "current.h5ad.gz", choosing("connectivities"));
    char text[256];
    assert_string_equal(spell_graph(graph, text, sizeof text),
                        "a-b:0.1 a-e:0.1 b-c:0.1 c-d:0.1 d-e:0.1");
    assert_true(ms_points_row(ms_dataset_points(layout), 3)[1] == 7);
    ms_dataset *both[] = {layout, graph};
    for (size_t i = 0; i < 2; i++) {
        double values[ROWS];
        ms_features_values(ms_dataset_features(both[i]), 1, values);
        for (int row = 0; row < ROWS; row++)
            assert_near(values[row], logs_of(row, 1), 1e-6);
        assert_annotation(both[i], "type", "B - B T T ");
        assert_annotation(both[i], "age", "30 40 - 50 60 ");
        assert_annotation(both[i], "alive", "True True - False True ");
        assert_annotation(both[i], "donor", "Zoë Al - Al Al ");
        ms_dataset_free(both[i]);
    }
    assert_refused(CELLS "current.h5ad.gz", choosing("distances"), "no weights|[as=matrix]");
    assert_refused(CELLS "current.h5ad.gz", choosing("Y"), "[variable=obsm/X_umap]");
}

static void counts_can_be_left_as_they_are(void **state) {
    (void)state;
    ms_load_options options = choosing(NULL);
    options.no_counts = true;
    ms_dataset *dataset = load(CELLS "current.h5ad.gz", options);
    assert_memory_equal(ms_dataset_points(dataset)->values, counts, sizeof counts);
    assert_false(ms_features_are_logs(ms_dataset_features(dataset)));
    ms_dataset_free(dataset);
}

static void both_versions_of_cell_rangers_h5_are_read(void **state) {
    (void)state;
    assert_prepared(load(CELLS "cell_ranger_3.h5.gz", choosing(NULL)), "such as Antibody Capture");
    assert_prepared(load(CELLS "cell_ranger_2.h5.gz", choosing("hg19")), "Cell Ranger");
    assert_refused(CELLS "cell_ranger_2.h5.gz", choosing(NULL), "[variable=hg19] [variable=mm10]");
}

/* One gene chosen otherwise would move them a hundred times as far as is allowed. */
static void components_of_counts_are_those_of_scanpy(void **state) {
    (void)state;
    ms_load_options options = choosing(NULL);
    ms_dataset *stored = load(CELLS "scanpy.h5ad.gz", options);
    options.counts = true;
    options.components = 5;
    ms_dataset *found = load(CELLS "scanpy.h5ad.gz", options);
    assert_mentions(ms_dataset_notes(stored), "variable obsm/X_pca");
    assert_mentions(ms_dataset_notes(found), "variable X|kept the 2000 most variable");
    const double *ours = ms_dataset_points(found)->values,
                 *theirs = ms_dataset_points(stored)->values;
    for (int k = 0; k < 40 * 5; k++)
        assert_near(ours[k], theirs[k], 1e-3);
    const double *logs = ms_annotations_find(ms_dataset_annotations(found), "logs_of_7")->values;
    double values[40];
    ms_features_values(ms_dataset_features(found), 7, values);
    for (int i = 0; i < 40; i++)
        assert_near(values[i], logs[i], 1e-6);
    ms_dataset_free(stored);
    ms_dataset_free(found);
}

static void nothing_outside_the_file_is_read(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"link", "link to another file"}, {"soft", "link to another file"},
        {"external", "other files"},      {"virtual", "other files"},
        {"lzf", "plugin|gzip"},           {"vast", "more than the file can hold"},
        {"short", "4 by 3|5 by 3"},       {"outside", "damaged"}};
    for (size_t i = 0; i < MS_COUNT(cases); i++)
        assert_refused(CELLS "elsewhere.h5ad.gz", choosing(cases[i][0]), cases[i][1]);
    assert_prepared(load(CELLS "elsewhere.h5ad.gz", choosing(NULL)), "variable X");
}

static ms_status load_and_free(void *data, int64_t index, int worker, ms_context *own) {
    (void)data, (void)index, (void)worker;
    ms_load_options options = choosing(NULL);
    ms_dataset *dataset = NULL;
    ms_status status = ms_load(CELLS "current.h5ad.gz", &options, &dataset, own);
    ms_dataset_free(dataset);
    return status;
}

static void threads_may_load_at_once(void **state) {
    (void)state;
    ms_context several = {.threads = 4};
    assert_int_equal(ms_parallel(load_and_free, NULL, 12, several.threads, NULL, &several), MS_OK);
}

static void a_truncated_file_is_refused(void **state) {
    (void)state;
    static char bytes[1 << 18];
    gzFile file = gzopen(CELLS "current.h5ad.gz", "rb");
    size_t size = (size_t)gzread(file, bytes, sizeof bytes);
    gzclose(file);
    ms_load_options options = choosing(NULL);
    for (size_t kept = 8; kept < size; kept += size / 7) {
        ms_dataset *dataset = NULL;
        assert_int_equal(ms_load_memory("cut", bytes, kept, &options, &dataset, &context),
                         MS_ERROR_INPUT);
        assert_error_mentions(&context.error, "truncated");
    }
}
#else
static void hdf5_is_refused_by_name(void **state) {
    (void)state;
    assert_refused(CELLS "current.h5ad.gz", choosing(NULL), "lacks the HDF5 library");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
#ifdef HAVE_HDF5
        cmocka_unit_test(every_version_of_anndata_is_read),
        cmocka_unit_test(other_variables_keep_the_features),
        cmocka_unit_test(counts_can_be_left_as_they_are),
        cmocka_unit_test(both_versions_of_cell_rangers_h5_are_read),
        cmocka_unit_test(components_of_counts_are_those_of_scanpy),
        cmocka_unit_test(nothing_outside_the_file_is_read),
        cmocka_unit_test(threads_may_load_at_once),
        cmocka_unit_test(a_truncated_file_is_refused),
#else
        cmocka_unit_test(hdf5_is_refused_by_name),
#endif
        cmocka_unit_test(folders_of_cell_ranger_are_read),
        cmocka_unit_test(tables_of_counts_are_prepared_when_asked),
        cmocka_unit_test(counts_get_a_hint_and_pixels_do_not),
        cmocka_unit_test(a_wide_sparse_table_is_never_filled_in)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
