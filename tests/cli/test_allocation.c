/* Runs each command again and again, failing each of its allocations in turn. The linker sends the
 * project's calls here (see module.am); under the address sanitizer, a leak fails the test too. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/numeric.h"
#include "cli/cli.h"
#include "cli/shell.h"

/* Allocations to go until the one that fails; negative once it has, and outside a run. */
static long countdown = -1;

static bool fails(void) {
    return countdown >= 0 && countdown-- == 0;
}

#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return fails() ? (errno = ENOMEM, NULL) : __real_##name arguments;                         \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *memory, size_t size), (memory, size))
WRAP(strdup, (const char *text), (text))
WRAP(open_memstream, (char **text, size_t *size), (text, size))

/* Thousands of runs need not each wait for the disk. */
int __wrap_fsync(int descriptor);
int __wrap_fsync(int descriptor) {
    (void)descriptor;
    return 0;
}

/* Runs the command in this process, on one thread, with its table going to the file `result`. */
static int run(const char *command, long failing) {
    char line[1024], *words[64];
    int count = 0;
    snprintf(line, sizeof line, "modscope %s --threads 1 -q --json -o result", command);
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    words[count] = NULL;
    cli_request request;
    require(cli_parse(count, words, &request) == 0, "wrong usage: %s", command);

    /* The descriptors stay as they are, for the sanitizers' reports. */
    FILE *out = stdout, *err = stderr, *log = fopen("log", "w");
    require(log, "cannot open the log");
    stdout = stderr = log;
    unlink("result");
    countdown = failing;
    int status = cli_run(&request);
    ms_settings_free(request.settings);
    stdout = out;
    stderr = err;
    fclose(log);
    return status;
}

static void fail_each_allocation(const char *command) {
    require(run(command, -1) == 0, "%s: %s", command, shell_read("log"));
    char *expected = shell_read("result");
    long failing = 0;
    for (bool reached = true; reached; failing++) {
        int status = run(command, failing);
        reached = countdown < 0;
        countdown = -1;
        char *log = shell_read("log");
        require(status == 0 || (status == 1 && strstr(log, "memory")),
                "%s, allocation %ld: status %d, %s", command, failing, status, log);
        free(log);
        if (status == 0 || access("result", F_OK) == 0) {
            char *result = shell_read("result");
            require(strcmp(result, expected) == 0, "%s, allocation %ld: another result", command,
                    failing);
            free(result);
        }
    }
    free(expected);
    assert_true(failing > 10);
}

static void fail_each(const char *const *commands, size_t count) {
    assert_runs(
        "cp \"$REFERENCE/pts_mlp.csv\" points.csv; cp \"$REFERENCE/lab_mlp.csv\" points.labels;"
        "cp \"$REFERENCE/adj_corr.csv\" signed.csv");
    for (size_t i = 0; i < count; i++)
        fail_each_allocation(commands[i]);
}

static void in_a_load(void **state) {
    (void)state;
    assert_runs("for f in matrix.csv npy mtx graphml; do modscope convert pair.csv -o g.$f || exit;"
                " done; gzip <pair.csv >pair.csv.gz;"
                "echo 'graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]' >g.gml;"
                "printf '*Vertices 2\\n1 \"a\"\\n2 \"b\"\\n*Edges\\n1 2\\n' >g.net;"
                "printf '2 1\\n2\\n1\\n' >g.graph");
    static const char *const commands[] = {
        "convert pair.csv.gz --directed --symmetrize --format mtx",
        "convert g.matrix.csv --sparsify 0.5 --binarize --format graphml",
        "convert g.npy --format edges",
        "convert g.mtx",
        "convert g.graphml",
        "convert g.gml",
        "convert g.net",
        "convert g.graph",
        "convert points.csv",
        "convert points.csv --graph correlation --negative abs",
    };
    fail_each(commands, MS_COUNT(commands));
}

static void in_a_declared_format(void **state) {
    (void)state;
    assert_runs("cp \"$REFERENCE\"/../declared/* \"$REFERENCE/../forms/excel_workbook.xlsx\" .");
    static const char *const commands[] = {
        "convert two_relations.paj",
        "convert two_mode.dl",
        "convert two_lists.dl --relation all",
        "convert interactions.sif",
        "convert multiline.adjlist",
        "convert tracts.grid",
        "convert class_first.arff --format graphml",
        "convert node_link.json --format graphml",
        "convert excel_workbook.xlsx",
        "score nodedefault.graphml nodedefault.graphml --format gephi",
    };
    fail_each(commands, MS_COUNT(commands));
}

