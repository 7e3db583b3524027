#include "graph/names.h"

#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/random.h"
#include "graph/assemble.h"

/* Large tables miss the cache on every look-up, so strings are handled this many at a time. */
enum { BATCH = 64 };

ms_names *ms_names_new(void) {
    ms_names *names = ms_allocate(1, sizeof *names);
    if (!names || !MS_RESERVE(names->start, names->start_capacity, 16)) {
        free(names);
        return NULL;
    }
    names->start[0] = 0;
    return names;
}

void ms_names_free(ms_names *names) {
    while (names) {
        ms_names *ids = names->ids;
        free(names->text);
        free(names->start);
        free(names->slots);
        free(names);
        names = ids;
    }
}

int32_t ms_names_count(const ms_names *names) {
    return names->count;
}

static const char *text_of(const ms_names *names, int32_t node) {
    return names->text + names->start[node];
}

const char *ms_names_get(const ms_names *names, int32_t node) {
    return node >= 0 && node < names->count ? text_of(names, node) : NULL;
}

bool ms_names_append(ms_names *names, const char *text, size_t length) {
    size_t count = (size_t)names->count;
    size_t used = names->start[count];
    if ((used + length + 1 > names->text_capacity || count + 2 > names->start_capacity) &&
        (names->count == INT32_MAX ||
         !MS_RESERVE(names->text, names->text_capacity, used + length + 1) ||
         !MS_RESERVE(names->start, names->start_capacity, count + 2)))
        return false;
    memcpy(names->text + used, text, length);
    names->text[used + length] = '\0';
    names->start[++names->count] = used + length + 1;
    return true;
}

size_t ms_format_unsigned(uint64_t integer, char *text) {
    size_t length = 1;
    for (uint64_t power = 10; length < 20 && integer >= power; power *= 10)
        length++;
    size_t at = length;
    for (; at > 1; at -= 2, integer /= 100) {
        unsigned pair = (unsigned)(integer % 100);
        text[at - 1] = (char)('0' + pair % 10);
        text[at - 2] = (char)('0' + pair / 10);
    }
    if (at)
        text[0] = (char)('0' + integer);
    return length;
}

bool ms_names_append_integer(ms_names *names, uint64_t integer) {
    char text[20];
    return ms_names_append(names, text, ms_format_unsigned(integer, text));
}

void ms_names_drop_first(ms_names *names) {
    memmove(names->start, names->start + 1, (size_t)names->count-- * sizeof *names->start);
}

ms_names *ms_names_numbered(int32_t count, int32_t first) {
    ms_names *names = ms_names_new();
    for (int32_t i = 0; names && i < count; i++)
        if (!ms_names_append_integer(names, (uint64_t)first + (uint64_t)i)) {
            ms_names_free(names);
            return NULL;
        }
    return names;
}

bool ms_names_count_from(const ms_names *names, uint64_t first) {
    for (int32_t i = 0; i < names->count; i++) {
        char text[21];
        text[ms_format_unsigned(first + (uint64_t)i, text)] = '\0';
        if (strcmp(text, ms_names_get(names, i)) != 0)
            return false;
    }
    return true;
}

static uint32_t hash_of(const char *text, size_t length) {
    uint64_t hash = length;
    uint64_t word = 0;
    for (; length > sizeof word; text += sizeof word, length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = ms_mix(hash ^ word);
    }
    if (length >= 4) {
        uint32_t halves[2];
        memcpy(&halves[0], text, 4);
        memcpy(&halves[1], text + length - 4, 4);
        word = (uint64_t)halves[0] << 32 | halves[1];
    } else {
        for (size_t i = 0; i < length; i++)
            word = word << 8 | (unsigned char)text[i];
    }
    return (uint32_t)ms_mix(hash * 0x9e3779b97f4a7c15U + word);
}

static ms_name_slot *home_of(const ms_names *names, uint32_t hash) {
    return &names->slots[hash & (names->slot_count - 1)];
}

static ms_name_slot *after(const ms_names *names, ms_name_slot *slot) {
    return slot + 1 == names->slots + names->slot_count ? names->slots : slot + 1;
}

