/* compare, of many partitions and of groups of them. */
#include "cli/shell.h"

/* Three subjects that part a to f one way, and three that part them another. */
static void write_subjects(void) {
    assert_runs("for s in 1 2 3; do printf 'node,cluster\\na,0\\nb,0\\nc,0\\nd,1\\ne,1\\nf,1\\n' "
                ">sub-0$s.csv; done; for s in 4 5 6; do "
                "printf 'node,cluster\\nf,z\\ne,z\\nd,y\\nc,y\\nb,x\\na,x\\n' >sub-0$s.csv; done");
}

/* The mutual information of those two is 2/3 ln 2. */
static double nmi_between(void) {
    return 2.0 / 3 * log(2) / ((log(2) + log(3)) / 2);
}

static void files_give_a_row_for_each_pair(void **state) {
    (void)state;
    write_subjects();
    assert_runs("modscope compare sub-0[124].csv | cut -d, -f1-5 | xargs");
    assert_string_equal(shell.out, "first,second,nodes,first_clusters,second_clusters "
                                   "sub-01.csv,sub-02.csv,6,2,2 sub-01.csv,sub-04.csv,6,2,3 "
                                   "sub-02.csv,sub-04.csv,6,2,3\n");
    assert_runs("modscope compare sub-0[124].csv --json");
    assert_near(shell_number("mean_nmi"), (1 + 2 * nmi_between()) / 3, 1e-12);
    /* Nodes that the first file lacks still count between the others. */
    assert_runs("head -5 sub-01.csv | modscope compare - sub-0[24].csv | cut -d, -f3 | xargs");
    assert_string_equal(shell.out, "nodes 4 4 6\n");
    assert_refused("modscope compare sub-01.csv", 2, "two or more partitions");
    assert_refused("modscope compare sub-*.csv --differing d.csv", 2, "two partitions");
    assert_refused("modscope compare sub-*.csv --column kind", 1, "no file of labels has");
    assert_refused("modscope compare $(yes sub-01.csv | head -4001)", 1, "at most 4000");
}

static void one_file_may_hold_many(void **state) {
    (void)state;
    static const char *const files[] = {
        "0,0,0,1,1,1\\n5,5,5,2,2,2\\n0,0,1,1,2,2\\n",
        "node,s,t,u\\na,0,5,0\\nb,0,5,0\\nc,0,5,1\\nd,1,2,1\\ne,1,2,2\\nf,1,2,2\\n",
        "s,t,u\\nx,x,x\\nx,x,x\\nx,x,y\\ny,y,y\\ny,y,z\\ny,y,z\\n",
        "node,layer,cluster\\na,10,0\\nb,10,0\\nc,10,1\\nd,10,1\\ne,10,2\\nf,10,2\\n"
        "f,2,1\\ne,2,1\\nd,2,1\\nc,2,0\\nb,2,0\\na,2,0\\n"
        "a,9,0\\nb,9,0\\nc,9,0\\nd,9,1\\ne,9,1\\nf,9,1\\n"};
    for (size_t i = 0; i < MS_COUNT(files); i++) {
        assert_runs("printf '%s' >all.csv; modscope compare all.csv --json", files[i]);
        assert_near(shell_number("partitions"), 3, 0);
        assert_near(shell_number("nodes"), 6, 0);
        assert_near(shell_number("mean_nmi"), (1 + 2 * nmi_between()) / 3, 1e-12);
    }
    assert_runs("modscope compare all.csv | cut -d, -f1,2 | xargs");
    assert_string_equal(shell.out, "first,second 2,9 2,10 9,10\n");
    assert_refused("echo a,9,1 | cat all.csv - | modscope compare -", 1, "twice in layer 9");
    assert_runs("printf '%s' | modscope compare - --nodes rows --json", files[0]);
    assert_near(shell_number("partitions"), 6, 0);
    assert_runs("modscope sweep pair.csv --levels 4 --partitions p.npy >/dev/null && "
                "modscope compare p.npy --nodes rows --json");
    assert_near(shell_number("partitions"), 4, 0);
}

static void two_layered_files_are_two_partitions(void **state) {
    (void)state;
    assert_runs("printf 'node,layer,cluster\\na,0,0\\nb,0,0\\nc,0,1\\na,1,0\\nb,1,1\\nc,1,1\\n' "
                ">one.csv; sed s/b,1,1/b,1,0/ one.csv >two.csv; "
                "modscope compare one.csv two.csv --differing - -o /dev/null");
    assert_string_equal(shell.out, "node,first,second,layer\nb,1,0,1\n");
    /* A layer of the cortex is no layer of a graph. */
    assert_runs("printf 'node,layer,cluster\\na,4,0\\nb,5,0\\nc,5,1\\n' >cells.csv; "
                "modscope compare cells.csv cells.csv --json");
    assert_near(shell_number("nodes"), 3, 0);
}

