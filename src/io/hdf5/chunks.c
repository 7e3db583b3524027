/* Inflating the chunks of a long vector on several threads. Only the caller's enters HDF5, to fetch
 * a batch of them as they are stored. */
#include "io/hdf5/library.h"

#ifdef HAVE_HDF5
#include <stdlib.h>
#include <zlib.h>

#include "base/numeric.h"
#include "base/parallel.h"

enum { BATCH_CHUNKS = 256, BATCH_BYTES = 16 << 20, LARGEST_CHUNK = 64 << 20 };

typedef struct inflation {
    const ms_item *item;
    ms_number_type stored, wanted;
    bool shuffled;      /* a chunk holds the first byte of each number, then the second, ... */
    size_t chunk_bytes; /* once inflated */
    void *values;
    int64_t first; /* the batch's first chunk */
    unsigned char *packed;
    size_t capacity, offsets[BATCH_CHUNKS + 1];
    unsigned char *scratch; /* two chunks for each worker */
    int workers;
} inflation;

static bool find_stored_type(const ms_store *store, inflation *self) {
    static const ms_number_type usual[] = {MS_FLOAT32, MS_FLOAT64, MS_INT32, MS_INT64};
    for (size_t i = 0; i < MS_COUNT(usual); i++) {
        self->stored = usual[i];
        if (store->H5Tequal(self->item->type, ms_store_type(store, usual[i])) > 0)
            return self->wanted == MS_FLOAT32 ||
                   (self->wanted == MS_INT32 && (usual[i] == MS_INT32 || usual[i] == MS_INT64));
    }
    return false;
}

static bool find_filters(ms_store *store, inflation *self) {
    hid_t creation = ms_store_hold(store, store->H5Dget_create_plist(self->item->id));
    int count = store->H5Pget_nfilters(creation);
    self->shuffled = count == 2;
    for (int i = 0; i < count; i++)
        if (store->H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL) !=
            (i == count - 1 ? H5Z_FILTER_DEFLATE : H5Z_FILTER_SHUFFLE))
            return false;
    return count == 1 || count == 2;
}

MS_INLINE void unshuffle(const unsigned char *restrict planes, size_t count, size_t size,
                         unsigned char *restrict numbers) {
#pragma omp simd
    for (size_t k = 0; k < count; k++)
#pragma GCC unroll 8
        for (size_t byte = 0; byte < size; byte++)
            numbers[k * size + byte] = planes[byte * count + k];
}

static void convert(const inflation *self, const void *numbers, size_t count, size_t first) {
    float *reals = (float *)self->values + first;
    int32_t *integers = (int32_t *)self->values + first;
    const int64_t *longs = numbers;
    if (self->stored == self->wanted)
        memcpy(reals, numbers, count * sizeof *reals);
    else if (self->wanted == MS_INT32)
        for (size_t k = 0; k < count; k++)
            integers[k] = (int32_t)MS_MAX(MS_MIN(longs[k], INT32_MAX), INT32_MIN);
    else
        for (size_t k = 0; k < count; k++)
            reals[k] = self->stored == MS_INT32   ? (float)((const int32_t *)numbers)[k]
                       : self->stored == MS_INT64 ? (float)longs[k]
                                                  : (float)((const double *)numbers)[k];
}

static ms_status inflate_chunk(void *data, int64_t index, int worker, ms_context *context) {
    const inflation *self = data;
    size_t band = (size_t)self->item->band, first = (size_t)(self->first + index) * band;
    unsigned char *inflated = self->scratch + 2 * (size_t)worker * self->chunk_bytes;
    unsigned char *numbers = self->shuffled ? inflated + self->chunk_bytes : inflated;
    uLongf size = self->chunk_bytes;
    int result = uncompress(inflated, &size, self->packed + self->offsets[index],
                            self->offsets[index + 1] - self->offsets[index]);
    if (result == Z_MEM_ERROR)
        return MS_FAIL_MEMORY(context);
    if (result != Z_OK || size != self->chunk_bytes)
        return MS_REFUSE(context, 0, "the HDF5 file is damaged at %.200s", self->item->path);
    if (self->shuffled && ms_number_size(self->stored) == sizeof(int32_t))
        unshuffle(inflated, band, sizeof(int32_t), numbers);
    else if (self->shuffled)
        unshuffle(inflated, band, sizeof(int64_t), numbers);
    convert(self, numbers, MS_MIN(band, ms_item_count(self->item) - first), first);
    return MS_OK;
}

/* False for a chunk that was never written, or has skipped a filter: HDF5 knows what those mean. */
static bool fetch(ms_store *store, inflation *self, int64_t index) {
    hsize_t place = (hsize_t)(self->first + index) * (hsize_t)self->item->band, size = 0;
    uint32_t skipped = 0;
    if (store->H5Dget_chunk_storage_size(self->item->id, &place, &size) < 0 || size == 0 ||
        (double)size > store->file_size)
        return false;
    self->offsets[index + 1] = self->offsets[index] + size;
    return MS_RESERVE(self->packed, self->capacity, self->offsets[index + 1]) &&
           store->H5Dread_chunk(self->item->id, H5P_DEFAULT, &place, &skipped,
                                self->packed + self->offsets[index]) >= 0 &&
           !skipped;
}

static ms_status inflate_all(ms_store *store, inflation *self, int64_t chunks, bool *done) {
    for (int64_t count = 0; self->first < chunks; self->first += count) {
        MS_TRY(ms_report(store->context, "reading", (double)self->first / (double)chunks));
        for (count = 0; count < MS_MIN(BATCH_CHUNKS, chunks - self->first) &&
                        self->offsets[count] < BATCH_BYTES;
             count++)
            if (!fetch(store, self, count))
                return MS_OK;
        MS_TRY(ms_parallel(inflate_chunk, self, count, self->workers, NULL, store->context));
    }
    *done = true;
    return MS_OK;
}

ms_status ms_store_inflate(ms_store *store, const ms_item *item, ms_number_type type, void *values,
                           bool *done) {
    inflation self = {.item = item, .wanted = type, .values = values};
    *done = false;
    if (item->rank != 1 || item->is_attribute || item->member || !find_stored_type(store, &self) ||
        !find_filters(store, &self))
        return MS_OK;
    self.chunk_bytes = (size_t)item->band * ms_number_size(self.stored);
    if (self.chunk_bytes > LARGEST_CHUNK)
        return MS_OK;
    int64_t chunks = (item->shape[0] + item->band - 1) / item->band;
    self.workers = ms_workers(store->context, chunks, 2 * self.chunk_bytes);
    self.scratch = ms_allocate(2 * (size_t)self.workers, self.chunk_bytes);
    ms_status status =
        self.scratch ? inflate_all(store, &self, chunks, done) : MS_FAIL_MEMORY(store->context);
    free(self.scratch);
    free(self.packed);
    return status;
}
#endif
