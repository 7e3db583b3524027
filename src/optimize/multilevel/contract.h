/* Contraction: making each group of a quotient one node of a coarser quotient. */
#ifndef MS_OPTIMIZE_MULTILEVEL_CONTRACT_H
#define MS_OPTIMIZE_MULTILEVEL_CONTRACT_H

#include "optimize/multilevel/roster.h"

typedef struct ms_contractor {
    int64_t work;     /* as ms_quotient_work counts it */
    ms_roster roster; /* of the groups */
    int64_t *links;   /* from one sparse group to each other; zero between uses */
    double *row_sum;  /* the rows of one dense group, added up */
} ms_contractor;

/* Makes room for this quotient and all contractions of it. */
void ms_contractor_init(ms_contractor *contractor, const ms_quotient *quotient, ms_pool *pool);
/* The groups are numbered from 0 to below `count`, and none may mix pins. */
ms_status ms_contract(ms_contractor *contractor, const ms_quotient *quotient, const int32_t *groups,
                      int32_t count, ms_quotient *coarse, ms_context *context);

#endif
