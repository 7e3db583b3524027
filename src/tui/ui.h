/* The state of the screen. It belongs to the drawing thread, which never does work that grows with
 * the graph's edges: that is for the workers, whose results it only reads. */
#ifndef TUI_UI_H
#define TUI_UI_H

#include "tui/term/canvas.h"
#include "tui/work/explorer.h"
#include "tui/work/recovery.h"
#include "tui/work/scene.h"
#include "tui/work/worker.h"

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
    int zoom; /* of the raster or the flows: each step halves what is shown */
    bool reversed;
    bool touched; /* the user has moved in it */
    bool seeking; /* it is to go to the cursor's node */
} list;

typedef struct heatmap_areas {
    area all, names, strips, heat, bars; /* `all` has no width if the heatmap is hidden */
    area legend;                         /* of the strips */
    int strip_width;
} heatmap_areas;

/* See panels/map.h. */
typedef struct map_camera {
    ms_map_window window;
    int32_t followed;            /* the cursor's node, when the window last went to it */
    char axes[MS_MAP_TEXT_SIZE]; /* that the window is on, or empty if it suits any */
    area frame;
} map_camera;

typedef struct hotspot {
    area place;
    action *act;
    int which;
} hotspot;

typedef enum pace { PAUSED, PACED, FULL_SPEED } pace;

enum { PROMPT_SIZE = 1024 };

/* See autosave.h. While its worker is busy, the file is the worker's. */
typedef struct autosave {
    worker worker;
    recovery_file file;
    const ms_snapshot *snapshot; /* that is being saved, or NULL while the file is removed */
    ms_viewpoint viewpoint;
    bool outdated, failing;
    double searched; /* the seconds of runs since the user last saved */
} autosave;

/* See pickers/browser.h. */
typedef struct browser {
    char base[PATH_MAX];           /* empty for the working folder, or else ends in a slash */
    char left[256];                /* the name that it has just come up from */
    const char *listed, *glimpsed; /* the paths that the workers were last given; shared */
    const product *filtered;       /* the listing that `matches` are of, by `filter` */
    char filter[PROMPT_SIZE];
    int32_t *matches, count;
    size_t capacity;
} browser;

enum { MOST_ORDERS = 128, MOST_HOTSPOTS = 512, MESSAGE_SIZE = 4096, EXIT_INTERRUPTED = 130 };

struct ui {
    explorer explorer;
    worker engine;
    order current, orders[MOST_ORDERS];
    int order_count;
    const ms_snapshot *now; /* NULL while nothing is open */
    pace pace;
    int speed; /* each step up doubles it */
    double next_beat, full_speed_since;

    supply measures, scene, report;
    supply places;                   /* of the map */
    supply trust, described, mixing; /* see descriptions.h */
    supply listing, glimpse;         /* see work/files.h */
    worker studier;
    const ms_snapshot *studied; /* these two are what it works on */
    ms_command study_kind;
    ms_command study_wanted;                  /* MS_COMMAND_EXPLORE for none */
    const ms_findings *findings[MS_COMMANDS]; /* those of what is on screen, by kind, or NULL */

    autosave autosave;
    const char *saved_as; /* the file that :save may replace without a question, or NULL */

    int name_length; /* enough for most of the nodes' names */
    ms_view_look look;
    bool outlines;
    camera camera;
    int32_t followed; /* the cursor's node, when the layer last went to it */
    bool all_layers;  /* moves and pins are of a node in every layer */
    const panel *panel;
    list list;
    const ms_clustering *other; /* to compare with, or NULL for the reference */
    char other_name[48];
    ms_error ambiguity; /* the question that an input asks, if it has choices */

    struct {
        const ms_settings *start, *draft; /* as the import panel began, and as it has them now */
        char refusal[MS_MESSAGE_SIZE];    /* of the start, or empty */
    } import;

    struct prompt *prompt;
    list picked; /* the place in its picker */
    browser browser;
    bool began_in_folder; /* so the options of the start are for the first file chosen */
    struct {
        action *act; /* NULL unless the message is a question; gets 1 for yes and 0 for no */
        const char *argument;
    } question;
    char message[MESSAGE_SIZE];
    tone message_tone;

    heatmap_areas heatmap;
    map_camera map;
    area side;
    hotspot hotspots[MOST_HOTSPOTS];
    int hotspot_count;
    int pointer_x, pointer_y; /* where the button last went down, or the wheel turned */
    bool drags;               /* it was not on a picker, which may have closed since */

    int exporting; /* the kind of export that is being asked about */
    bool quitting; /* once the essential orders are done */
    bool ended;
    int exit_status;
    ms_error failure; /* of the start, if that was the end */
    bool hands_back;  /* the partition goes to the caller, so quitting does not lose it */
    ms_pool texts;
};

/* Shown until the next key. */
void ui_say(ui *self, tone wanted, const char *format, ...) MS_PRINTF(3, 4);
void ui_say_error(ui *self, const ms_error *error);
/* Makes the message a question of yes or no. */
void ui_ask(ui *self, action *act, const char *argument);
/* A copy that lasts as long as the screen; NULL, having said so, if memory runs out. */
const char *ui_keep(ui *self, const char *text);
void ui_hotspot(ui *self, area place, action *act, int which);

/* What a saved exploration keeps of the screen. */
ms_viewpoint ui_viewpoint(const ui *self);
void ui_take_viewpoint(ui *self, const ms_viewpoint *saved);

/* Queues the order, and holds its clustering and settings. */
void ui_order(ui *self, order given);
void ui_pause(ui *self);
/* Whether there are orders to carry out, other than running. */
bool ui_has_orders(const ui *self);
bool ui_has_essential_orders(const ui *self);
/* Whether the screen is to show an input being opened, in place of any that is. */
bool ui_is_opening(const ui *self);
/* The file of that input, or NULL. */
const char *ui_opened_file(const ui *self);
bool ui_has_unsaved_work(const ui *self);
/* Drops every order, and pauses. False if there was nothing to stop. */
bool ui_cancel_orders(ui *self);

/* The workspace and partition to draw: the newest, unless its silhouettes will be here in a moment,
 * for then the rows would jump twice. */
request ui_presented(const ui *self);
/* Each is NULL until there is one. */
const scene *ui_scene(const ui *self);
const measures *ui_measures(const ui *self);
const product *ui_report(const ui *self);
/* Marks a title if what stands under it is out of date. */
void ui_mark_stale(line *title, const supply *of);

#endif
