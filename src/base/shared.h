/* Shared objects are public. */
#include <modscope/support.h>
