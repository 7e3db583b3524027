/* Files of labels, and joining them to nodes. */
#include "io/files.h"

static const char *spell(const ms_labeling *labeling, char *text, size_t size) {
    size_t used = 0;
    for (int32_t i = 0; i < labeling->nodes; i++) {
        int32_t label = labeling->labels[i];
        used += (size_t)snprintf(text + used, size - used, "|%s%s",
                                 label < 0 ? "" : ms_names_get(labeling->words, label),
                                 labeling->pinned && labeling->pinned[i] ? "*" : "");
    }
    return text + 1;
}

static void labels_join_the_nodes(void **state) {
    (void)state;
    /* After ! come the facts of a failure. */
    static const char *const cases[][2] = {
        {"2\n0\n-1\n2\n", "2|0||2"},
        {"2.0e+00\r\n\r\n1.0e+00\r\n\r\n", "2||1|"},
        {"cluster\n0\n1\nNA\n1\n\n\n", "0|1||1"},
        {"T cell\nB cell\nT cell\nother\n", "T cell|B cell|T cell|other"},
        {"group 1\ngroup 2\ngroup 1\ngroup 2\n", "group 1|group 2|group 1|group 2"},
        {"x, y\nz\nz\nz\n", "x, y|z|z|z"},
        {"1,1,2,2\n", "1|1|2|2"},
        {"007 5\nb 6\na 5\n", "5|6||5"},
        {"a\tHealth Care\n007\tEnergy\nq\tEnergy\n", "Health Care|||Energy"},
        {"ticker,sector\nb,x\na,y\n", "y|x||"},
        {",0\na,3\nb,\nc,4\n", "3||4|"},
        {"\"\",\"x\"\n\"1\",7\n\"2\",7\n\"3\",8\n\"4\",8\n", "7|7|8|8"},
        {",name,community\n0,c,1\n1,a,2\n", "2||1|"},
        {"Id,Label,modularity_class\na,Ann,0\nb,Ben,1\n", "0|1||"},
        {"node,cluster,silhouette,pinned\nc,0,0.5,1\na,1,,0\n", "1||0*|"},
        {"[0, null, 1, \"x\"]", "0||1|x"},
        {"{\"b\": 1, \"007\": 2}", "|1||2"},
        {"0\n1\n1\n", "!3 labels for 4 nodes"},
        {"0\n0\n1\n1\n1\n", "!5 labels for 4 nodes"},
        {"a,0\nb,1\nc,1\n00", "!:4:|1 field"},
        {"p,0\nq,1\n", "!none of the names|\"p\"|\"a\""},
        {"a,0\nb,1\na,1\n", "!\"a\" is used twice"},
        {"node,k2,k3\na,0,1\nb,1,2\n", "![column=k2] [column=k3]"},
        {"node,leiden,louvain\na,0,1\nb,1,2\n", "![column=leiden] [column=louvain]"},
        {"leiden,louvain\n0,1\n0,1\n1,1\n1,2\n", "![column=leiden] [column=louvain]"},
        {"node,type,x,class\na,T,0.5,1\nb,T,1.5,2\nc,B,0,2\n", "![column=type] [column=class]"},
        {"k2,k3\n0,1\n0,1\n1,1\n1,2\n", "![column=k2] [column=k3]"},
        {"class,kind\n0,T\n0,T\n1,B\n1,B\n", "![column=class] [column=kind]"},
        {"cluster,kind\n0,T\n0,T\n1,B\n1,B\n", "0|0|1|1"},
        {"ticker,sector\na,x\nb,y\na,y\n", "!\"a\" is used twice"},
        {"node,batch,module\na,x,0\nb,x,1\n", "0|1||"},
        {",k2,k3\na,0,1\nb,1,2\n", "![column=k2] [column=k3]"},
        {",kind,k3\n0,T,1\n1,T,2\n2,B,2\n3,B,2\n", "![column=kind] [column=k3]"},
        {"Id,Label,k2\na,Ann,0\nb,Ben,0\nc,Cy,1\n", "![column=k2]"},
        {"node,degree,module,x\na,2,0,0.5\nb,2,1,0.5\n", "0|1||"},
        {"node,cluster,nearest_cluster,given\na,0,1,T\nb,0,1,T\n", "0|0||"},
        {"[{\"node\": \"a\", \"k2\": 0, \"k3\": 1}]", "![column=k2] [column=k3]"},
        {"[{\"node\": \"a\"}]", "!no field cluster"}};
    ms_context context = {0};
    ms_names *nodes = NULL;
    assert_ok(ms_names_create((const char *[]){"a", "b", "c", "007"}, 4, &nodes, &context));
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        ms_labeling *labeling = NULL;
        ms_status status = ms_labeling_load(save("labels", cases[i][0]), &(ms_labeling_options){0},
                                            nodes, &labeling, &context);
        char text[256];
        require((status != MS_OK) == (*cases[i][1] == '!'), "%s: %s", cases[i][0],
                context.error.cause);
        if (status == MS_OK)
            assert_string_equal(spell(labeling, text, sizeof text), cases[i][1]);
        else
            assert_error_mentions(&context.error, cases[i][1] + 1);
        ms_labeling_free(labeling);
    }
    ms_names_free(nodes);
}

