#include "tui/term/link.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

enum { MOST_FENCES = 64, BUFFER_SIZE = 1 << 16 };

/* How long bytes may wait in the link's buffers, beyond the time of a round trip. */
static const double QUEUE_SECONDS = 0.025;
static const double LEAST_WINDOW = 4096, MOST_WINDOW = 4 << 20;
/* One slow answer may be only a busy terminal, so the window closes by steps. */
static const double CLOSING = 0.75, OPENING = 2;
/* For a terminal that may never answer, and for one that has. */
static const double FIRST_PATIENCE = 1, PATIENCE = 5;

typedef struct fence {
    double time;
    int64_t count;  /* of the bytes before it */
    int64_t flight; /* those of them that were on their way */
} fence;

static struct {
    char buffer[BUFFER_SIZE];
    size_t used;
    int64_t count, arrived;
    fence fences[MOST_FENCES]; /* oldest first */
    double window, round_trip; /* the second is the shortest so far */
    bool answers, silent;      /* neither, until the first fence is answered or given up on */
} out;
static atomic_int unanswered;
static atomic_bool cut;

static void send_buffer(void) {
    for (size_t sent = 0; sent < out.used && !atomic_load(&cut);) {
        ssize_t count = write(STDOUT_FILENO, out.buffer + sent, out.used - sent);
        if (count >= 0) {
            sent += (size_t)count;
        } else if (errno == EAGAIN) {
            /* Another program has left the terminal in that mode. */
            fd_set writable;
            FD_ZERO(&writable);
            FD_SET(STDOUT_FILENO, &writable);
            select(STDOUT_FILENO + 1, NULL, &writable, NULL, NULL);
        } else if (errno != EINTR) {
            break;
        }
    }
    out.used = 0;
}

void link_write(const void *bytes, size_t count) {
    out.count += (int64_t)count;
    for (const char *next = bytes; count > 0;) {
        size_t part = MS_MIN(count, sizeof out.buffer - out.used);
        memcpy(out.buffer + out.used, next, part);
        out.used += part;
        next += part;
        count -= part;
        if (out.used == sizeof out.buffer)
            send_buffer();
    }
}

void link_say(const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    link_write(text, strlen(text));
}

int64_t link_count(void) {
    return out.count;
}

void link_flush(void) {
    send_buffer();
    /* No answer will tell when these arrive. */
    if (unanswered == 0)
        out.arrived = out.count;
}

void link_fence(void) {
    if (!out.silent && unanswered < MOST_FENCES) {
        link_say("\033[c");
        out.fences[unanswered++] = (fence){ms_clock(), out.count, out.count - out.arrived};
    }
    link_flush();
}

double link_window(void) {
    return out.silent ? MOST_WINDOW : fmax(out.window, LEAST_WINDOW);
}

/* Towards the bytes that the link carries in the time allowed, at the rate that a fence has seen.
 */
static void fit_window(double flight, double seconds) {
    out.round_trip = out.answers ? fmin(out.round_trip, seconds) : seconds;
    double allowed = out.round_trip + QUEUE_SECONDS, window = link_window();
    if (seconds > allowed)
        window = fmin(window, fmax(flight * allowed / seconds, CLOSING * window));
    else
        window = fmax(window, flight * fmin(allowed / seconds, OPENING));
    out.window = fmin(window, MOST_WINDOW);
}

void link_hear_fence(void) {
    out.silent = false;
    if (unanswered == 0)
        return;
    fence heard = out.fences[0];
    memmove(out.fences, out.fences + 1, (size_t)--unanswered * sizeof(fence));
    fit_window((double)heard.flight, ms_clock() - heard.time);
    out.arrived = unanswered > 0 ? heard.count : out.count;
    out.answers = true;
}

double link_due(void) {
    double due = out.fences[0].time + (out.answers ? PATIENCE : FIRST_PATIENCE);
    if (unanswered > 0 && ms_clock() >= due) {
        unanswered = 0;
        out.arrived = out.count;
        out.silent = !out.answers;
    }
    return unanswered > 0 ? due : 0;
}

bool link_has_room(void) {
    return unanswered < MOST_FENCES && (double)(out.count - out.arrived) < link_window();
}

int link_cut(void) {
    atomic_store(&cut, true);
    return unanswered;
}

void link_reset(void) {
    memset(&out, 0, sizeof out);
    unanswered = 0;
}