static void in_a_load_of_cells(void **state) {
    (void)state;
    assert_runs("cp \"$REFERENCE\"/../cells/*.gz .; printf 'a\\nb\\nc\\nd\\n' >barcodes.tsv;"
                "printf 'E1\\tA\\nE2\\tA\\n' >genes.tsv;"
                "printf '%%%%MatrixMarket matrix coordinate integer general\\n2 4 4\\n"
                "1 1 3\\n2 2 1\\n1 3 2\\n2 3 5\\n' >matrix.mtx");
    static const char *const commands[] = {
        "convert .",
#ifdef HAVE_HDF5
        "convert cell_ranger_3.h5.gz",
        "convert version_0_6.h5ad.gz",
        "score version_0_7.h5ad.gz version_0_7.h5ad.gz --column type --format h5ad",
#endif
    };
    fail_each(commands, MS_COUNT(commands));
}

static void in_a_run(void **state) {
    (void)state;
    static const char *const commands[] = {
        "cluster signed.csv --method spectral",
        "cluster pair.csv --method monte-carlo --steps 30 --history steps.csv",
        "cluster pair.csv --method gradient --steps 3 --starts 2 --memberships soft.csv",
        "cluster pair.csv --method leiden --init pair.labels --objective cpm --min-size 2",
        "cluster signed.csv --method leiden --max-clusters 2",
        "cluster pair.csv --steps 20 --pin pair.labels --reference pair.labels",
        "score pair.csv pair.labels --metric manhattan --figure f.svg",
        "silhouette points.csv points.labels --format json",
    };
    fail_each(commands, MS_COUNT(commands));
}

static void in_a_study(void **state) {
    (void)state;
    static const char *const commands[] = {
        "compare pair.labels pair.labels --shuffles 5 --contingency c.csv --differing d.csv",
        "significance pair.csv --samples 2 --nulls nulls.csv",
        "significance signed.csv --samples 1",
        "significance points.csv --samples 1",
        "describe pair.csv pair.labels",
        "describe points.csv --resolution 1 --method leiden",
        "consensus pair.csv --restarts 2",
        "consensus pair.csv pair.labels pair.labels",
        "sweep pair.csv --levels 2 --restarts 2 --partitions p.csv",
    };
    fail_each(commands, MS_COUNT(commands));
}

static void with_annotations(void **state) {
    (void)state;
    assert_runs(
        "printf 'id,kind,n\\na,p,.5\\nb,p,1\\nc,q,1\\nd,q,2\\ne,q,3\\nf,q,3\\na,p,2\\n' >known.csv;"
        "printf 'cluster,cluster_name\\n0,x\\n0,\\n0,\\n1,\\n1,\\n1,\\n' >named.csv");
    static const char *const commands[] = {
        "describe pair.csv named.csv --annotations known.csv --no-trust --reference kind",
        "score points.csv points --annotations points.labels --suggest-names --markers m.csv",
    };
    fail_each(commands, MS_COUNT(commands));
}

static void over_layers(void **state) {
    (void)state;
    assert_runs("printf 'source,target,time\\na,b,1\\nb,c,1\\nc,d,2\\na,b,2\\nb,c,3\\n' >t.csv;"
                "modscope convert t.csv --layers ordered -o t.npy; cp pair.csv twin.csv;"
                "modscope cluster t.csv --layers ordered -o t.labels.csv");
    static const char *const commands[] = {
        "convert t.csv --windows 2,1",
        "convert t.npy --average --as matrix",
        "convert signed.csv --windows 20 --nodes rows --format npy",
        "score t.csv t.labels.csv --layers ordered --coupling 1 --allegiance a.csv --format npy",
        "significance pair.csv twin.csv --layers unordered --coupling 1 --samples 1 --labels none",
    };
    fail_each(commands, MS_COUNT(commands));
}

int main(void) {
    json_set_alloc_funcs(__wrap_malloc, free);
    const struct CMUnitTest tests[] = {
        shell_test(in_a_load),   shell_test(in_a_load_of_cells), shell_test(in_a_declared_format),
        shell_test(in_a_run),    shell_test(in_a_study),         shell_test(with_annotations),
        shell_test(over_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
