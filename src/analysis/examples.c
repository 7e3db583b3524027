#include "analysis/examples.h"

#include "base/numeric.h"

/* make lists the bytes of each data/NAME.csv in data/NAME.inc. */
static const unsigned char lesmis[] = {
#include "data/lesmis.inc"
};
static const unsigned char karate[] = {
#include "data/karate.inc"
};
static const unsigned char units[] = {
#include "data/units.inc"
};
static const unsigned char drift[] = {
#include "data/drift.inc"
};

static const ms_example examples[] = {
    {"lesmis", "characters of Les Miserables who appear together (Knuth 1993)", lesmis,
     sizeof lesmis, false},
    {"karate", "members of a karate club who met (Zachary 1977)", karate, sizeof karate, false},
    {"units", "correlations of hidden units on handwritten digits (Alpaydin and Kaynak)", units,
     sizeof units, false},
    {"drift", "modules that split, merge and drift over time (generated)", drift, sizeof drift,
     true},
};

const ms_example *ms_example_at(int index) {
    return index >= 0 && (size_t)index < MS_COUNT(examples) ? &examples[index] : NULL;
}
