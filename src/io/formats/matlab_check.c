/* Checking a .mat file of versions 5 to 7 before matio sees it. matio verifies no checksum, fills a
 * variable that is cut short with zeros, and allocates whatever a length asks for. */
#include <stdio.h>
#include <zlib.h>

#include "base/numeric.h"
#include "io/formats/array.h"

/* After the header come elements: a type, a length, and that many bytes. */
enum { HEADER = 128, TAG = 8, TYPE_INT32 = 5, TYPE_MATRIX = 14, TYPE_COMPRESSED = 15 };
enum { CLASS_SPARSE = 5, LAST_CLASS_WITH_SHAPE = 15 };

typedef struct mat_file {
    FILE *stream;
    bool little; /* endian */
    ms_context *context;
} mat_file;

ms_status ms_matlab_refuse(ms_context *context) {
    return MS_REFUSE(context, 0, "the MATLAB file is truncated or damaged; copy or save it again");
}

/* Gives 0 past the end of the file. */
static uint32_t word_at(const mat_file *file, off_t place) {
    unsigned char bytes[4];
    if (fseeko(file->stream, place, SEEK_SET) != 0 || fread(bytes, 4, 1, file->stream) != 1)
        return 0;
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word = word << 8 | bytes[file->little ? 3 - i : i];
    return word;
}

/* Inflates the next `length` bytes, and zlib compares the checksum at their end. */
static ms_status check_compressed(const mat_file *file, size_t length) {
    unsigned char packed[16 << 10];
    unsigned char unpacked[64 << 10];
    z_stream stream = {0};
    int result = inflateInit(&stream);
    ms_status status = MS_OK;
    while (result == Z_OK && (status = ms_check_cancelled(file->context)) == MS_OK) {
        if (stream.avail_in == 0) {
            stream.next_in = packed;
            stream.avail_in = (uInt)fread(packed, 1, MS_MIN(length, sizeof packed), file->stream);
            length -= stream.avail_in;
        }
        stream.next_out = unpacked;
        stream.avail_out = sizeof unpacked;
        result = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    MS_TRY(status);
    if (result == Z_MEM_ERROR)
        return MS_FAIL_MEMORY(file->context);
    return result == Z_STREAM_END && length + stream.avail_in < TAG
               ? MS_OK
               : ms_matlab_refuse(file->context);
}

/* A matrix begins with its class and its shape. Each item takes a byte at least, or if it is sparse
 * each column does; but blank text and structures without fields take none, so small ones pass. */
static bool has_room_for_items(const mat_file *file, off_t matrix, uint32_t length) {
    enum { CLASS_AT = 2 * TAG, SHAPE_AT = 3 * TAG, SMALL = 1 << 16 };
    uint32_t class = word_at(file, matrix + CLASS_AT) & 0xff;
    if (class > LAST_CLASS_WITH_SHAPE || word_at(file, matrix + SHAPE_AT) != TYPE_INT32)
        return true;
    off_t axes = MS_MIN(word_at(file, matrix + SHAPE_AT + 4), length) / 4;
    double items = 1;
    for (off_t axis = class == CLASS_SPARSE; axis < axes; axis++)
        items *= word_at(file, matrix + SHAPE_AT + TAG + 4 * axis);
    return items <= MS_MAX(length, SMALL);
}

/* Steps into matrices, which may nest, and over their other parts. A part of up to four bytes has
 * its length in the upper half of its type, and its data within the tag. */
static bool parts_fit(const mat_file *file, off_t at, off_t end, off_t size) {
    while (at + TAG <= end) {
        uint32_t type = word_at(file, at);
        uint32_t length = type >> 16 ? 0 : word_at(file, at + 4);
        if (type >> 16 > 4 || at + TAG + length > size ||
            (type == TYPE_MATRIX && length > 0 && !has_room_for_items(file, at, length)))
            return false;
        at += TAG + (type == TYPE_MATRIX ? 0 : ((off_t)length + TAG - 1) / TAG * TAG);
    }
    return true;
}

static ms_status check_variables(mat_file *file) {
    enum { VERSION_AT = HEADER - 4, VERSION_5 = 0x0100, BIG_ENDIAN_MARK = 'M' << 8 | 'I' };
    uint32_t tail = word_at(file, VERSION_AT);
    file->little = (tail & 0xffff) != BIG_ENDIAN_MARK;
    uint32_t version = file->little ? word_at(file, VERSION_AT) & 0xffff : tail >> 16;
    /* Version 7.3 is HDF5, whose library verifies what has a checksum. */
    if (version != VERSION_5)
        return MS_OK;
    off_t size = fseeko(file->stream, 0, SEEK_END) == 0 ? ftello(file->stream) : 0;
    for (off_t at = HEADER; at + TAG <= size;) {
        uint32_t type = word_at(file, at);
        uint32_t length = word_at(file, at + 4);
        off_t end = at + TAG + length;
        if (type == TYPE_COMPRESSED)
            MS_TRY(check_compressed(file, length));
        else if (length > 0 && (type != TYPE_MATRIX || !parts_fit(file, at, end, size)))
            return ms_matlab_refuse(file->context);
        at = end;
    }
    return MS_OK;
}

ms_status ms_matlab_check(const char *path, ms_context *context) {
    mat_file file = {.stream = fopen(path, "rbe"), .context = context};
    if (!file.stream)
        return ms_matlab_refuse(context);
    ms_status status = check_variables(&file);
    fclose(file.stream);
    return status;
}
