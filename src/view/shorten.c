/* First the words that all the names start or end with go. A name that is still too long keeps its
 * start and its last word or, if another has those too, the place where the two differ. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include <modscope/view.h>

#include "base/numeric.h"

static const char ELLIPSIS[] = "…";

/* What is kept of a name leaves room for two ellipses. */
enum { MOST_BYTES = sizeof(ms_view_name) - 2 * sizeof ELLIPSIS };

typedef struct excerpt {
    const char *text;
    size_t length;
} excerpt;

typedef struct name_set {
    const char *const *names;
    int32_t count;
    size_t prefix, suffix; /* the bytes that are left out of each */
    ms_view_ruler ruler;
} name_set;

static bool is_separator(char byte) {
    return byte && strchr(" _-./:|,;\\", byte);
}

static bool is_within_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static bool starts_word(const char *text, size_t at) {
    if (at == 0 || is_separator(text[at]))
        return at == 0;
    return is_separator(text[at - 1]) ||
           (isdigit((unsigned char)text[at]) && !isdigit((unsigned char)text[at - 1]));
}

static excerpt excerpt_of(const name_set *set, int32_t index) {
    const char *text = set->names[index] + set->prefix;
    return (excerpt){text, strlen(text) - set->suffix};
}

static size_t common_start(excerpt left, excerpt right) {
    size_t length = 0;
    while (length < MS_MIN(left.length, right.length) && left.text[length] == right.text[length])
        length++;
    return length;
}

static size_t common_end(excerpt left, excerpt right) {
    size_t length = 0;
    while (length < MS_MIN(left.length, right.length) &&
           left.text[left.length - 1 - length] == right.text[right.length - 1 - length])
        length++;
    return length;
}

/* The fewest bytes that the first name shares with any other, short of all of either. It is 0 if
 * they are all the same. */
static size_t shared_by_all(const name_set *set, size_t (*common)(excerpt, excerpt)) {
    excerpt first = excerpt_of(set, 0);
    size_t shared = SIZE_MAX;
    for (int32_t i = 1; i < set->count; i++) {
        excerpt other = excerpt_of(set, i);
        size_t shorter = MS_MIN(first.length, other.length);
        if (strcmp(set->names[0], set->names[i]) != 0)
            shared = MS_MIN(shared, MS_MIN(common(first, other), shorter - (shorter > 0)));
    }
    return shared == SIZE_MAX ? 0 : shared;
}

static bool fits(const name_set *set, excerpt part) {
    ms_view_name copy;
    if (part.length > MOST_BYTES)
        return false;
    snprintf(copy.text, sizeof copy.text, "%.*s", (int)part.length, part.text);
    return set->ruler.width(copy.text, set->ruler.data) <= set->ruler.room;
}

static bool all_fit(const name_set *set) {
    for (int32_t i = 0; i < set->count; i++)
        if (!fits(set, excerpt_of(set, i)))
            return false;
    return true;
}

/* No more of them than it takes. */
static void drop_shared_words(name_set *set) {
    size_t shared = shared_by_all(set, common_start);
    for (size_t at = 1; at <= shared; at++)
        if (starts_word(set->names[0], at) && !all_fit(set))
            set->prefix = at;
    shared = shared_by_all(set, common_end);
    for (size_t length = 1; length <= shared; length++)
        if (is_separator(set->names[0][strlen(set->names[0]) - length]) && !all_fit(set))
            set->suffix = length;
}

/* A name's first `head` bytes, and those from `from` to `to`. */
typedef struct cut {
    size_t head, from, to;
} cut;

static bool write_cut(const name_set *set, excerpt name, cut kept, ms_view_name *into) {
    if (kept.head + kept.to - kept.from > MOST_BYTES)
        return false;
    snprintf(into->text, sizeof into->text, "%.*s%s%.*s%s", (int)kept.head, name.text,
             kept.head < kept.from ? ELLIPSIS : "", (int)(kept.to - kept.from),
             name.text + kept.from, kept.to < name.length ? ELLIPSIS : "");
    return set->ruler.width(into->text, set->ruler.data) <= set->ruler.room;
}

static size_t next_character(excerpt name, size_t at) {
    do
        at++;
    while (at < name.length && is_within_character(name.text[at]));
    return at;
}

/* Moves one edge of the cut on, up to a limit, while the text fits. */
static void widen(const name_set *set, excerpt name, cut *kept, size_t *edge, size_t limit) {
    ms_view_name trial;
    while (*edge < limit) {
        size_t before = *edge;
        *edge = MS_MIN(next_character(name, before), limit);
        if (!write_cut(set, name, *kept, &trial)) {
            *edge = before;
            return;
        }
    }
}

static size_t word_before(excerpt name, size_t at) {
    while (!starts_word(name.text, at))
        at--;
    return at;
}

/* The last word is kept only if that leaves more of the start. */
static cut keep_both_ends(const name_set *set, excerpt name) {
    cut kept = {0, word_before(name, name.length - 1), name.length};
    widen(set, name, &kept, &kept.head, kept.from);
    if (kept.head > name.length - kept.from)
        return kept;
    kept = (cut){0, name.length, name.length};
    widen(set, name, &kept, &kept.head, kept.from);
    return kept;
}

/* The first place at which it differs from a name that the cut would make it look like, or 0. */
static size_t hidden_difference(const name_set *set, excerpt name, cut kept) {
    size_t latest = 0;
    for (int32_t i = 0; i < set->count; i++) {
        excerpt other = excerpt_of(set, i);
        size_t shared = common_start(name, other);
        bool is_same = shared == name.length && shared == other.length;
        if (!is_same && shared >= kept.head && common_end(name, other) >= name.length - kept.from)
            latest = MS_MAX(latest, MS_MIN(shared, name.length - 1));
    }
    while (latest > 0 && is_within_character(name.text[latest]))
        latest--;
    return latest;
}

/* From the start of the word that differs if there is room, and else from the difference. */
static cut keep_difference(const name_set *set, excerpt name, size_t difference, cut otherwise) {
    size_t starts[] = {word_before(name, difference), difference};
    for (size_t i = 0; i < MS_COUNT(starts); i++) {
        cut kept = {0, starts[i], next_character(name, difference)};
        ms_view_name trial;
        if (write_cut(set, name, (cut){0, starts[i], name.length}, &trial))
            kept.to = name.length;
        else if (!write_cut(set, name, kept, &trial))
            continue;
        widen(set, name, &kept, &kept.head, MS_MIN(otherwise.head / 3, kept.from));
        widen(set, name, &kept, &kept.to, name.length);
        widen(set, name, &kept, &kept.head, kept.from);
        while (is_within_character(name.text[kept.head]) && kept.head > 0)
            kept.head--;
        return kept;
    }
    return otherwise;
}

void ms_view_shorten(const char *const *names, int32_t count, ms_view_ruler ruler,
                     ms_view_name *shortened) {
    name_set set = {.names = names, .count = count, .ruler = ruler};
    if (count > 1)
        drop_shared_words(&set);
    for (int32_t i = 0; i < count; i++) {
        excerpt name = excerpt_of(&set, i);
        cut kept = {name.length, name.length, name.length};
        if (name.length > 0 && !fits(&set, name)) {
            kept = keep_both_ends(&set, name);
            size_t difference = hidden_difference(&set, name, kept);
            if (difference > 0)
                kept = keep_difference(&set, name, difference, kept);
        }
        write_cut(&set, name, kept, &shortened[i]);
    }
}
