/* Two columns of the sample, seen as the ends of edges, and what their counts suggest. */
#ifndef MS_IO_SHEET_PAIRING_H
#define MS_IO_SHEET_PAIRING_H

#include "io/sheet/sheet.h"

typedef struct ms_pairing {
    size_t distinct[2], shared; /* values: in each column; and in both, gaps aside */
    size_t rows, pairs, loops;  /* rows: all, distinct ones, and those with one value twice */
    size_t returned;            /* distinct pairs of two values that also occur reversed */
} ms_pairing;

/* From survey.c. Lack of memory fails the pool. */
ms_pairing ms_sheet_pairing(ms_sheet *sheet, size_t from, size_t to);

static inline bool ms_is_most(size_t part, size_t whole) {
    return 2 * part > whole;
}

static inline bool ms_is_many(size_t part, size_t whole) {
    enum { ONE_IN = 4 };
    return ONE_IN * part >= whole;
}

/* Two columns of classes meet in the same few pairs again and again. */
static inline bool ms_pairs_recur(ms_pairing pairing) {
    return !ms_is_most(pairing.pairs, pairing.rows);
}

static inline bool ms_pairs_return(ms_pairing pairing) {
    return ms_is_many(pairing.returned, pairing.pairs);
}

static inline bool ms_ends_mostly_differ(ms_pairing pairing) {
    return ms_is_most(pairing.rows - pairing.loops, pairing.rows);
}

/* More so than two alleles or two answers are. */
static inline bool ms_ids_are_varied(ms_pairing pairing) {
    enum { ROWS_AN_ID = 10 };
    return ROWS_AN_ID * (pairing.distinct[0] + pairing.distinct[1]) > pairing.rows;
}

/* Many ids occur in both columns, and seldom in one row, as two counts would. */
static inline bool ms_draw_on_same_ids(ms_pairing pairing) {
    enum { ROWS_A_LOOP = 20 };
    return ms_is_many(pairing.shared, MS_MAX(pairing.distinct[0], pairing.distinct[1])) &&
           ROWS_A_LOOP * pairing.loops <= pairing.rows;
}

/* A fair share of the less varied column's ids occur in the other. */
static inline bool ms_ends_overlap(ms_pairing pairing) {
    enum { ONE_IN = 3 };
    return ONE_IN * pairing.shared >= MS_MIN(pairing.distinct[0], pairing.distinct[1]);
}

/* The first column is no list of names with a slip or two. */
static inline bool ms_sources_recur(ms_pairing pairing) {
    enum { ROWS_A_REPEAT = 10 };
    return ROWS_A_REPEAT * (pairing.rows - pairing.distinct[0]) >= pairing.rows;
}

static inline bool ms_sources_are_targets(ms_pairing pairing) {
    return !ms_is_most(pairing.distinct[0] - pairing.shared, pairing.distinct[0]);
}

/* As layers are, beside their nodes. */
static inline bool ms_sources_are_few(ms_pairing pairing) {
    return ms_is_most(pairing.distinct[1] - MS_MIN(pairing.distinct[0], pairing.distinct[1]),
                      pairing.distinct[1]);
}

#endif
