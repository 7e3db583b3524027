/* One graph in every way that it was saved, and the files that must be refused. */
#include <zlib.h>

#include "io/files.h"

#define FORMS TEST_SOURCE "/tests/data/forms/"

enum { NODES = 12, LARGEST = 1 << 14 };

static const char *const people[NODES] = {"Zoë", "Ann Lee", "東京",   "Okafor, Ben",
                                          "Nan", "Ivo",     "José",   "Kai",
                                          "Mei", "007",     "O'Neil", "Uma"};
static const int32_t best[NODES] = {0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 0};

static bool is_unread(const char *file) {
#ifndef HAVE_MATIO
    if (strstr(file, ".mat"))
        return true;
#endif
    return strstr(file, ".pt");
}

/* Edge lists order their nodes as they come, so the person is found by name where there is one. */
static int32_t node_of(const ms_names *names, int32_t person, const char *note) {
    char name[32];
    snprintf(name, sizeof name, "%s",
             person == 3 && strstr(note, "underscored") ? "Okafor_Ben" : people[person]);
    if (strstr(note, "underscored") && strchr(name, ' '))
        *strchr(name, ' ') = '_';
    if (!strstr(note, "names: yes") && !strstr(note, "underscored"))
        return person;
    require(ms_names_find(names, name) >= 0, "no node is called %s", name);
    return ms_names_find(names, name);
}

static void check_dataset(ms_dataset *dataset, char *const *row) {
    const ms_graph *graph = ms_dataset_graph(dataset);
    const ms_graph_info *info = ms_graph_describe(graph);
    require(info->nodes == strtol(row[1], NULL, 10) && info->edges == strtol(row[2], NULL, 10) &&
                !info->directed && is_near(info->total_weight, strtod(row[3], NULL), 1e-5),
            "%s: %s", row[0], ms_dataset_notes(dataset));
    int32_t labels[NODES];
    for (int32_t person = 0; person < NODES; person++)
        labels[node_of(ms_dataset_names(dataset), person, row[5])] = best[person];
    ms_context context = {0};
    ms_objective_options options = ms_objective_defaults();
    ms_objective *objective = NULL;
    double score = 0;
    assert_ok(ms_objective_create(graph, &options, &objective, &context));
    assert_ok(ms_score(objective, labels, &score, &context));
    require(is_near(score, strtod(row[4], NULL), 1e-7), "%s scores %.9f", row[0], score);
    ms_objective_free(objective);
    ms_dataset_free(dataset);
}

/* As standard input would give it: gzipped, and without a name. */
static size_t pack(const char *bytes, size_t size, char *packed) {
    gzFile file = gzopen("packed", "wb");
    require(file && gzfwrite(bytes, 1, size, file) == size && gzclose(file) == Z_OK, "cannot pack");
    return slurp("packed", packed, LARGEST);
}

static void check_form(char *const *row) {
    char path[1024];
    char bytes[LARGEST];
    char packed[LARGEST];
    snprintf(path, sizeof path, FORMS "%s", row[0]);
    ms_context context = {0};
    ms_load_options options = ms_load_defaults();
    ms_dataset *dataset = NULL;
    assert_ok(ms_load(path, &options, &dataset, &context));
    check_dataset(dataset, row);
    size_t size = slurp(path, bytes, sizeof bytes);
    if (!strstr(path, ".gz")) {
        assert_ok(
            ms_load_memory("-", packed, pack(bytes, size, packed), &options, &dataset, &context));
        check_dataset(dataset, row);
    }
    /* Whatever is cut off, the answer is a graph or a message. */
    for (size_t length = 0; length < size; length += 1 + size / 23) {
        ms_status status = ms_load_memory("cut", bytes, length, &options, &dataset, &context);
        require(status == MS_OK || status == MS_ERROR_INPUT || status == MS_ERROR_AMBIGUOUS,
                "%s cut at %zu: %s", row[0], length, context.error.cause);
        ms_dataset_free(dataset);
    }
}

