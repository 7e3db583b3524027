/* The state of the screen. It belongs to the drawing thread, which never does work that grows with
 * the graph's edges: that is for the workers, whose results it only reads. */
#ifndef TUI_UI_H
#define TUI_UI_H

#include "tui/model/scene.h"
#include "tui/model/session.h"
#include "tui/model/worker.h"
#include "tui/term/canvas.h"

typedef struct ui ui;
typedef struct panel panel;

/* What a key, a click or a command does. `which` tells the keys of one binding apart. An action
 * that needs an `argument` prompts for it when given NULL. */
typedef void action(ui *self, int which, const char *argument);

/* Begins the definition of an action, most of which have no use for some of their parameters. */
#define ACTION(name)                                                                               \
    void name(ui *self, int which __attribute__((unused)),                                         \
              const char *argument __attribute__((unused)))

/* A product, kept up to date by a worker of its own. */
typedef struct supply {
    worker worker;
    product *attempt;   /* under way, or the last to end, even in failure */
    product *latest;    /* the last to succeed, or NULL */
    bool superseded;    /* the attempt was cancelled for a newer request */
    double stale_since; /* infinite while `latest` is what is wanted */
} supply;

typedef struct camera {
    int32_t span; /* how many rows, or 0 for all */
    bool values;  /* the deepest zoom, where cells are wide enough for numbers */
    int32_t top, left;
    int32_t node;   /* under the cursor, or -1 while that is hidden */
    int32_t column; /* the node of the cursor's column, or -1 to keep to the diagonal */
} camera;

/* The place in a panel's list. */
typedef struct list {
    int32_t selected, top;
    int page;     /* how many rows fit */
    int64_t step; /* that scrubbing is on its way to */
    int sort;
    bool reversed;
    bool touched; /* the user has moved in it */
    bool seeking; /* it is to go to the cursor's node */
} list;

typedef struct map_areas {
    area all, names, heat, bars; /* `all` has no width if the heatmap is hidden */
} map_areas;

typedef struct hotspot {
    area place;
    action *act;
    int which;
} hotspot;

typedef enum pace { PAUSED, PACED, FULL_SPEED } pace;

enum { MOST_STUDIES = 12 };
enum { MOST_ORDERS = 128, MOST_HOTSPOTS = 512, MESSAGE_SIZE = 4096, EXIT_INTERRUPTED = 130 };

struct ui {
    session *session;
    worker engine;
    order current, orders[MOST_ORDERS];
    int order_count;
    snapshot *now; /* NULL while nothing is open */
    pace pace;
    int speed; /* each step up doubles it */
    double next_beat, full_speed_since;

    supply measures, scene, report;
    worker scholar;
    study *study;                 /* the scholar's */
    ms_command study_wanted;      /* MS_COMMAND_EXPLORE for none */
    findings *kept[MOST_STUDIES]; /* the latest of each study, oldest study first */
    int kept_count;
    findings *findings[MS_COMMANDS]; /* those of what is on screen, by kind, or NULL */

    ms_view_look look;
    bool outlines;
    camera camera;
    const panel *panel;
    list list;
    partition *other; /* to compare with, or NULL for the reference */
    char other_name[48];
    ms_error ambiguity; /* the question that an input asks, if it has choices */

    struct prompt *prompt;
    struct {
        action *act; /* NULL unless the message is a question; gets 1 for yes and 0 for no */
        const char *argument;
    } question;
    char message[MESSAGE_SIZE];
    tone message_tone;

    map_areas map;
    area side;
    hotspot hotspots[MOST_HOTSPOTS];
    int hotspot_count;
    int pointer_x, pointer_y; /* where the button last went down, or the wheel turned */

    int exporting; /* the kind of export that is being asked about */
    bool quitting; /* once the precious orders are done */
    bool ended;
    int exit_status;
    ms_pool texts;
};

/* Shown until the next key. */
void ui_say(ui *self, tone wanted, const char *format, ...) MS_PRINTF(3, 4);
/* Adds a sentence to the message. */
void ui_say_more(ui *self, const char *format, ...) MS_PRINTF(2, 3);
void ui_say_error(ui *self, const ms_error *error);
/* Makes the message a question of yes or no. */
void ui_ask(ui *self, action *act, const char *argument);
/* A copy that lasts as long as the screen; NULL, having said so, if memory runs out. */
const char *ui_keep(ui *self, const char *text);
void ui_hotspot(ui *self, area place, action *act, int which);

/* Queues the order, and holds its object. */
void ui_order(ui *self, order given);
void ui_pause(ui *self);
/* Whether the session has orders to carry out, other than running. */
bool ui_has_orders(const ui *self);
bool ui_has_precious_orders(const ui *self);
/* Drops every order, and pauses. False if there was nothing to stop. */
bool ui_cancel_orders(ui *self);

/* The subject and partition to draw: the newest, unless its silhouettes will be here in a moment,
 * for then the rows would jump twice. */
request ui_presented(const ui *self);
/* Each is NULL until there is one. */
const scene *ui_scene(const ui *self);
const measures *ui_measures(const ui *self);
const product *ui_report(const ui *self);
/* Marks a title if what stands under it is out of date. */
void ui_mark_stale(line *title, const supply *of);

#endif
