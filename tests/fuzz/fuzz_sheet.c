/* Loads any bytes as the sheet, the strings and the styles of a workbook. Changes to a whole .xlsx
 * file seldom get past its checksums. */
#include <stdlib.h>
#include <zip.h>

#include <modscope/io.h>
#include <modscope/support.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const char members[] = "<a><b Id='1' Type='/worksheet' Target='part'/>"
                              "<b Type='/sharedStrings' Target='part'/>"
                              "<b Type='/styles' Target='part'/></a>";
static const char sheets[] = "<sheet name='a' id='1'/>";

static void add(zip_t *archive, const char *name, const void *bytes, size_t size) {
    zip_int64_t index = zip_file_add(archive, name, zip_source_buffer(archive, bytes, size, 0), 0);
    if (index < 0 || zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static char packed[1 << 16];
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    zip_source_keep(memory);
    add(archive, "xl/_rels/workbook.xml.rels", members, sizeof members - 1);
    add(archive, "xl/workbook.xml", sheets, sizeof sheets - 1);
    add(archive, "xl/part", bytes, size);
    if (zip_close(archive) != 0 || zip_source_open(memory) != 0)
        abort();
    zip_int64_t length = zip_source_read(memory, packed, sizeof packed);
    zip_source_free(memory);
    ms_context context = {.threads = 1};
    ms_load_options options = ms_load_defaults();
    ms_dataset *dataset = NULL;
    ms_load_memory("input", packed, (size_t)MS_MAX(length, 0), &options, &dataset, &context);
    ms_dataset_free(dataset);
    return 0;
}
