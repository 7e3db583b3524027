/* The keys that move through time. */
#include <stdio.h>

#include "tui/actions.h"

enum { SLOWEST = -3, FASTEST = 7 };

bool parse_count(ui *self, const char *text, int64_t *count) {
    const char *digit = text;
    for (*count = 0;
         *count < INT64_MAX / 100 && ((*digit >= '0' && *digit <= '9') || *digit == ','); digit++)
        *count = *digit == ',' ? *count : 10 * *count + (*digit - '0');
    if (*text && *digit)
        ui_say(self, BAD, "'%s' is not a whole number", text);
    return *text && !*digit;
}

ACTION(act_run) {
    self->next_beat = 0;
    if (self->pace == PAUSED)
        self->pace = PACED;
    else
        ui_pause(self);
}

ACTION(act_finish) {
    self->pace = FULL_SPEED;
    self->full_speed_since = ms_clock();
}

ACTION(act_step) {
    ui_pause(self);
    ui_order(self, (order){ORDER_STEP, .steps = which ? -1 : 1, .doing = "stepping"});
}

ACTION(act_next_change) {
    ui_pause(self);
    ui_order(self, (order){which ? ORDER_PREVIOUS_CHANGE : ORDER_NEXT_CHANGE, .doing = "stepping"});
}

ACTION(act_speed) {
    self->speed = MS_MAX(SLOWEST, MS_MIN(FASTEST, self->speed + (which ? 1 : -1)));
    self->next_beat = which ? 0 : self->next_beat;
    if (self->pace == FULL_SPEED && !which) {
        ui_pause(self);
        self->pace = PACED;
        self->speed = FASTEST;
    }
    ui_say(self, PLAIN, "Speed ×%s%d.", self->speed < 0 ? "1/" : "",
           1 << MS_MAX(self->speed, -self->speed));
}

ACTION(act_go_to) {
    int64_t step;
    ui_pause(self);
    if (!argument) {
        char best[32];
        snprintf(best, sizeof best, "%lld", (long long)self->now->trace.best_step);
        prompt_open(self, (prompt_request){"Go to step: ", best, .accept = act_go_to});
    } else if (parse_count(self, argument, &step)) {
        ui_order(self, (order){ORDER_GO_TO, .steps = step, .doing = "stepping"});
    }
}

ACTION(act_method) {
    if (ms_method_at(which))
        ui_order(self, (order){ORDER_METHOD, .text = ms_method_at(which)->name});
}

ACTION(act_best) {
    ui_pause(self);
    ui_order(self, (order){.kind = ORDER_BEST});
}

ACTION(act_random) {
    ui_order(self, (order){ORDER_RANDOMIZE, .doing = "starting"});
}

static void turn_setting(ui *self, const char *name, int which) {
    ui_order(self, (order){which ? ORDER_RAISE : ORDER_LOWER, .setting = ms_setting_named(name)});
}

ACTION(act_resolution) {
    turn_setting(self, "resolution", which);
}

ACTION(act_auto) {
    ui_pause(self);
    ui_order(self, (order){ORDER_SET, .text = "auto", .setting = ms_setting_named("resolution"),
                           .doing = "choosing the resolution"});
}

ACTION(act_entropy) {
    turn_setting(self, "entropy", which);
}
