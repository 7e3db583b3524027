/* A file with a checksum and one wrong bit is refused, or else loads as it did. */
#include <zlib.h>

#include "io/files.h"
#include "io/formats/array.h"

#define ARRAYS TEST_SOURCE "/tests/data/arrays/"
#define FORMS TEST_SOURCE "/tests/data/forms/"

enum { LARGEST = 16 << 10 };

static ms_status spell_file(const char *bytes, size_t size, char *graph, ms_context *context) {
    ms_load_options options = ms_load_defaults();
    ms_dataset *dataset = NULL;
    MS_TRY(ms_load_memory("damaged", bytes, size, &options, &dataset, context));
    spell_graph(dataset, graph, LARGEST);
    ms_dataset_free(dataset);
    return MS_OK;
}

/* Flips a bit of each byte from `first` to `end`: every bit, if there are few. */
static void flip_bits(char *bytes, size_t size, size_t first, size_t end) {
    ms_context context = {0};
    char whole[LARGEST];
    char graph[LARGEST];
    assert_ok(spell_file(bytes, size, whole, &context));
    size_t step = end - first < 300 ? 1 : 7;
    int refused = 0;
    for (size_t bit = 8 * first; bit < 8 * end; bit += step) {
        ((unsigned char *)bytes)[bit / 8] ^= 1U << bit % 8;
        ms_status status = spell_file(bytes, size, graph, &context);
        require(status == MS_OK ? strcmp(graph, whole) == 0 : status != MS_ERROR_MEMORY,
                "bit %zu of byte %zu gives %s", bit % 8, bit / 8,
                status == MS_OK ? graph : "no memory");
        refused += status != MS_OK;
        ((unsigned char *)bytes)[bit / 8] ^= 1U << bit % 8;
    }
    assert_true(refused > 0);
}

static void flip_file(const char *path) {
    char bytes[LARGEST];
    size_t size = slurp(path, bytes, sizeof bytes);
    flip_bits(bytes, size, 0, size);
}

static void zip_archives_are_verified(void **state) {
    (void)state;
    flip_file(ARRAYS "named.npz");
    flip_file(ARRAYS "csc.npz");
    flip_file(FORMS "np_savez.npz");
}

/* Each text comes in two members, and some readers stop within the first. */
static void gzip_streams_are_verified(void **state) {
    (void)state;
    static const char *const texts[][2] = {
        {"a b 1\nb c 2\n", "c d 3\n"},
        {"*Vertices 3\n*Edges\n1 2 4\n2 3 5\n*Partition p\n", "*Vertices 3\n1\n1\n2\n"},
        {"graph [ edge [ source 1 target 2 weight 7 ] ]\n", "graph [ ]\n"}};
    for (size_t i = 0; i < MS_COUNT(texts); i++) {
        for (int member = 0; member < 2; member++) {
            gzFile file = gzopen("text.gz", member ? "ab" : "wb");
            require(file && gzputs(file, texts[i][member]) > 0 && gzclose(file) == Z_OK, "no gzip");
        }
        flip_file("text.gz");
    }
    /* Far past what the reader needs, or has looked at. */
    gzFile file = gzopen("text.gz", "wb");
    gzputs(file, texts[1][0]);
    for (int line = 0; line < 300000; line++)
        gzputs(file, "1\n");
    gzclose(file);
    char bytes[LARGEST];
    size_t size = slurp("text.gz", bytes, sizeof bytes);
    flip_bits(bytes, size, size - 6, size - 5);
}

#ifdef HAVE_MATIO
static void matlab_files_are_verified(void **state) {
    (void)state;
    flip_file(FORMS "matlab_v5_compressed.mat");
    flip_file(ARRAYS "named_sparse.mat");
    /* Of version 7.3, only the compressed numbers have a checksum. */
    char bytes[LARGEST];
    size_t size = slurp(ARRAYS "version_7_3.mat", bytes, sizeof bytes);
    const char *chunk = memmem(bytes, size, "\x78\xda", 2);
    require(chunk, "found no compressed chunk");
    flip_bits(bytes, size, (size_t)(chunk - bytes), (size_t)(chunk - bytes) + 20);
}

/* Without compression there is no checksum, but a length past the file's is not believed. */
static void matlab_lengths_are_checked(void **state) {
    (void)state;
    enum { COLUMNS_AT = 164, ROW_BYTES_AT = 180 };
    const size_t places[] = {COLUMNS_AT, ROW_BYTES_AT};
    for (size_t i = 0; i < MS_COUNT(places); i++) {
        char bytes[LARGEST];
        ms_context context = {0};
        size_t size = slurp(FORMS "matlab_v5_sparse.mat", bytes, sizeof bytes);
        bytes[places[i] + 3] ^= 0x40;
        FILE *file = fopen("long.mat", "we");
        require(file && fwrite(bytes, size, 1, file) && fclose(file) == 0, "cannot write");
        assert_int_equal(ms_matlab_check("long.mat", &context), MS_ERROR_INPUT);
    }
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
#ifdef HAVE_MATIO
        cmocka_unit_test(matlab_files_are_verified), cmocka_unit_test(matlab_lengths_are_checked),
#endif
        cmocka_unit_test(zip_archives_are_verified), cmocka_unit_test(gzip_streams_are_verified)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
