#include "tui/prompt.h"

#include <stdio.h>
#include <string.h>

#include "tui/pickers/picker.h"
#include "tui/term/terminal.h"

enum { MOST_HISTORY = 200 };

typedef struct remembered {
    action *accept;
    int which;
    const char *text;
} remembered;

typedef struct prompt {
    prompt_request request; /* open while it has an action */
    char label[128], text[PROMPT_SIZE];
    size_t caret;
    bool suggested, touched;
    offers offers;
    int offer; /* the one that Tab has put in, or -1 */
    remembered history[MOST_HISTORY];
    int history_count, recalled;
} prompt;

prompt *prompt_create(void) {
    return ms_allocate(1, sizeof(prompt));
}

void offers_add(offers *self, const char *word) {
    if (self->count < MOST_OFFERS)
        snprintf(self->words[self->count++], PROMPT_SIZE, "%s", word);
}

static void gather(ui *self, bool asked) {
    prompt *open = self->prompt;
    open->offers.start = 0;
    open->offers.count = 0;
    open->offers.are_paths = false;
    *open->offers.hint = '\0';
    open->offer = -1;
    if (open->request.complete)
        open->request.complete(self, open->text, asked, &open->offers);
}

static void replace_from(prompt *open, size_t start, const char *text, size_t length) {
    snprintf(open->text + start, PROMPT_SIZE - start, "%.*s", (int)length, text);
    open->caret = strlen(open->text);
}

void prompt_open(ui *self, prompt_request wanted) {
    prompt *open = self->prompt;
    open->request = wanted;
    snprintf(open->label, sizeof open->label, "%s", wanted.label);
    replace_from(open, 0, wanted.suggestion ? wanted.suggestion : "", PROMPT_SIZE);
    open->suggested = *open->text;
    open->touched = false;
    open->recalled = open->history_count;
    self->picked = (list){0};
    gather(self, false);
}

void prompt_suggest(ui *self, const char *suggestion) {
    prompt *open = self->prompt;
    if (!suggestion || open->touched || *open->text)
        return;
    replace_from(open, 0, suggestion, PROMPT_SIZE - 1);
    open->suggested = true;
    gather(self, false);
}

bool prompt_is_for(const ui *self, action *accept) {
    return self->prompt->request.accept == accept;
}

bool prompt_is_open(const ui *self) {
    return self->prompt->request.accept;
}

void prompt_close(ui *self) {
    self->prompt->request.accept = NULL;
}

const picker *prompt_picker(const ui *self) {
    return prompt_is_open(self) ? self->prompt->request.picker : NULL;
}

const char *prompt_text(const ui *self) {
    return self->prompt->text;
}

void prompt_set_text(ui *self, const char *text) {
    replace_from(self->prompt, 0, text, PROMPT_SIZE - 1);
    gather(self, false);
}

bool prompt_caret_is_last(const ui *self) {
    return !self->prompt->text[self->prompt->caret];
}

static void accept_text(ui *self) {
    prompt *open = self->prompt;
    remembered entered = {open->request.accept, open->request.which, ui_keep(self, open->text)};
    prompt_close(self);
    if (!entered.text)
        return;
    if (open->history_count == MOST_HISTORY)
        memmove(open->history, open->history + 1, (size_t)--open->history_count * sizeof entered);
    if (*entered.text)
        open->history[open->history_count++] = entered;
    entered.accept(self, entered.which, entered.text);
}

/* Each kind of prompt has a history of its own. */
static void recall(prompt *open, int direction) {
    for (int at = open->recalled + direction; at >= 0 && at <= open->history_count;
         at += direction) {
        const remembered *past = at < open->history_count ? &open->history[at] : NULL;
        if (past && (past->accept != open->request.accept || past->which != open->request.which))
            continue;
        open->recalled = at;
        replace_from(open, 0, past ? past->text : "", PROMPT_SIZE);
        return;
    }
}

static bool is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

static size_t common_length(const offers *found) {
    size_t length = strlen(found->words[0]);
    for (int i = 1; i < found->count; i++)
        while (strncmp(found->words[0], found->words[i], length) != 0 ||
               (length > 0 && is_continuation(found->words[0][length])))
            length--;
    return length;
}

/* Adds what all the offers share, and once there is nothing to add, goes through them. */
static void complete(ui *self, int direction) {
    prompt *open = self->prompt;
    offers *found = &open->offers;
    if (open->offer < 0) {
        gather(self, true);
        if (found->count == 0)
            return;
        size_t shared = common_length(found);
        if (found->count == 1 ||
            (found->count < MOST_OFFERS && shared > strlen(open->text + found->start))) {
            replace_from(open, found->start, found->words[0], shared);
            gather(self, found->count > 1);
            return;
        }
        open->offer = direction > 0 ? -1 : 0;
    }
    open->offer = (open->offer + direction + found->count) % found->count;
    replace_from(open, found->start, found->words[open->offer], PROMPT_SIZE);
}

