/* Records come back as they were written, wherever the chunks are cut and however many there are.
 */
#include "base/random.h"
#include "io/files.h"
#include "io/stream/split.h"

enum { RECORDS = 60000, FIELDS = 3, LONGEST = 12 };

/* The same for the writer and the checker. Only quoted cells hold what needs quotes. */
static ms_cell random_cell(ms_random *random, char separator, char *text) {
    bool quoted = ms_random_below(random, 3) == 0;
    const char *letters = quoted ? "ab1,;\t \"\n" : "ab1.-";
    int choices = (int)strlen(letters) - (quoted && separator == MS_BLANKS);
    int length = ms_random_below(random, LONGEST) + !quoted;
    for (int i = 0; i < length; i++)
        text[i] = letters[ms_random_below(random, choices)];
    return (ms_cell){text, (uint32_t)length, quoted};
}

/* The last line has a quote that is not closed. The caller frees the text. */
static char *write_records(char separator, size_t *size) {
    char *bytes = NULL;
    FILE *out = open_memstream(&bytes, size);
    require(out, "cannot open a stream");
    ms_random random = ms_random_seeded(0, 0);
    for (int k = 0; k < RECORDS * FIELDS; k++) {
        char text[LONGEST] = "";
        ms_cell cell = random_cell(&random, separator, text);
        fputs(cell.quoted ? "\"" : "", out);
        for (uint32_t i = 0; i < cell.length; i++)
            fprintf(out, text[i] == '"' ? "%c\"" : "%c", text[i]);
        fputs(cell.quoted ? "\"" : "", out);
        if (k % FIELDS < FIELDS - 1)
            fputc(separator, out);
        else
            fputs(k % 2 ? "\r\n" : "\n", out);
    }
    fputs("\"open", out);
    fclose(out);
    return bytes;
}

static void check_records(char separator, int threads) {
    size_t size = 0;
    char *bytes = write_records(separator, &size);
    ms_context context = {.threads = threads};
    ms_source source = ms_source_memory("text", bytes, size, &context);
    ms_splitter splitter = {.source = &source, .separator = separator};
    ms_random random = ms_random_seeded(0, 0);
    int64_t line = 1;
    assert_ok(ms_source_fill(&source, 1));
    for (int r = 0; r < RECORDS; r++, line++) {
        assert_ok(ms_split(&splitter));
        assert_int_equal(splitter.record.line, line);
        assert_int_equal(splitter.record.count, FIELDS);
        for (int i = 0; i < FIELDS; i++) {
            char text[LONGEST] = "";
            ms_cell cell = random_cell(&random, separator, text);
            require(ms_cells_equal(splitter.record.cells[i], cell), "line %lld differs",
                    (long long)line);
            for (uint32_t k = 0; k < cell.length; k++)
                line += text[k] == '\n';
        }
    }
    if (separator != MS_BLANKS) {
        assert_int_equal(ms_split(&splitter), MS_ERROR_INPUT);
        assert_int_equal(context.error.line, line);
    }
    ms_splitter_release(&splitter);
    ms_source_close(&source);
    free(bytes);
}

static void records_survive_chunks(void **state) {
    (void)state;
    for (const char *separator = ",\t "; *separator; separator++)
        for (int threads = 1; threads < 10; threads *= 3)
            check_records(*separator, threads);
}

/* Numbers in every spelling, whichever thread reads them. */
static void numbers_survive_chunks(void **state) {
    (void)state;
    static const struct {
        const char *text;
        ms_kind kind;
        double value;
    } cells[] = {{"7", MS_NUMBER, 7},         {"-0,125", MS_NUMBER, -0.125},
                 {"\"2,5\"", MS_NUMBER, 2.5}, {"1.234,5", MS_NUMBER, 1234.5},
                 {"true", MS_NUMBER, 1},      {"NA", MS_MISSING, NAN},
                 {"a", MS_WORD, NAN},         {"", MS_EMPTY, NAN}};
    enum { KINDS = MS_COUNT(cells), ROWS = 100000 };
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    for (int r = 0; r < ROWS; r++)
        fprintf(out, "%d;%s\n", r, cells[r % KINDS].text);
    fclose(out);
    for (int threads = 1; threads <= 3; threads++) {
        ms_context context = {.threads = threads};
        ms_source source = ms_source_memory("text", bytes, size, &context);
        ms_splitter splitter = {.source = &source, .separator = ';', .decimal_mark = ','};
        for (int r = 0; r < ROWS; r++) {
            double values[3];
            ms_kind kinds[3];
            assert_ok(ms_split(&splitter));
            for (size_t i = 0; i < 3; i++)
                kinds[i] = ms_split_read(&splitter, i, MS_COMMAS_DECIMAL, &values[i]);
            require(values[0] == r && kinds[1] == cells[r % KINDS].kind && kinds[2] == MS_EMPTY &&
                        (kinds[1] != MS_NUMBER || values[1] == cells[r % KINDS].value),
                    "row %d differs", r);
        }
        ms_splitter_release(&splitter);
        ms_source_close(&source);
    }
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(records_survive_chunks),
                                       cmocka_unit_test(numbers_survive_chunks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
