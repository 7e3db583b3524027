/* Allocation and pools are public. */
#include <modscope/support.h>
