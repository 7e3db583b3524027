/* The links of a quotient with sparse masses. */
#include "optimize/multilevel/links.h"

/* Looking a cluster up in a dimension takes as long as reading this many sums of its list. */
enum { SUMS_PER_LOOKUP = 12 };

int32_t ms_links_nominate(ms_links links, const ms_quotient *quotient, int32_t node,
                          const int32_t *outer, int32_t count) {
    ms_mass_list ties = ms_quotient_ties(quotient, node);
    for (const ms_mass *tie = ties.begin; tie < ties.end; tie++) {
        const ms_sum *sums = ms_tally_list(links.tally, tie->dimension);
        int32_t length = links.tally->length[tie->dimension];
        for (int32_t k = 0; k < (length > MS_MANY_COPIES ? MS_SOME_COPIES : length); k++) {
            int32_t label = sums[k].cluster;
            ms_slot *slot = ms_links_slot(&links, label, MS_SPARSE);
            bool is_open = !outer || (outer[label] == outer[node] && label != node);
            bool is_new = is_open & (slot->link == 0);
            slot->link += is_new;
            links.touched[count] = label;
            count += is_new;
        }
    }
    return count;
}

/* The sums that are not of touched clusters leave numbers that no one reads. */
static void scatter_lists(ms_links links, const ms_quotient *quotient, ms_mass_list own) {
    for (const ms_mass *mass = own.begin; mass < own.end; mass++) {
        double pull = ms_quotient_coefficient(quotient, mass->dimension) * mass->amount;
        const ms_sum *sums = ms_tally_list(links.tally, mass->dimension);
        for (int32_t k = 0, length = links.tally->length[mass->dimension]; k < length; k++)
            *ms_links_mass(&links, sums[k].cluster, MS_SPARSE) += pull * sums[k].amount;
    }
}

double ms_links_null(ms_links links, const ms_quotient *quotient, int32_t node, int32_t label) {
    ms_mass_list own = ms_masses_of(&quotient->sparse, node);
    double null = 0;
    for (const ms_mass *mass = own.begin; mass < own.end; mass++)
        null += ms_quotient_coefficient(quotient, mass->dimension) * mass->amount *
                ms_tally_amount(links.tally, mass->dimension, label);
    return null;
}

int64_t ms_links_set_nulls(ms_links links, const ms_quotient *quotient, int32_t node,
                           int32_t count) {
    ms_mass_list own = ms_masses_of(&quotient->sparse, node);
    int64_t listed = 0;
    for (const ms_mass *mass = own.begin; mass < own.end; mass++)
        listed += links.tally->length[mass->dimension];
    int64_t looked_up = SUMS_PER_LOOKUP * (int64_t)count * (own.end - own.begin);
    for (int32_t k = 0; k < count; k++)
        *ms_links_mass(&links, links.touched[k], MS_SPARSE) =
            looked_up < listed ? ms_links_null(links, quotient, node, links.touched[k]) : 0;
    if (looked_up >= listed)
        scatter_lists(links, quotient, own);
    return MS_MIN(listed, looked_up) + MS_MASS_WORK * (own.end - own.begin);
}