static void every_form_gives_the_graph(void **state) {
    (void)state;
    char table[LARGEST];
    slurp(FORMS "expected.tsv", table, sizeof table);
    int count = 0;
    for (char *rest = strchr(table, '\n') + 1; rest && *rest; count++) {
        char *line = strsep(&rest, "\n");
        char *row[6];
        for (size_t i = 0; i < MS_COUNT(row); i++)
            row[i] = strsep(&line, "\t");
        if (!is_unread(row[0]))
            check_form(row);
    }
    assert_int_equal(count, 73);
}

static void refusals_give_the_facts(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"torch_tensor.pt", "PyTorch|.npy"},
        {"refuse/ragged_row.csv", "ragged_row.csv:6:|found 12 fields, expected 13"},
        {"refuse/text_in_cell.csv", ":5:|field 8 (José)|2 approx"},
        {"refuse/truncated.npy", "truncated|expected 1152|found 600"},
        {"refuse/empty.csv", "the file is empty"},
        {"refuse/header_only.csv", "header|no data rows"},
        {"refuse/all_zeros.csv", "4 nodes|no edges|modularity is undefined"},
        {"refuse/ambiguous_3x3.txt", "3x3 matrix|3 weighted edges|[as=matrix] [as=edges]"},
        {"refuse/duplicate_names.csv", "Ivo|lines 7 and 9|`names="},
        {"refuse/huge_size.mtx", "3000000000"},
        {"refuse/inf_off_diagonal.csv", ":2:|infinite|Zoë|Okafor, Ben|field 5"},
        {"refuse/stack_3d.npy", "(3, 12, 12)|`slice=|[slice=2]"},
#ifdef HAVE_MATIO
        {"refuse/two_matrices.mat", "`variable=|[variable=SC] [variable=FC]"},
#endif
        {"refuse/spaces_in_names.edgelist", "line 1 has 4|line 3 has 3|names contain spaces"},
        {"refuse/two_value_columns.csv", "`weight=|[weight=rho] [weight=pvalue]"},
        {"refuse/lfs_pointer.csv", "Git LFS pointer, not the data"}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        char path[1024];
        snprintf(path, sizeof path, FORMS "%s", cases[i][0]);
        ms_context context = {0};
        ms_load_options options = ms_load_defaults();
        ms_dataset *dataset = NULL;
        assert_int_not_equal(ms_load(path, &options, &dataset, &context), MS_OK);
        assert_null(dataset);
        assert_error_mentions(&context.error, cases[i][1]);
    }
}

static void options_settle_what_is_ambiguous(void **state) {
    (void)state;
    static const struct {
        const char *file;
        ms_load_options options;
        int64_t edges;
    } cases[] = {{FORMS "refuse/ambiguous_3x3.txt", {.slice = -1, .as = MS_AS_EDGES}, 3},
                 {FORMS "refuse/ambiguous_3x3.txt", {.slice = -1, .as = MS_AS_MATRIX}, 6},
                 {FORMS "refuse/stack_3d.npy", {.slice = 2}, 21},
                 {FORMS "refuse/duplicate_names.csv", {.slice = -1, .names_file = "names.txt"}, 21},
#ifdef HAVE_MATIO
                 {FORMS "refuse/two_matrices.mat", {.slice = -1, .variable = "SC"}, 21},
#endif
                 {FORMS "refuse/two_value_columns.csv", {.slice = -1, .weight = "rho"}, 21}};
    save("names.txt", "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\n");
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        ms_context context = {0};
        ms_dataset *dataset = NULL;
        assert_ok(ms_load(cases[i].file, &cases[i].options, &dataset, &context));
        assert_int_equal(ms_graph_describe(ms_dataset_graph(dataset))->edges, cases[i].edges);
        ms_dataset_free(dataset);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_form_gives_the_graph),
                                       cmocka_unit_test(refusals_give_the_facts),
                                       cmocka_unit_test(options_settle_what_is_ambiguous)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
