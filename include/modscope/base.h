/* Status codes, errors, and the context that every call which can fail takes last.
 *
 * Throughout the library: matrices are row-major; a function that creates an object stores it
 * through its last-but-one argument, or NULL on failure; and every ms_*_free accepts NULL. */
#ifndef MODSCOPE_BASE_H
#define MODSCOPE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A program that compiles the library into itself defines this as nothing. */
#ifndef MS_API
#ifdef __GNUC__
#define MS_API __attribute__((visibility("default")))
#else
#define MS_API
#endif
#endif

typedef enum ms_status {
    MS_OK,
    MS_DONE,            /* an optimizer has no more steps to take; not an error */
    MS_CANCELLED,       /* the context's `cancelled` returned true */
    MS_ERROR_ARGUMENT,  /* an option is out of range, or does not go with another */
    MS_ERROR_INPUT,     /* the data is broken, or past a limit */
    MS_ERROR_AMBIGUOUS, /* the data can be read in several ways: see ms_error.choices */
    MS_ERROR_SYSTEM,    /* a file could not be opened, read or written */
    MS_ERROR_MEMORY
} ms_status;

enum { MS_MAX_CHOICES = 8 };

/* One way to settle an ambiguous input, such as option "as" with value "distances". */
typedef struct ms_choice {
    char option[16];
    char value[112];
} ms_choice;

/* The strings may quote bytes of the input: escape them before they reach a terminal. */
typedef struct ms_error {
    ms_status status;
    char file[1024]; /* empty when no file is at fault */
    int64_t line;    /* from 1, or 0 when no line is at fault */
    char cause[1024];
    int choice_count;
    ms_choice choices[MS_MAX_CHOICES];
} ms_error;

/* How a call may run, and why it failed. All zeros is a valid context. One context serves one
 * calling thread at a time. Results never depend on `threads`. */
typedef struct ms_context {
    int threads; /* 0 means every processor available */
    /* Optional. Called on the calling thread, with a fraction in [0, 1] or NaN if unknown. */
    void (*progress)(void *user, const char *stage, double fraction);
    /* Optional. Polled by long loops, from any thread, and always from the calling one too. */
    bool (*cancelled)(void *user);
    void *user;
    ms_error error; /* filled by the last call that failed */
    /* Optional. Called on the calling thread while an input is loaded, with all that is known of it
     * so far, in lines like those of ms_dataset_notes. Each call replaces the one before. */
    void (*known)(void *user, const char *notes);
} ms_context;

MS_API const char *ms_version(void);

/* Copies `text` as valid UTF-8 that is safe on a terminal, in XML and in JSON: control characters,
 * marks that reorder text, and bytes that are not UTF-8 become \xNN. Stops at a whole character
 * when `size` is too small, always ends the buffer, and returns it. 4 × strlen + 1 is enough. */
MS_API char *ms_escape(const char *text, char *buffer, size_t size);

#endif
