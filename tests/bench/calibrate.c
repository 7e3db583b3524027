/* How often significance gives p <= 0.05 on each kind of input, without and with planted clusters.
 * Usage: calibrate [TRIALS [SAMPLES [PART OF A NAME]]] */
#include <stdio.h>

#include "evidence/scenarios.h"

typedef struct rates {
    long significant, suited, inconclusive;
    double z;
} rates;

static rates measure(const scenario *kind, bool planted, long trials, long samples) {
    rates found = {0};
    ms_context context = {.threads = 1};
    for (long seed = 0; seed < trials; seed++) {
        trial drawn = trial_draw(kind, planted, (uint64_t)seed);
        ms_significance_options options = {.samples = (int32_t)samples};
        ms_study *study = NULL;
        assert_ok(ms_significance_create(&drawn.subject, &options, &study, &context));
        assert_ok(ms_study_run(study, &context));
        const ms_significance *result = ms_study_significance(study);
        found.significant += result->p_value <= 0.05;
        found.inconclusive += strstr(result->verdict, "inconclusive") != NULL;
        found.suited += result->null == kind->null;
        found.z += isnan(result->z) ? 0 : result->z / (double)trials;
        ms_study_free(study);
        trial_release(&drawn);
    }
    return found;
}

int main(int count, char **arguments) {
    long trials = count > 1 ? strtol(arguments[1], NULL, 10) : 200;
    long samples = count > 2 ? strtol(arguments[2], NULL, 10) : 39;
    printf("Of %ld trials, those with p <= 0.05 (and the mean z), and those given that null\n\n",
           trials);
    printf("| input | null | no clusters | planted | given it, no clusters | given it, planted | "
           "inconclusive, no clusters |\n");
    printf("| --- | --- | --- | --- | --- | --- | --- |\n");
    const scenario *kind = NULL;
    for (size_t index = 0; (kind = scenario_at(index)); index++) {
        if (count > 3 && !strstr(kind->name, arguments[3]))
            continue;
        rates noise = measure(kind, false, trials, samples);
        rates planted = measure(kind, true, trials, samples);
        printf("| %s | %s | %ld (%.1f) | %ld (%.1f) | %ld | %ld | %ld |\n", kind->name,
               ms_null_at((int)kind->null)->name, noise.significant, noise.z, planted.significant,
               planted.z, noise.suited, planted.suited, noise.inconclusive);
        fflush(stdout);
    }
    return 0;
}
