/* Whether clusters are real: null models, consensus, and sweeps of the resolution. */
#ifndef MODSCOPE_EVIDENCE_H
#define MODSCOPE_EVIDENCE_H

#include <modscope/base.h>

#endif