/* Orders by length first, so that integers fall in numerical order. */
static int compare(const ms_names *names, int32_t node, const char *text, size_t length) {
    size_t own = ms_names_length(names, node);
    if (own != length)
        return own < length ? -1 : 1;
    return memcmp(text_of(names, node), text, length);
}

/* The slot of this string, or the free one where it belongs. */
static ms_name_slot *probe(const ms_names *names, const char *text, size_t length, uint32_t hash) {
    ms_name_slot *slot = home_of(names, hash);
    while (slot->number &&
           (slot->hash != hash || compare(names, slot->number - 1, text, length) != 0))
        slot = after(names, slot);
    return slot;
}

static bool reserve_slots(ms_names *names, size_t strings) {
    if (2 * strings < names->slot_count)
        return true;
    size_t count = MS_MAX(names->slot_count, 16);
    while (count <= 2 * strings)
        count *= 2;
    ms_name_slot *old = names->slots;
    size_t old_count = names->slot_count;
    ms_name_slot *slots = ms_allocate(count, sizeof *slots);
    if (!slots)
        return false;
    names->slots = slots;
    names->slot_count = count;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].number) {
            ms_name_slot *slot = home_of(names, old[i].hash);
            while (slot->number)
                slot = after(names, slot);
            *slot = old[i];
        }
    free(old);
    return true;
}

/* Hashes some strings of a list, and starts to fetch what looking each one up will touch. */
static void hash_batch(const ms_names *names, const ms_names *list, int32_t first, int32_t count,
                       uint32_t *hashes) {
    for (int32_t i = 0; i < count; i++) {
        hashes[i] = hash_of(text_of(list, first + i), ms_names_length(list, first + i));
        __builtin_prefetch(home_of(names, hashes[i]));
    }
    int32_t likely[BATCH];
    for (int32_t i = 0; i < count; i++) {
        ms_name_slot *slot = home_of(names, hashes[i]);
        while (slot->number && slot->hash != hashes[i])
            slot = after(names, slot);
        likely[i] = slot->number ? slot->number - 1 : 0;
        __builtin_prefetch(&names->start[likely[i]]);
        __builtin_prefetch(&names->start[likely[i] + 1]);
    }
    for (int32_t i = 0; names->text && i < count; i++) {
        /* memcmp reads a whole vector, however short the name. */
        __builtin_prefetch(text_of(names, likely[i]));
        __builtin_prefetch(text_of(names, likely[i]) + 31);
    }
}

bool ms_names_intern(ms_names *names, const ms_names *list, int32_t *numbers) {
    uint32_t hashes[BATCH];
    for (int32_t i = 0; i < list->count; i++) {
        if (i % BATCH == 0) {
            if (!reserve_slots(names, (size_t)names->count + BATCH))
                return false;
            hash_batch(names, list, i, MS_MIN(BATCH, list->count - i), hashes);
        }
        const char *text = text_of(list, i);
        size_t length = ms_names_length(list, i);
        ms_name_slot *slot = probe(names, text, length, hashes[i % BATCH]);
        if (!slot->number) {
            if (!ms_names_append(names, text, length))
                return false;
            *slot = (ms_name_slot){hashes[i % BATCH], names->count};
        }
        numbers[i] = slot->number - 1;
    }
    return true;
}

static bool rises(const ms_names *names) {
    for (int32_t i = 1; i < names->count; i++)
        if (compare(names, i - 1, text_of(names, i), ms_names_length(names, i)) >= 0)
            return false;
    return true;
}

int32_t ms_names_index(ms_names *names, int32_t pair[2]) {
    free(names->slots);
    names->slots = NULL;
    names->slot_count = 0;
    if (rises(names))
        return 0;
    if (!reserve_slots(names, (size_t)names->count))
        return -1;
    int32_t repeats = 0;
    uint32_t hashes[BATCH];
    for (int32_t i = 0; i < names->count; i++) {
        if (i % BATCH == 0)
            hash_batch(names, names, i, MS_MIN(BATCH, names->count - i), hashes);
        ms_name_slot *slot =
            probe(names, text_of(names, i), ms_names_length(names, i), hashes[i % BATCH]);
        if (!slot->number) {
            *slot = (ms_name_slot){hashes[i % BATCH], i + 1};
        } else if (repeats++ == 0 && pair) {
            pair[0] = slot->number - 1;
            pair[1] = i;
        }
    }
    return repeats;
}

