#include "io/formats/zipped.h"

#include <limits.h>
#include <unistd.h>

static ms_status refuse_zip(zip_error_t *error, ms_context *context) {
    if (zip_error_code_zip(error) == ZIP_ER_MEMORY)
        return MS_FAIL_MEMORY(context);
    return MS_REFUSE(context, 0,
                     "the zip archive is truncated or damaged: %s; copy or save it again",
                     zip_error_strerror(error));
}

ms_status ms_zip_open(ms_reader *reader, zip_t **archive) {
    char path[PATH_MAX];
    MS_TRY(ms_source_spool(reader->source, path, sizeof path));
    int code = 0;
    *archive = zip_open(path, ZIP_RDONLY | ZIP_CHECKCONS, &code);
    if (!reader->source->is_file)
        unlink(path);
    if (*archive)
        return MS_OK;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    ms_status status = refuse_zip(&error, reader->context);
    zip_error_fini(&error);
    return status;
}

static ms_status pull_member(ms_source *source, char *bytes, size_t room, size_t *count) {
    if (source->pulled > source->size)
        return MS_REFUSE(
            source->context, 0,
            "the zip archive is damaged: a member is longer than it says; save it again");
    zip_int64_t got = zip_fread(source->state, bytes, room);
    *count = (size_t)MS_MAX(got, 0);
    return got < 0 ? refuse_zip(zip_file_get_error(source->state), source->context) : MS_OK;
}

static void close_member(ms_source *source) {
    zip_fclose(source->state);
}

ms_status ms_zip_member(const ms_reader *reader, zip_t *archive, const zip_stat_t *facts,
                        ms_source *member) {
    *member = (ms_source){.name = reader->source->name, .context = reader->context};
    member->state = zip_fopen_index(archive, facts->index, 0);
    if (!member->state)
        return refuse_zip(zip_get_error(archive), reader->context);
    member->size = (int64_t)MS_MIN(facts->size, (zip_uint64_t)INT64_MAX);
    member->pull = pull_member;
    member->finish = close_member;
    return MS_OK;
}