static size_t character_before(const char *text, size_t place) {
    while (place > 0 && is_continuation(text[--place]))
        continue;
    return place;
}

static size_t character_after(const char *text, size_t place) {
    while (text[place] && is_continuation(text[++place]))
        continue;
    return place;
}

static size_t word_before(const char *text, size_t place) {
    place -= place > 0;
    while (place > 0 && !strchr(" /", text[place - 1]))
        place--;
    return place;
}

static void cut(prompt *open, size_t from, size_t to) {
    memmove(open->text + from, open->text + to, strlen(open->text + to) + 1);
    open->caret = from;
}

static void insert(prompt *open, char byte) {
    if (strlen(open->text) + 1 == PROMPT_SIZE)
        return;
    char *place = open->text + open->caret++;
    memmove(place + 1, place, strlen(place) + 1);
    *place = byte;
}

static void edit(prompt *open, int key) {
    size_t caret = open->caret, length = strlen(open->text);
    if (key == PRESS_LEFT)
        open->caret = character_before(open->text, caret);
    else if (key == PRESS_RIGHT)
        open->caret = character_after(open->text, caret);
    else if (key == PRESS_HOME || key == PRESS_CONTROL('A'))
        open->caret = 0;
    else if (key == PRESS_END || key == PRESS_CONTROL('E'))
        open->caret = length;
    else if (key == PRESS_UP || key == PRESS_DOWN)
        recall(open, key == PRESS_UP ? -1 : 1);
    else if (key == PRESS_BACKSPACE)
        cut(open, character_before(open->text, caret), caret);
    else if (key == PRESS_DELETE)
        cut(open, caret, character_after(open->text, caret));
    else if (key == PRESS_CONTROL('U'))
        cut(open, 0, caret);
    else if (key == PRESS_CONTROL('K'))
        cut(open, caret, length);
    else if (key == PRESS_CONTROL('W'))
        cut(open, word_before(open->text, caret), caret);
    else if (key >= ' ' && key < PRESS_UP)
        insert(open, (char)key);
}

void prompt_press(ui *self, int key) {
    prompt *open = self->prompt;
    if (open->suggested && key >= ' ' && key < PRESS_UP && key != PRESS_BACKSPACE)
        replace_from(open, 0, "", 0);
    open->suggested = false;
    open->touched = true;
    if (open->request.picker && picker_press(self, open->request.picker, key))
        return;
    if (key == PRESS_ENTER) {
        accept_text(self);
    } else if (key == PRESS_ESCAPE) {
        prompt_close(self);
    } else if (key == PRESS_TAB || key == PRESS_BACK_TAB) {
        complete(self, key == PRESS_TAB ? 1 : -1);
    } else {
        size_t length = strlen(open->text);
        edit(open, key);
        if (strlen(open->text) != length)
            self->picked = (list){0};
        gather(self, false);
    }
}

/* Of a path, only the last part. */
static const char *short_form(const offers *found, int index) {
    const char *part = found->words[index];
    for (const char *slash; found->are_paths && (slash = strchr(part, '/')) && slash[1];)
        part = slash + 1;
    return part;
}

void prompt_draw_offers(const ui *self, line help) {
    const prompt *open = self->prompt;
    const offers *found = &open->offers;
    if (found->count == 0) {
        line_say(&help, FAINT, " %s", *found->hint ? found->hint : "Enter accepts, Esc cancels");
        return;
    }
    line_say(&help, KEY, " Tab ");
    int first = MS_MAX(0, open->offer), taken = 0;
    while (first > 0 &&
           (taken += canvas_width(short_form(found, first)) + 2) < line_room(&help) / 2)
        first--;
    for (int i = first; i < found->count; i++) {
        line_say(&help, PLAIN, " ");
        line word = help;
        word.under = i == open->offer ? GROUND_SELECTED : GROUND_NONE;
        line_say(&word, i == open->offer ? STRONG : FAINT, "%s", short_form(found, i));
        help.x = word.x + 1;
    }
}

area prompt_draw_line(const ui *self, line text) {
    const prompt *open = self->prompt;
    line label = line_field(&text, MS_MIN(canvas_width(open->label) + 1, line_room(&text) * 2 / 3));
    line_say(&label, KEY, " %s", open->label);
    char before[PROMPT_SIZE];
    snprintf(before, sizeof before, "%.*s", (int)open->caret, open->text);
    size_t first = 0;
    while (before[first] && canvas_width(before + first) >= line_room(&text) - 1)
        first = character_after(before, first);
    int caret = text.x + canvas_width(before + first);
    text.under = open->suggested ? GROUND_SELECTED : GROUND_NONE;
    line_write(&text, theme_pen(PLAIN), open->text + first);
    return (area){caret, text.y, 1, 1};
}
