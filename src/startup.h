/* What the program, unlike the library, may do to its whole process. */
#ifndef STARTUP_H
#define STARTUP_H

/* Keeps OpenBLAS and malloc from taking threads and address space that the work will not use. Call
 * it first in main, with main's arguments: on some systems it starts the program afresh. */
void startup_trim(char **arguments);

#endif
