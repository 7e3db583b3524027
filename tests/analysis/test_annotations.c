/* Tables of annotations: their types, how they are joined, and their use as labels. */
#include <stdio.h>
#include <string.h>

#include <modscope/support.h>

#include "support/check.h"

static ms_context context;

static const char people[] = "source,target\nAnn,Bob\nBob,Cy\nCy,Di-1\nDi-1,Ann\n";
static const char unnamed[] = "0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n";

static void attach(ms_settings *settings, const char *name, const char *text) {
    ms_attachment file = {name, .bytes = text, .size = strlen(text)};
    assert_ok(ms_settings_attach(settings, &file, &context));
}

static ms_settings *settings_for(ms_command command, const char *graph, const char *table) {
    ms_settings *settings = NULL;
    assert_ok(ms_settings_create(command, &settings, &context));
    attach(settings, "graph", graph);
    attach(settings, "kind.txt", table);
    assert_ok(ms_settings_add_operand(settings, "graph", &context));
    assert_ok(ms_settings_set(settings, "annotations", "kind.txt", &context));
    return settings;
}

static ms_workspace *open_with(ms_settings *settings) {
    ms_workspace *workspace = NULL;
    assert_ok(ms_workspace_open(settings, &workspace, &context));
    ms_settings_free(settings);
    return workspace;
}

/* As "title=a,b,,d;" for each. */
static void assert_annotations(const ms_workspace *workspace, const char *expected) {
    char all[400] = "";
    FILE *stream = fmemopen(all, sizeof all, "w");
    const ms_annotation *one = NULL;
    for (int32_t i = 0; (one = ms_annotations_get(workspace->annotations, i)); i++) {
        fprintf(stream, "%s=", one->title);
        for (int32_t node = 0; node < workspace->nodes; node++) {
            char buffer[MS_ANNOTATION_TEXT_SIZE];
            const char *text = ms_annotation_text(one, node, buffer);
            fprintf(stream, "%s%c", text ? text : "", node + 1 < workspace->nodes ? ',' : ';');
        }
    }
    fclose(stream);
    assert_string_equal(all, expected);
}

