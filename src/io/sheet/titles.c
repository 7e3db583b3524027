/* What the titles of columns say. */
#include <strings.h>

#include "io/sheet/sheet.h"

bool ms_is_name_title(ms_cell title) {
    return ms_cell_is(title, "id|ids|index|name|names|node|nodes|node_id|nodeid|node id|vertex|"
                             "unnamed: 0|row.names|rownames|barcode|gene|sample|region|roi") ||
           (title.length > 3 &&
            ms_cell_is((ms_cell){title.text + title.length - 3, 3, false}, "_id"));
}

static bool begins_with(ms_cell cell, const char *word, ms_cell *rest) {
    uint32_t length = (uint32_t)strlen(word);
    if (cell.length < length || strncasecmp(cell.text, word, length) != 0)
        return false;
    *rest = (ms_cell){cell.text + length, cell.length - length, false};
    return length > 1 || rest->length == 0;
}

/* Both titles may go on in the same way, as FromNodeId and ToNodeId do. */
bool ms_find_named_ends(const ms_record *titles, size_t ends[2]) {
    enum { SEARCHED = 40 };
    static const char *const pairs[][2] = {{"source", "target"},
                                           {"from", "to"},
                                           {"src", "dst"},
                                           {"src", "dest"},
                                           {"src", "tgt"},
                                           {"source", "destination"},
                                           {"source", "dest"},
                                           {"head", "tail"},
                                           {"origin", "destination"},
                                           {"pre", "post"},
                                           {"u", "v"},
                                           {"sender", "receiver"},
                                           {"i", "j"}};
    size_t count = MS_MIN(titles->count, SEARCHED);
    for (size_t p = 0; p < MS_COUNT(pairs); p++)
        for (ends[0] = 0; ends[0] < count; ends[0]++) {
            ms_cell rests[2];
            if (!begins_with(titles->cells[ends[0]], pairs[p][0], &rests[0]) ||
                (pairs[p][0][1] == '\0' && ends[0] > 1))
                continue;
            for (ends[1] = 0; ends[1] < count; ends[1]++)
                if (begins_with(titles->cells[ends[1]], pairs[p][1], &rests[1]) &&
                    ms_cells_equal(rests[0], rests[1]))
                    return true;
        }
    return false;
}

/* The place of the one character in which two titles differ, or -1. */
static int find_difference(ms_cell left, ms_cell right) {
    int place = -1;
    for (uint32_t i = 0; left.length == right.length && i < left.length; i++)
        if (left.text[i] != right.text[i]) {
            if (place >= 0)
                return -1;
            place = (int)i;
        }
    return place;
}

bool ms_are_paired_titles(const ms_record *titles, size_t field) {
    ms_cell first = ms_record_at(titles, field);
    ms_cell second = ms_record_at(titles, field + 1);
    int place = find_difference(first, second);
    return place > 0 && strchr("01aAx", first.text[place]) &&
           second.text[place] == first.text[place] + 1 &&
           find_difference(first, ms_record_at(titles, field + 2)) != place;
}

bool ms_are_assignment_titles(const ms_record *titles) {
    ms_cell first = ms_record_at(titles, 0);
    bool for_gephi = ms_cell_is(first, "id") && ms_cell_is(ms_record_at(titles, 1), "label");
    return (for_gephi || ms_cell_is(first, "node")) &&
           ms_cell_is(ms_record_at(titles, 1 + for_gephi), "cluster");
}
