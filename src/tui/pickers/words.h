/* How well a text answers the words that were typed, whatever their order, case, ending or
 * spelling. */
#ifndef TUI_PICKERS_WORDS_H
#define TUI_PICKERS_WORDS_H

#include <stdbool.h>

enum { MOST_WORDS = 8, WORD_SIZE = 32, PHRASE_SIZE = 128 };

typedef struct query {
    int count;
    char words[MOST_WORDS][WORD_SIZE];
    char phrase[PHRASE_SIZE]; /* all of them, with a space between each two */
} query;

query words_parse(const char *typed);

/* What some texts have made of a query. Start from zeros. */
typedef struct relevance {
    int of_word[MOST_WORDS];
    int of_phrase;
} relevance;

/* Adds a text, which may be NULL. Commas divide it into phrases. */
void words_weigh(const query *asked, const char *text, int weight, relevance *found);
/* How many of the words were found. */
int words_count_found(const relevance *found);
int words_score(const relevance *found);

#endif