static void tables_join_as_they_are_saved(void **state) {
    (void)state;
    static const char usual[] = "kind=a,a,b,c;";
    static const struct {
        const char *graph, *table, *annotations, *note;
    } cases[] = {
        {people, "who,kind\nCy,b\nAnn,a\nDi-1,c\nBob,a\n", usual, "joined kind.txt by who\n"},
        {people, "kind\twho\nb\tCy\na\tAnn\nc\tDi-1\na\tBob\n", usual, "by who\n"},
        {people, "\"kind\"\n\"Cy\" \"b\"\n\"Ann\" \"a\"\n\"Di-1\" \"c\"\n\"Bob\" \"a\"\n", usual,
         "by column 1\n"},
        {people, "\"\",\"kind\"\n\"Cy\",\"b\"\n\"Ann\",\"a\"\n\"Di.1\",\"c\"\n\"BOB\",\"a\"\n",
         usual, "ignoring case and punctuation"},
        {people, ",who,kind\n0,Cy,b\n1,Ann,a\n2,Di-1,c\n3,Bob,a\n", usual, "by who\n"},
        {people, "Cy,b\nAnn,a\nDi-1,c\nBob,a\n", "column 2=a,a,b,c;", "by column 1\n"},
        {people, "who,kind\nCy,b\nEd,z\nAnn,a\n", "kind=a,,b,;",
         "lacks 2 of the 4 nodes, such as Bob; 1 row matched no node"},
        {people, "who,kind,age\nCy,b,1.5\nAnn,a,2\nCy,b,7\nBob,a,\nBob,,3\n",
         "kind=a,a,b,;age=2,3,,;", "2 rows repeated a node"},
        {people, "who,kind\nAnn,a\nBob,a\nBob,b\nDi-1,c\n", usual, "in order but for 1 name"},
        {people, "who;size\nCy;1,5\nAnn;2,25\nDi-1;#DIV/0!\nBob;0\n", "size=2.25,0,1.5,;",
         "by who\n"},
        {people, "who,kind,kind\nCy,b,x\nAnn,a,y\n", "kind=a,,b,;kind.2=y,,x,;", "by who"},
        {people, "who,boss\nCy,Ann\nAnn,Bob\nDi-1,Ann\nBob,Ann\n", "boss=Bob,Ann,Ann,Ann;",
         "by who"},
        {people, "a\na\nb\nc\n", usual, "by position"},
        {people, "cell type\nCD4 T\nCD4 T\nCD8 T\nCD8 T\n", "cell type=CD4 T,CD4 T,CD8 T,CD8 T;",
         "by position"},
        {people, "kind,dose\nNone,1\n,\n-,007\nNA,2\n", "kind=None,,-,;dose=1,,007,2;",
         "by position"},
        {people, "[{\"who\":\"Cy\",\"kind\":\"b\"},{\"who\":\"Ann\",\"kind\":null,\"n\":2}]",
         "kind=,,b,;n=2,,,;", "by who"},
        {people,
         "<graphml><key id='k' for='node' attr.name='kind' attr.type='string'/><graph><node "
         "id='Cy'><data key='k'>b</data></node><node id='Ann'/></graph></graphml>",
         "kind=,,b,;", "by node"},
        {people, "@relation r\n@attribute who string\n@attribute kind {b,a}\n@data\nCy,b\nAnn,a\n",
         "kind=a,,b,;", "by who"},
        {unnamed, "id,kind\n2,b\n0,a\n3,c\n1,a\n", usual, "by id\n"},
        {unnamed, "roi,kind\n3,b\n1,a\n4,c\n2,a\n", usual, "by roi, counted from 1\n"},
        {unnamed, "\"\",\"kind\"\n\"1\",\"a\"\n\"2\",\"a\"\n\"3\",\"b\"\n\"4\",\"c\"\n", usual,
         "joined"},
        {unnamed, "kind,rank\na,3\na,1\nb,4\nc,2\n", "kind=a,a,b,c;rank=3,1,4,2;", "by position"},
        {unnamed, "grade,kind\n2,a\n1,a\n2,b\n3,c\n", "grade=2,1,2,3;kind=a,a,b,c;", "by position"},
    };
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        ms_workspace *workspace =
            open_with(settings_for(MS_COMMAND_INFO, cases[i].graph, cases[i].table));
        require(strstr(workspace->notes, cases[i].note), "case %zu: %s", i, workspace->notes);
        assert_annotations(workspace, cases[i].annotations);
        ms_workspace_free(workspace);
    }
}

static void assert_refused(ms_settings *settings, const char *cause) {
    ms_result *result = NULL;
    assert_int_not_equal(ms_analyze(settings, NULL, &result, &context), MS_OK);
    require(strstr(context.error.cause, cause), "%s", context.error.cause);
    ms_settings_free(settings);
}

static void what_cannot_be_joined_is_refused(void **state) {
    (void)state;
    assert_refused(settings_for(MS_COMMAND_INFO, people, "who,n\nX,1\nY,2\n"),
                   "2 rows for 4 nodes");
    /* A title must not make up for a row that is lost. */
    static const char *const short_by_one[] = {"kind\na\nb\na\n", "age\n5\n6\n7\n",
                                               "kind,lab\na,x\nb,y\nc,z\n"};
    for (size_t i = 0; i < MS_COUNT(short_by_one); i++)
        assert_refused(settings_for(MS_COMMAND_INFO, people, short_by_one[i]),
                       "3 rows for 4 nodes");
    assert_refused(settings_for(MS_COMMAND_INFO, people, "Cy\nAnn\nBob\nDi-1\n"), "only names");
}

static void a_taken_title_gets_a_number(void **state) {
    (void)state;
    ms_settings *settings = settings_for(MS_COMMAND_INFO, people, "a\na\nb\nc\n");
    attach(settings, "more", "kind\n10\n9\nx10\nx9\n");
    assert_ok(ms_settings_set(settings, "annotations", "more", &context));
    ms_workspace *workspace = open_with(settings);
    assert_annotations(workspace, "kind=a,a,b,c;kind.2=10,9,x10,x9;");
    assert_non_null(strstr(workspace->notes, "its kind is called kind.2"));
    const ms_annotation *second = ms_annotations_find(workspace->annotations, "KIND.2");
    assert_memory_equal(second->codes, ((int32_t[]){1, 0, 3, 2}), 4 * sizeof(int32_t));
    assert_true(ms_annotation_is_identifier(second));
    ms_workspace_free(workspace);
}

