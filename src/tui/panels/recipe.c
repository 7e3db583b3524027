/* The commands that repeat the partition on screen, and words for a paper. */
#include <stdlib.h>
#include <string.h>

#include "tui/actions.h"
#include "tui/panels/panel.h"

static ms_status compute(product *made, ms_context *context) {
    char *script;
    MS_TRY(ms_snapshot_recipe(made->request.snapshot, true, &script, context));
    made->data = ms_pool_text(ms_shared_pool(made), script);
    free(script);
    return made->data ? MS_OK : MS_FAIL_MEMORY(context);
}

static request ask(const ui *self) {
    return (request){compute, .snapshot = self->now};
}

static void draw(ui *self, area room) {
    line title = canvas_title(&room, "recipe");
    line_say_right(&title, FAINT, " :recipe FILE writes it ");
    const product *report = ui_report(self);
    if (!report || report->request.task != compute)
        return;
    ui_mark_stale(&title, &self->report);
    room = (area){room.x + 1, room.y, room.width - 2, room.height};
    int skipped = 0;
    for (const char *next = report->data; *next; next += strcspn(next, "\n") + 1) {
        char text[MESSAGE_SIZE] = " ";
        memcpy(text, next, MS_MIN(strcspn(next, "\n"), sizeof text - 1));
        if (skipped < self->list.selected && next[strcspn(next, "\n") + 1]) {
            skipped++;
        } else if (canvas_paragraph(&(area){.width = room.width}, PLAIN, text) > room.height) {
            canvas_paragraph(&room, *text == '#' ? PLAIN : STRONG, text);
            line_say_right(&title, ACCENT, " ↓ more ");
            break;
        } else {
            canvas_paragraph(&room, *text == '#' ? PLAIN : STRONG, text);
        }
    }
    self->list.selected = skipped;
}

const panel panel_recipe = {0, IN_TEXT, .draw = draw, .ask = ask, .move = move_selection};

ACTION(act_recipe) {
    ui_pause(self);
    if (argument)
        act_export(self, EXPORT_RECIPE, argument);
    else
        panel_open(self, &panel_recipe);
}
