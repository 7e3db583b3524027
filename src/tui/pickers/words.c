#include "tui/pickers/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include <modscope/support.h>

/* How alike two words are, and what a phrase that is all of the query adds. */
enum { UNLIKE, MISSPELT, SAME_STEM = 3, BEGUN = 4, SAME = 6, PHRASE_BEGUN = 2, WHOLE_PHRASE = 6 };
/* Shorter words are too like others. */
enum { LEAST_STEM = 3, LEAST_MISSPELT = 4 };

/* Other fields' words for ours, and other spellings. */
static const char *const synonyms[][2] = {
    {"color", "colour"},         {"colors", "colours"},    {"neighbor", "neighbour"},
    {"neighbors", "neighbours"}, {"community", "cluster"}, {"communities", "clusters"},
    {"module", "cluster"},       {"modules", "clusters"},  {"vertex", "node"},
    {"vertices", "nodes"},       {"link", "edge"},         {"links", "edges"},
    {"normalise", "normalize"},  {"binarise", "binarize"}, {"optimise", "optimize"}};

static bool is_filler(const char *word) {
    static const char *const fillers[] = {"a",  "an",  "and", "are",  "as", "change",
                                          "do", "for", "how", "i",    "is", "it",
                                          "my", "of",  "the", "this", "to", "with"};
    for (size_t i = 0; i < MS_COUNT(fillers); i++)
        if (strcmp(fillers[i], word) == 0)
            return true;
    return false;
}

static bool is_letter(char byte) {
    return !isascii(byte) || isalnum(byte);
}

/* In lower case and our own spelling. False at the end of the phrase. */
static bool take_word(const char **text, char word[WORD_SIZE]) {
    while (**text && **text != ',' && !is_letter(**text))
        ++*text;
    size_t length = 0;
    for (; is_letter(**text); ++*text)
        if (length + 1 < WORD_SIZE)
            word[length++] = isascii(**text) ? (char)tolower(**text) : **text;
    word[length] = '\0';
    for (size_t i = 0; i < MS_COUNT(synonyms); i++)
        if (strcmp(synonyms[i][0], word) == 0)
            snprintf(word, WORD_SIZE, "%s", synonyms[i][1]);
    return length > 0;
}

static void extend(char phrase[PHRASE_SIZE], const char *word) {
    size_t length = strlen(phrase);
    snprintf(phrase + length, PHRASE_SIZE - length, "%s%s", length ? " " : "", word);
}

query words_parse(const char *typed) {
    query made = {0};
    char word[WORD_SIZE];
    while (*typed && made.count < MOST_WORDS) {
        /* A filler alone may be the beginning of a longer word. */
        if (take_word(&typed, word) && (!is_filler(word) || (!*typed && made.count == 0))) {
            memcpy(made.words[made.count++], word, WORD_SIZE);
            extend(made.phrase, word);
        }
        typed += *typed == ',';
    }
    return made;
}

static size_t stem_length(const char *word) {
    static const char *const endings[] = {"ness", "ing", "ly", "ed", "es", "s"};
    size_t length = strlen(word);
    for (size_t i = 0; i < MS_COUNT(endings); i++) {
        size_t ending = strlen(endings[i]);
        if (length >= LEAST_STEM + ending && strcmp(word + length - ending, endings[i]) == 0)
            return length - ending;
    }
    return length;
}

static int likeness(const char *typed, const char *word) {
    size_t length = strlen(typed);
    if (strncmp(typed, word, length) == 0)
        return word[length] ? BEGUN : SAME;
    if (strncmp(typed, word, stem_length(typed)) == 0)
        return SAME_STEM;
    bool misspelt = length >= LEAST_MISSPELT && *typed == *word &&
                    ms_count_typos(word, strlen(word), typed, length) == 1;
    return misspelt ? MISSPELT : UNLIKE;
}

void words_weigh(const query *asked, const char *text, int weight, relevance *found) {
    for (; text && *text; text += *text == ',') {
        char word[WORD_SIZE], phrase[PHRASE_SIZE] = "";
        while (take_word(&text, word)) {
            if (!is_filler(word))
                extend(phrase, word);
            for (int i = 0; i < asked->count; i++) {
                int worth = weight * likeness(asked->words[i], word);
                found->of_word[i] = MS_MAX(found->of_word[i], worth);
            }
        }
        size_t length = strlen(asked->phrase);
        if (strncmp(phrase, asked->phrase, length) == 0)
            found->of_phrase =
                MS_MAX(found->of_phrase, weight * (phrase[length] ? PHRASE_BEGUN : WHOLE_PHRASE));
    }
}

int words_count_found(const relevance *found) {
    int count = 0;
    for (int i = 0; i < MOST_WORDS; i++)
        count += found->of_word[i] > 0;
    return count;
}

int words_score(const relevance *found) {
    int score = found->of_phrase;
    for (int i = 0; i < MOST_WORDS; i++)
        score += found->of_word[i];
    return score;
}