static void an_annotation_serves_as_labels(void **state) {
    (void)state;
    static const char table[] = "kind,group,size\nb,7,0.5\nb,7,1\na,-1,2\nNA,30,3\n";
    ms_settings *settings = settings_for(MS_COMMAND_CLUSTER, people, table);
    assert_ok(ms_settings_set(settings, "reference", "kind", &context));
    assert_ok(ms_settings_set(settings, "init", "group", &context));
    ms_workspace *workspace = open_with(settings);
    assert_memory_equal(workspace->reference, ((int32_t[]){1, 1, 0, -1}), 4 * sizeof(int32_t));
    assert_string_equal(ms_names_get(workspace->classes, 1), "b");
    assert_memory_equal(workspace->initial[0], ((int32_t[]){0, 0, -1, 1}), 4 * sizeof(int32_t));
    ms_workspace_free(workspace);

    const char *const wrong[][2] = {{"size", "measurements"}, {"knid", "are kind, group, size"}};
    for (size_t i = 0; i < MS_COUNT(wrong); i++) {
        settings = settings_for(MS_COMMAND_SCORE, people, table);
        assert_ok(ms_settings_add_operand(settings, wrong[i][0], &context));
        assert_refused(settings, wrong[i][1]);
    }
}

static void names_go_by_most_rows_and_follow_the_numbering(void **state) {
    (void)state;
    ms_settings *settings = settings_for(MS_COMMAND_SCORE, people, "a\na\nb\nc\n");
    attach(settings, "typed",
           "node,cluster,cluster_name\nAnn,0,\nBob,1,old\nCy,1,new\nDi-1,1,new\n");
    assert_ok(ms_settings_add_operand(settings, "typed", &context));
    ms_result *result = NULL;
    assert_ok(ms_analyze(settings, NULL, &result, &context));
    assert_string_equal(ms_result_cluster_names(result)[0], "new");
    assert_null(ms_result_cluster_names(result)[1]);
    assert_string_equal(ms_result_table(result, "output")->columns[2].title, "cluster_name");
    assert_non_null(strstr(ms_result_notes(result), "several names; took new"));
    ms_result_free(result);
    ms_settings_free(settings);
}

static void names_last_through_a_consensus(void **state) {
    (void)state;
    ms_settings *settings = settings_for(MS_COMMAND_CONSENSUS, people, "a\na\nb\nb\n");
    attach(settings, "typed", "node,cluster,cluster_name\nAnn,1,\nBob,1,left\nCy,0,\nDi-1,0,\n");
    assert_ok(ms_settings_add_operand(settings, "typed", &context));
    assert_ok(ms_settings_add_operand(settings, "kind", &context));
    ms_result *result = NULL;
    assert_ok(ms_analyze(settings, NULL, &result, &context));
    assert_string_equal(ms_result_cluster_names(result)[ms_result_labels(result)[0]], "left");
    ms_result_free(result);
    ms_settings_free(settings);
}

static void column_is_for_the_file_beside_an_annotation(void **state) {
    (void)state;
    ms_settings *settings = settings_for(MS_COMMAND_CLUSTER, people, "a\na\nb\nb\n");
    attach(settings, "both", "node,cluster,other\nAnn,0,1\nBob,0,0\nCy,1,0\nDi-1,1,1\n");
    assert_ok(ms_settings_set(settings, "init", "both", &context));
    assert_ok(ms_settings_set(settings, "column", "other", &context));
    assert_ok(ms_settings_set(settings, "reference", "kind", &context));
    ms_workspace *workspace = open_with(settings);
    assert_memory_equal(workspace->initial[0], ((int32_t[]){1, 0, 0, 1}), 4 * sizeof(int32_t));
    ms_workspace_free(workspace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_join_as_they_are_saved),
        cmocka_unit_test(what_cannot_be_joined_is_refused),
        cmocka_unit_test(a_taken_title_gets_a_number),
        cmocka_unit_test(an_annotation_serves_as_labels),
        cmocka_unit_test(names_go_by_most_rows_and_follow_the_numbering),
        cmocka_unit_test(names_last_through_a_consensus),
        cmocka_unit_test(column_is_for_the_file_beside_an_annotation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
