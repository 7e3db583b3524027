/* Lines and their words, for the formats that divide and quote them in ways of their own. */
#ifndef MS_IO_FORMATS_SCANNER_H
#define MS_IO_FORMATS_SCANNER_H

#include "io/reader.h"

/* Set the first fields, and zero the rest. */
typedef struct ms_scanner {
    ms_source *source;
    const char *comments; /* the marks that begin a line of comment */
    const char *quotes;
    bool escapes;         /* within quotes, a backslash protects the next character */
    const char *at, *end; /* what is left of the line; NULL at the end of the file */
} ms_scanner;

/* Moves to the next line that is neither blank nor a comment. Earlier words are then gone. */
ms_status ms_scan_line(ms_scanner *scanner);
/* Passes blanks and these characters, and gives the next character, or NUL at the end of the line.
 */
char ms_scan_past(ms_scanner *scanner, const char *separators);
/* Takes the line's next word, up to one of the separators and without blanks around it. At the end
 * of the line, it has no text. */
ms_cell ms_scan_word(ms_scanner *scanner, const char *separators);
/* The same, going on to later lines. It has no text at the end of the file. */
ms_status ms_scan_next_word(ms_scanner *scanner, const char *separators, ms_cell *word);

#endif