int32_t ms_names_find(const ms_names *names, const char *name) {
    size_t length = strlen(name);
    if (names->slots)
        return probe(names, name, length, hash_of(name, length))->number - 1;
    int32_t low = 0;
    int32_t high = names->count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        int order = compare(names, middle, name, length);
        if (order == 0)
            return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return -1;
}

/* With NULL for `nodes`, the first so many. */
static ms_names *pick(const ms_names *names, const int32_t *nodes, int32_t count) {
    ms_names *subset = ms_names_new();
    bool made = subset != NULL;
    for (int32_t i = 0; made && i < count; i++) {
        int32_t node = nodes ? nodes[i] : i;
        made = ms_names_append(subset, text_of(names, node), ms_names_length(names, node));
    }
    if (made && ms_names_index(subset, NULL) >= 0)
        return subset;
    ms_names_free(subset);
    return NULL;
}

ms_names *ms_names_subset(const ms_names *names, const int32_t *nodes, int32_t count) {
    ms_names *subset = pick(names, nodes, count);
    if (!subset || !names->ids)
        return subset;
    subset->ids = pick(names->ids, nodes, count);
    if (subset->ids)
        return subset;
    ms_names_free(subset);
    return NULL;
}

ms_names *ms_names_copy(const ms_names *names) {
    return pick(names, NULL, names->count);
}

static bool are_integers(const ms_names *names) {
    enum { MOST_DIGITS = 19 }; /* which 64 bits hold */
    for (int32_t i = 0; i < names->count; i++) {
        const char *name = text_of(names, i);
        size_t digits = strspn(name, "0123456789");
        if (name[digits] || digits == 0 || digits > MOST_DIGITS || (digits > 1 && *name == '0'))
            return false;
    }
    return true;
}

static ms_status list_rising(const ms_names *names, int32_t *places, ms_names *rising,
                             ms_pool *pool, ms_context *context) {
    uint64_t *keys = MS_TAKE(pool, keys, names->count), used_bits = 1;
    double *former = MS_TAKE(pool, former, names->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < names->count; i++) {
        used_bits |= keys[i] = strtoull(text_of(names, i), NULL, 10);
        former[i] = i;
    }
    MS_TRY(
        ms_sort_keys(keys, former, (size_t)names->count, 64 - __builtin_clzll(used_bits), context));
    for (int32_t i = 0; i < names->count; i++) {
        places[(int32_t)former[i]] = i;
        if (!ms_names_append_integer(rising, keys[i]))
            return MS_FAIL_MEMORY(context);
    }
    return MS_OK;
}

ms_status ms_names_sort_integers(ms_names **names, int32_t *places, bool *sorted,
                                 ms_context *context) {
    if (!(*sorted = are_integers(*names)))
        return MS_OK;
    ms_pool pool = {0};
    ms_names *rising = ms_names_new();
    ms_status status =
        rising ? list_rising(*names, places, rising, &pool, context) : MS_FAIL_MEMORY(context);
    ms_pool_release(&pool);
    ms_names_free(status == MS_OK ? *names : rising);
    if (status == MS_OK)
        *names = rising;
    return status;
}

ms_status ms_names_create(const char *const *texts, int32_t count, ms_names **names,
                          ms_context *context) {
    *names = NULL;
    if (count < 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the number of names cannot be negative");
    ms_names *list = ms_names_numbered(texts ? 0 : count, 0);
    bool made = list != NULL;
    for (int32_t i = 0; made && texts && i < count; i++)
        made = ms_names_append(list, texts[i], strlen(texts[i]));
    int32_t pair[2] = {0};
    int32_t repeats = made ? ms_names_index(list, pair) : -1;
    if (repeats == 0) {
        *names = list;
        return MS_OK;
    }
    ms_names_free(list);
    if (repeats < 0)
        return MS_FAIL_MEMORY(context);
    return MS_FAIL(context, MS_ERROR_ARGUMENT, "nodes %d and %d have the same name", pair[0],
                   pair[1]);
}