static void groups_join_by_name_or_by_position(void **state) {
    (void)state;
    static const char *const files[] = {
        "old\\nold\\nold\\nnew\\nnew\\nnew\\n", "group\\nold\\nold\\nold\\nnew\\nnew\\nnew\\n",
        "file,group\\nsub-01.csv,old\\nsub-04.csv,new\\nsub-02.csv,old\\nsub-05.csv,new\\n"
        "sub-03.csv,old\\nsub-06.csv,new\\n",
        "raw/sub-01.npy,old\\nraw/sub-04.npy,new\\nraw/sub-02.npy,old\\nraw/sub-05.npy,new\\n"
        "raw/sub-03.npy,old\\nraw/sub-06.npy,new\\n",
        "participant_id\\tsex\\tgroup\\nsub-01\\tF\\told\\nsub-04\\tF\\tnew\\nsub-02\\tM\\told\\n"
        "sub-05\\tM\\tnew\\nsub-03\\tF\\told\\nsub-06\\tM\\tnew\\nsub-07\\tM\\tnew\\n"};
    write_subjects();
    for (size_t i = 0; i < MS_COUNT(files); i++) {
        assert_runs("printf '%s' >g; modscope compare ./sub-*.csv --groups g --json", files[i]);
        assert_near(shell_number("within"), 1, 0);
        assert_near(shell_number("between"), nmi_between(), 1e-12);
        /* Two of the twenty deals keep the groups whole. */
        assert_near(shell_number("p_value"), 0.1, 0.01);
        assert_contains(shell.err, "inconclusive");
    }
    assert_runs("modscope compare sub-*.csv sub-*.csv --groups g --tests - -o /dev/null | "
                "cut -d, -f1-3 | xargs");
    assert_string_equal(shell.out, "group,partitions,within old,6,1 new,6,1 ,12,1\n");
    assert_contains(shell.err, "\npartitions are more alike within groups");
    assert_runs("modscope compare sub-*.csv --groups g --column sex | sed -n 2p | cut -d, -f11-");
    assert_string_equal(shell.out, "F,M\n");
    assert_runs("modscope compare sub-*.csv pair.labels --groups g");
    assert_contains(shell.err, "leaves out 1 partition without a group, such as pair.labels");
    assert_refused("modscope compare sub-0[123].csv --groups g", 1, "needs two groups");
    assert_refused("modscope compare sub-*.csv --groups g --column age", 1, "age");
    assert_refused("modscope compare sub-*.csv --groups g -o g", 1, "will not replace");
    assert_refused("modscope compare sub-*.csv --tests t.csv", 2, "needs --groups");
    assert_refused("printf '1\\n1\\n2\\n' | modscope compare sub-*.csv --groups -", 1,
                   "found 3 groups for 6 partitions");
}

static void saved_explorations_give_their_partitions(void **state) {
    (void)state;
    assert_runs("cp $REFERENCE/../version1/karate.modscope a.modscope; "
                "modscope compare a.modscope a.modscope a.modscope --json");
    assert_near(shell_number("mean_ari"), 1, 0);
}

static void each_view_has_a_figure(void **state) {
    (void)state;
    static const char *const commands[] = {"compare d.csv", "score --example drift d.csv"};
    assert_runs("modscope cluster --example drift --method leiden --coupling 1 -o d.csv");
    for (size_t i = 0; i < MS_COUNT(commands); i++) {
        assert_runs(
            "modscope %s --figure all%zu.svg >/dev/null; for view in layers flows allegiance "
            "%s; do modscope %s --figure ${view}%zu.svg --view $view >/dev/null || exit; done; "
            "cksum *%zu.svg | cut -d' ' -f1 | sort -u | wc -l",
            commands[i], i, i ? "residual" : "agreement", commands[i], i, i);
        assert_string_equal(shell.out, "5\n");
    }
    write_subjects();
    assert_runs("printf 'a\\nb\\n\\na\\nb\\nb\\n' >g; modscope compare sub-*.csv --groups g "
                "--figure g.png && modscope compare sub-0[14].csv --figure two.pdf && "
                "head -c4 g.png | tail -c3 >&2 && head -c4 two.pdf >&2");
    assert_contains(shell.err, "PNG%PDF");
    assert_refused("modscope compare d.csv --figure f.png --view weights", 2, "needs a graph");
    assert_refused("modscope cluster pair.csv --figure f.png --view flows", 2, "needs --layers");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(files_give_a_row_for_each_pair),
        shell_test(one_file_may_hold_many),
        shell_test(two_layered_files_are_two_partitions),
        shell_test(groups_join_by_name_or_by_position),
        shell_test(each_view_has_a_figure),
        shell_test(saved_explorations_give_their_partitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
