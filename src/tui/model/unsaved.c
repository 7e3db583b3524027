/* The manual edits that no file holds. They are listed apart from the undo and redo piles, so that
 * no way of leaving a partition can lose one. An edit leaves the list for a later edit made on top
 * of it, an export or a rescue file. */
#include <string.h>

#include "tui/model/level.h"
#include "tui/model/rescue.h"

static int place_of(const level *self, int edit) {
    for (int i = 0; i < self->edit_count; i++)
        if (self->edits[i]->edit == edit)
            return i;
    return -1;
}

static void strike(level *self, int edit) {
    int place = place_of(self, edit);
    if (place < 0)
        return;
    ms_shared_drop(self->edits[place]);
    for (self->edit_count--; place < self->edit_count; place++)
        self->edits[place] = self->edits[place + 1];
}

static ms_status rescue(session *owner, const level *self, partition *edited, ms_context *context) {
    rescue_path saved;
    MS_TRY(rescue_save((unsaved){self->subject, edited}, &saved, context));
    session_say(owner, "The edits to %s are in %s.", self->subject->title, saved.text);
    return MS_OK;
}

ms_status level_note_edit(session *owner, level *self, partition *edited, ms_context *context) {
    strike(self, self->shown->edit);
    if (self->edit_count == MOST_EDITS) {
        MS_TRY(rescue(owner, self, self->edits[0], context));
        strike(self, self->edits[0]->edit);
    }
    self->edits[self->edit_count++] = ms_shared_hold(edited);
    return MS_OK;
}

void level_note_export(level *self) {
    strike(self, self->shown->edit);
    self->exported_edit = self->shown->edit;
}

bool level_shows_unsaved(const level *self) {
    return self->shown->edit && self->shown->edit != self->exported_edit;
}

int level_unsaved(const level *self, partition *list[MOST_UNSAVED]) {
    int count = 0, same = place_of(self, self->shown->edit);
    if (level_shows_unsaved(self) &&
        (same < 0 || !partition_equals(self->edits[same], self->shown)))
        list[count++] = self->shown;
    for (int i = 0; i < self->edit_count; i++)
        list[count++] = self->edits[i];
    return count;
}

ms_status level_rescue(session *owner, const level *self, int but_for, ms_context *context) {
    partition *list[MOST_UNSAVED];
    for (int i = 0, count = level_unsaved(self, list); i < count; i++)
        if (list[i]->edit != but_for)
            MS_TRY(rescue(owner, self, list[i], context));
    return MS_OK;
}