static void two_files_join_each_other(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {"a,10\nb,9\nc,10\n", "node,cluster\nc,x\nd,x\na,y\n", "10|9|10", "y||x"},
        {"0,10\n1,9\n2,10\n", "q,0\nr,1\ns,1\n", "10|9|10", "0|1|1"},
        {"a,10\nb,9\nc,10\n", "x\ny\ny\n", "10|9|10", "x|y|y"},
        {"kind\n10\n9\n10\n", "q,0\nr,1\ns,1\n", "10|9|10", "0|1|1"}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        ms_context context = {0};
        ms_labeling *pair[2];
        assert_ok(ms_labeling_load_pair(save("first", cases[i][0]), save("second", cases[i][1]),
                                        &(ms_labeling_options){0}, pair, &context));
        assert_int_equal(pair[0]->labels[0], 1);
        for (int k = 0; k < 2; k++) {
            char text[256];
            assert_string_equal(spell(pair[k], text, sizeof text), cases[i][2 + k]);
            ms_labeling_free(pair[k]);
        }
    }
}

static void a_column_is_taken_from_the_file_that_has_it(void **state) {
    (void)state;
    static const char *const has[] = {
        "node,cluster,kind\na,0,x\nb,0,y\nc,1,y\n", "kind\nx\ny\ny\n",
        "leiden,kind\n0,x\n0,y\n1,y\n",
        "[{\"cluster\": 0, \"kind\": \"x\"}, {\"kind\": \"y\"}, {\"kind\": \"y\"}]",
        ("<graphml><graph><node id='a'><data key='kind'>x</data><data key='cluster'>0</data></node>"
         "<node id='b'><data key='kind'>y</data></node><node id='c'><data "
         "key='kind'>y</data></node>"
         "</graph></graphml>")};
    static const char *const lacks[] = {
        "node,cluster\na,0\nb,0\nc,1\n", "0\n0\n1\n", "a,0\nb,0\nc,1\n",
        "[{\"cluster\": 0}, {\"cluster\": 0}, {\"cluster\": 1}]",
        ("<graphml><graph><node id='a'><data key='cluster'>0</data></node><node id='b'>"
         "<data key='cluster'>0</data></node><node id='c'><data key='cluster'>1</data></node>"
         "</graph></graphml>")};
    const ms_labeling_options options = {.column = "kind"};
    ms_context context = {0};
    ms_labeling *pair[2];
    for (size_t k = 0; k < 2 * MS_COUNT(has) * MS_COUNT(lacks); k++) {
        const char *with = has[k / 2 % MS_COUNT(has)];
        const char *without = lacks[k / 2 / MS_COUNT(has)];
        ms_input inputs[2];
        inputs[k % 2] = (ms_input){"with", with, strlen(with)};
        inputs[1 - k % 2] = (ms_input){"without", without, strlen(without)};
        require(ms_labeling_read_pair(inputs, &options, pair, &context) == MS_OK, "%s%s: %s",
                inputs[0].bytes == with ? with : without, inputs[0].bytes == with ? without : with,
                context.error.cause);
        for (size_t i = 0; i < 2; i++) {
            char text[64];
            assert_string_equal(spell(pair[i], text, sizeof text), i == k % 2 ? "x|y|y" : "0|0|1");
            ms_labeling_free(pair[i]);
        }
        inputs[k % 2] = inputs[1 - k % 2];
        assert_int_equal(ms_labeling_read_pair(inputs, &options, pair, &context), MS_ERROR_INPUT);
        assert_error_mentions(&context.error, "neither|kind");
    }
    assert_int_equal(ms_labeling_load_pair(save("first", has[0]),
                                           save("second", "node,k2,k3\na,0,1\n"), &options, pair,
                                           &context),
                     MS_ERROR_AMBIGUOUS);
    assert_error_mentions(&context.error, "second|no column kind|[column=k2] [column=k3]");
}

