/* Names that a format or a reader might take for something else. */
#ifndef TESTS_IO_AWKWARD_H
#define TESTS_IO_AWKWARD_H

#include "base/random.h"
#include "io/files.h"

static const char *const awkward[] = {
    /* Those that need no quotes. */
    "=1+1", "-3", "@me", "+", "007", "7", "0", "1", "0.5", "1e5", "NA", "Zoë", "<&>", "{'a'}",
    "source", "target", "weight", "cluster", "n1",
    /* Those that do. */
    "1.0", "1e+05", "'=x", "a,b", "say \"x\"", "two\nlines", "tab\there", " pad ", "#tag", "% x",
    "a;b", "no\u00a0break",
    /* Those that are not safe text. */
    "\x1b[31m", "Zo\xeb"};
enum { COUNT = MS_COUNT(awkward), BARE = 19 };

/* Some distinct names, in a random order. */
static inline ms_names *draw_names(int32_t count, int32_t among, ms_random *random) {
    int32_t order[COUNT];
    const char *texts[COUNT];
    for (int32_t i = 0; i < among; i++)
        order[i] = i;
    ms_random_shuffle(random, order, among);
    for (int32_t i = 0; i < count; i++)
        texts[i] = awkward[order[i]];
    ms_context context = {0};
    ms_names *names = NULL;
    assert_ok(ms_names_create(texts, count, &names, &context));
    return names;
}

#endif
