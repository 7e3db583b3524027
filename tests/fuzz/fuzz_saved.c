/* Opens any bytes as a saved exploration, and uses what opens. Few changes get past the checksums
 * of a zip, so other bytes take the place of the document in a sound one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include <modscope/exploration.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void explore(const void *bytes, size_t size) {
    ms_context context = {.threads = 1};
    ms_settings *settings = NULL;
    ms_exploration *exploration = NULL;
    ms_attachment input = {"input.modscope", .bytes = bytes, .size = size};
    if (ms_settings_create(MS_COMMAND_EXPLORE, &settings, &context) != MS_OK ||
        ms_settings_add_operand(settings, input.name, &context) != MS_OK ||
        ms_settings_attach(settings, &input, &context) != MS_OK)
        abort();
    ms_exploration_open(settings, NULL, &exploration, &context);
    for (int round = 0; exploration && round < 4; round++) {
        const ms_snapshot *now = NULL;
        char *script = NULL;
        if (ms_exploration_snapshot(exploration, &now, &context) != MS_OK)
            abort();
        for (int i = 0; i < now->result_count; i++)
            ms_snapshot_appraise(now, i, false, &(ms_appraisal){0}, &context);
        ms_snapshot_recipe(now, false, &script, &context);
        free(script);
        ms_shared_drop(now);
        ms_exploration_leave(exploration, true, &context);
        ms_exploration_undo(exploration, &context);
        ms_exploration_undo(exploration, &context);
    }
    ms_exploration_free(exploration);
    ms_settings_free(settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static char sound[1 << 16], changed[1 << 18];
    static size_t sound_size;
    if (size == 0 || *bytes != '{') {
        explore(size ? bytes : (const void *)"", size);
        return 0;
    }
    FILE *file = sound_size ? NULL : fopen("tests/data/version1/karate.modscope", "rb");
    if (file) {
        sound_size = fread(sound, 1, sizeof sound, file);
        fclose(file);
    }
    zip_source_t *memory = zip_source_buffer_create(sound, sound_size, false, NULL);
    zip_t *zip = zip_open_from_source(memory, 0, NULL);
    zip_source_keep(memory);
    if (!sound_size || !zip ||
        zip_file_add(zip, "exploration.json", zip_source_buffer(zip, bytes, size, false),
                     ZIP_FL_OVERWRITE) < 0 ||
        zip_close(zip) != 0 || zip_source_open(memory) != 0)
        abort();
    explore(changed, (size_t)zip_source_read(memory, changed, sizeof changed));
    zip_source_close(memory);
    zip_source_free(memory);
    return 0;
}
