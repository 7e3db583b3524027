#include "io/sheet/titles.h"

#include <strings.h>

#include <modscope/support.h>

static bool is_joint(char character) {
    return character && strchr(" _.-:#", character);
}

static bool is_lower(char character) {
    return character >= 'a' && character <= 'z';
}

/* Takes the last word off a title. Words end at joints, and where lower case turns to capitals. */
static ms_cell take_last_word(ms_cell *title) {
    const char *text = title->text;
    uint32_t end = title->length;
    while (end > 0 && is_joint(text[end - 1]))
        end--;
    uint32_t start = end;
    while (start > 0 && !is_joint(text[start - 1]) &&
           !(start < end && is_lower(text[start - 1]) && text[start] >= 'A' && text[start] <= 'Z'))
        start--;
    title->length = start;
    return (ms_cell){text + start, end - start, false};
}

static bool ends_in(ms_cell title, const char *words) {
    return ms_cell_is(take_last_word(&title), words);
}

bool ms_title_has(ms_cell title, const char *words) {
    while (title.length)
        if (ms_cell_is(take_last_word(&title), words))
            return true;
    return false;
}

bool ms_is_id_title(ms_cell title) {
    return ends_in(title, "id|ids") ||
           ms_cell_is(title, "index|unnamed: 0|geneid|entrezid|locuslinkid|taxid|pmid|pubmedid");
}

bool ms_is_class_title(ms_cell title) {
    return ends_in(title, "class|label|cluster|clusters") ||
           ms_cell_is(title, "classes|labels|target|group|category|type|species|batch|condition|"
                             "subject|outcome|diagnosis|community|leiden|louvain");
}

bool ms_is_time_title(ms_cell title) {
    return ms_cell_is(title, "t|time|times|timestamp|ts|datetime|date|year|month|week|day|step|"
                             "timestep|frame|iteration|epoch|wave|period");
}

bool ms_is_axis_title(ms_cell title) {
    return ms_cell_is(title, "x") ||
           (ms_cell_is(title, "x0|x1|x_0|x_1") && *title.text == 'x'); /* R's X1 is any column */
}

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

static const char *const pairs[][2] = {
    {"source", "target"},   {"from", "to"},   {"src", "dst"},
    {"src", "dest"},        {"src", "tgt"},   {"source", "destination"},
    {"source", "dest"},     {"head", "tail"}, {"origin", "destination"},
    {"origin", "dest"},     {"pre", "post"},  {"u", "v"},
    {"sender", "receiver"}, {"i", "j"}};

/* Both titles may go on in the same way, as FromNodeId and ToNodeId do. */
bool ms_find_named_ends(const ms_record *titles, size_t ends[2]) {
    size_t count = MS_MIN(titles->count, MS_SEARCHED_TITLES);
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
    if (place <= 0 || find_difference(first, ms_record_at(titles, field + 2)) == place)
        return false;
    if (second.text[place] == first.text[place] + 1)
        return strchr("01aAx", first.text[place]);
    return second.text[place] == first.text[place] - 1 && strchr("1aA", second.text[place]) &&
           !ms_is_axis_title(second) &&
           (field == 0 || find_difference(first, ms_record_at(titles, field - 1)) != place);
}

bool ms_are_twin_titles(ms_cell first, ms_cell second) {
    int place = find_difference(first, second);
    ms_cell both[] = {first, second};
    size_t ends[2];
    return (place > 0 && strchr("01aAiIu", first.text[place]) &&
            second.text[place] == first.text[place] + 1) ||
           (ms_find_named_ends(&(ms_record){.cells = both, .count = 2}, ends) && ends[0] == 0);
}

ms_cell ms_shared_title(ms_cell first, ms_cell second) {
    uint32_t shorter = MS_MIN(first.length, second.length);
    uint32_t head = 0;
    uint32_t tail = 0;
    while (head < shorter && first.text[head] == second.text[head])
        head++;
    while (tail < shorter &&
           first.text[first.length - 1 - tail] == second.text[second.length - 1 - tail])
        tail++;
    ms_cell shared = tail > 1 ? (ms_cell){first.text + first.length - tail, tail, false}
                              : (ms_cell){first.text, head, false};
    while (shared.length && is_joint(*shared.text))
        shared = (ms_cell){shared.text + 1, shared.length - 1, false};
    while (shared.length && is_joint(shared.text[shared.length - 1]))
        shared.length--;
    return shared.length ? shared : first;
}

bool ms_are_assignment_titles(const ms_record *titles) {
    ms_cell first = ms_record_at(titles, 0);
    bool for_gephi = ms_cell_is(first, "id") && ms_cell_is(ms_record_at(titles, 1), "label");
    return (for_gephi || ms_cell_is(first, "node")) &&
           ms_cell_is(ms_record_at(titles, 1 + for_gephi), "cluster");
}