/* The labels are the ids in another order, as NetworkX writes GML of numbered nodes. */
static void gephi_joins_by_the_ids_of_the_input(void **state) {
    (void)state;
    ms_context context = {0};
    ms_dataset *dataset = NULL;
    ms_dataset *part = NULL;
    ms_load_options defaults = ms_load_defaults();
    save("g.gml", "graph [ node [ id 0 label \"2\" ] node [ id 1 label \"0\" ] "
                  "node [ id 2 label \"1\" ] edge [ source 0 target 1 ] ]");
    assert_ok(ms_load("g.gml", &defaults, &dataset, &context));
    assert_ok(ms_dataset_subset(dataset, (const int32_t[]){1, 0}, 2, &part, &context));
    const ms_names *names = ms_dataset_names(dataset);
    const ms_column columns[] = {
        {"node", MS_COLUMN_NAMES, .values = names},
        {"cluster", MS_COLUMN_INT32, .values = (const int32_t[]){5, 6, 7}}};
    ms_table table = {.rows = 3, .column_count = 2, .columns = columns};
    assert_ok(ms_write_table("ours.gephi.csv", &table, &(ms_write_options){0}, NULL, &context));
    assert_file("ours.gephi.csv", "Id,Label,cluster\n0,2,5\n1,0,6\n2,1,7\n");
    assert_ok(ms_write_graph("edges.gephi.csv", ms_dataset_graph(part), ms_dataset_names(part),
                             &(ms_write_options){0}, NULL, &context));
    assert_file("edges.gephi.csv", "Source,Target,Weight,Type\n1,0,1,Undirected\n");
    const char *const paths[] = {"ours.gephi.csv",
                                 save("relabelled", "Id,Label,cluster\n2,x,7\n0,x,5\n1,y,6\n")};
    char text[64];
    ms_labeling *pair[2];
    for (size_t i = 0; i < MS_COUNT(paths); i++) {
        assert_ok(ms_labeling_load(paths[i], &(ms_labeling_options){0}, names, pair, &context));
        assert_string_equal(spell(pair[0], text, sizeof text), "5|6|7");
        ms_labeling_free(pair[0]);
    }
    assert_ok(ms_labeling_load_pair(paths[0], save("named", "node,cluster\n0,6\n1,7\n2,5\n"),
                                    &(ms_labeling_options){0}, pair, &context));
    assert_string_equal(spell(pair[1], text, sizeof text), "5|6|7");
    ms_labeling_free(pair[0]);
    ms_labeling_free(pair[1]);
    ms_dataset_free(part);
    ms_dataset_free(dataset);
}

/* modscope 1.0 wrote these files. They must never be made again. */
static void files_of_version_1_open_whole(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"assignments.csv", "0*|0|0|1|1*|1|"},
                                           {"assignments.tsv", "0*|0|0|1|1*|1|"},
                                           {"assignments.json", "0*|0|0|1|1*|1|"},
                                           {"assignments.graphml", "0*|0|0|1|1*|1|"},
                                           {"assignments.gephi.csv", "0*|0|0|1|1*|1|"},
                                           {"assignments.npy", "0|0|0|1|1|1|"},
                                           {"rescue.csv", "0*|0|0|1|1*|1*|"}};
    static const char *const names[] = {"Ann", "=Ben", "Lee, Cy", "007", "Zoë", "7", "alone"};
    ms_context context = {0};
    ms_names *nodes = NULL;
    assert_ok(ms_names_create(names, MS_COUNT(names), &nodes, &context));
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        char text[4096];
        ms_labeling *labeling = NULL;
        snprintf(text, sizeof text, "%s/tests/data/version1/%s", TEST_SOURCE, cases[i][0]);
        assert_ok(ms_labeling_load(text, &(ms_labeling_options){0}, nodes, &labeling, &context));
        assert_string_equal(spell(labeling, text, sizeof text), cases[i][1]);
        assert_string_equal(labeling->notes, "");
        ms_labeling_free(labeling);
    }
    ms_names_free(nodes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_join_the_nodes), cmocka_unit_test(two_files_join_each_other),
        cmocka_unit_test(a_column_is_taken_from_the_file_that_has_it),
        cmocka_unit_test(gephi_joins_by_the_ids_of_the_input),
        cmocka_unit_test(files_of_version_1_open_whole)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
