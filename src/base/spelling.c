/* How far a typed word is from one that was meant. */
#include <modscope/support.h>

enum { LONGEST_WORD = 32 };

size_t ms_count_typos(const char *meant, size_t meant_length, const char *typed, size_t length) {
    /* The last three rows of the table of distances between beginnings. */
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    size_t *row = rows[0], *above = rows[1], *two_above = rows[2];
    length = MS_MIN(length, LONGEST_WORD);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 1; i <= meant_length; i++) {
        size_t *spare = two_above;
        two_above = above;
        above = row;
        row = spare;
        row[0] = i;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = above[j - 1] + (meant[i - 1] != typed[j - 1]);
            row[j] = MS_MIN(replaced, 1 + MS_MIN(above[j], row[j - 1]));
            if (i > 1 && j > 1 && meant[i - 1] == typed[j - 2] && meant[i - 2] == typed[j - 1])
                row[j] = MS_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return row[length];
}
