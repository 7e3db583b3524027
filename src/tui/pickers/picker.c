#include "tui/pickers/picker.h"

#include "tui/term/terminal.h"

void picker_move(ui *self, int down) {
    self->picked.selected = MS_MAX(0, self->picked.selected + down);
    self->picked.touched = true;
}

bool picker_press(ui *self, const picker *open, int key) {
    int page = MS_MAX(1, self->picked.page - 1);
    if (open->press && open->press(self, key))
        return true;
    if (key == PRESS_ENTER)
        open->choose(self);
    else if (key == PRESS_DOWN || key == PRESS_TAB || key == PRESS_CONTROL('N'))
        picker_move(self, 1);
    else if (key == PRESS_UP || key == PRESS_BACK_TAB || key == PRESS_CONTROL('P'))
        picker_move(self, -1);
    else if (key == PRESS_PAGE_DOWN || key == PRESS_PAGE_UP)
        picker_move(self, key == PRESS_PAGE_DOWN ? page : -page);
    else
        return false;
    return true;
}

void picker_settle(ui *self, int32_t count, int rows) {
    list *place = &self->picked;
    place->page = rows;
    place->selected = MS_MAX(0, MS_MIN(place->selected, count - 1));
    place->top = MS_MAX(MS_MIN(place->top, place->selected), place->selected - rows + 1);
    place->top = MS_MAX(0, MS_MIN(place->top, count - rows));
}

line picker_row(ui *self, area *from, int32_t item, action *act) {
    ui_hotspot(self, (area){from->x, from->y, from->width, 1}, act, item);
    line row = line_take(from);
    bool selected = item == self->picked.selected;
    if (selected)
        line_ground(&row, GROUND_SELECTED);
    line_say(&row, ACCENT, selected ? "› " : "  ");
    row.end--;
    return row;
}
