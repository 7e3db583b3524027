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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(labels_join_the_nodes),
                                       cmocka_unit_test(two_files_join_each_other)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
