#include <string.h>

#include "base/random.h"
#include "support/check.h"

enum { NODES = 24, LAYERS = 7, CLUSTERS = 4, TRIALS = 50 };

typedef struct sample {
    int32_t labels[LAYERS][NODES];
    const int32_t *rows[LAYERS];
    ms_ensemble ensemble;
} sample;

/* Planted clusters, with a node misplaced or absent at the given rates. */
static void draw(sample *self, uint64_t seed, double misplaced, double absent) {
    ms_random random = ms_random_seeded(seed, 0);
    for (int s = 0; s < LAYERS; s++) {
        self->rows[s] = self->labels[s];
        for (int i = 0; i < NODES; i++) {
            self->labels[s][i] = i % CLUSTERS;
            if (ms_random_unit(&random) < misplaced)
                self->labels[s][i] = (int32_t)ms_random_below(&random, CLUSTERS + 1);
            if (ms_random_unit(&random) < absent)
                self->labels[s][i] = -1;
        }
    }
    self->ensemble = (ms_ensemble){NODES, LAYERS, self->rows};
}

static void assert_share(double found, int part, int whole) {
    if (whole == 0)
        assert_true(isnan(found));
    else
        assert_near(found, (double)part / whole, 1e-15);
}

static void flexibility_of_a_worked_example(void **state) {
    (void)state;
    const int32_t *rows[] = {(int32_t[]){0, 0, 0, -1}, (int32_t[]){0, 1, -1, 2},
                             (int32_t[]){0, 0, 1, -1}, (int32_t[]){0, 0, 1, -1}};
    ms_ensemble ensemble = {4, 4, rows};
    ms_context context = {0};
    double found[4];
    assert_ok(ms_flexibility(&ensemble, true, found, &context));
    assert_share(found[0], 0, 3);
    assert_share(found[1], 2, 3);
    assert_share(found[2], 1, 2);
    assert_share(found[3], 0, 0);
    assert_share(ms_label_change(rows[0], rows[1], 4), 1, 2);
    ms_flow flows[4];
    assert_int_equal(ms_flows(rows[0], rows[1], 4, flows), 4);
    assert_memory_equal(flows, ((ms_flow[]){{-1, 2, 1}, {0, -1, 1}, {0, 0, 1}, {0, 1, 1}}),
                        sizeof flows);
    assert_int_equal(ms_flows(rows[2], rows[3], 4, flows), 2);
    assert_memory_equal(flows, ((ms_flow[]){{0, 0, 2}, {1, 1, 1}}), 2 * sizeof *flows);
}

static void check_node(const sample *made, int i, double flexibility, int32_t group, double share) {
    int times[CLUSTERS + 1] = {0};
    int visits = 0;
    int unequal = 0;
    for (int s = 0; s < LAYERS; s++) {
        if (made->labels[s][i] < 0)
            continue;
        visits++;
        times[made->labels[s][i]]++;
        for (int r = 0; r < s; r++)
            unequal += made->labels[r][i] >= 0 && made->labels[r][i] != made->labels[s][i];
    }
    int commonest = 0;
    for (int c = 1; c <= CLUSTERS; c++)
        commonest = times[c] > times[commonest] ? c : commonest;
    assert_share(flexibility, unequal, visits * (visits - 1) / 2);
    assert_int_equal(group, visits ? commonest : -1);
    assert_share(share, times[commonest], visits);
}

static void measures_follow_their_definitions(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        sample made;
        draw(&made, seed, 0.5, seed % 2 ? 0.7 : 0);
        ms_context context = {0};
        double flexibility[NODES];
        double shares[NODES];
        double allegiance[NODES * NODES];
        int32_t group[NODES];
        assert_ok(ms_flexibility(&made.ensemble, false, flexibility, &context));
        assert_ok(ms_group_partition(&made.ensemble, group, shares, &context));
        assert_ok(ms_allegiance(&made.ensemble, allegiance, &context));
        for (int i = 0; i < NODES; i++) {
            check_node(&made, i, flexibility[i], group[i], shares[i]);
            for (int j = 0; j < NODES; j++) {
                int both = 0;
                int together = 0;
                for (int s = 0; s < LAYERS; s++) {
                    both += made.labels[s][i] >= 0 && made.labels[s][j] >= 0;
                    together += made.labels[s][i] >= 0 && made.labels[s][i] == made.labels[s][j];
                }
                assert_share(allegiance[i * NODES + j], together, both);
            }
        }
    }
}

static void disguise(sample *made) {
    for (int s = 0; s < LAYERS; s++)
        for (int i = 0; i < NODES; i++)
            if (made->labels[s][i] >= 0)
                made->labels[s][i] = 100 * ((made->labels[s][i] + s) % (CLUSTERS + 1));
}

static int count_agreements(const int32_t *labels) {
    int sum = 0;
    for (int k = 0; k < LAYERS * NODES; k++)
        for (int other = k % NODES; other < k; other += NODES)
            sum += labels[k] >= 0 && labels[k] == labels[other];
    return sum;
}

/* The first partition is noise, so matching to it alone would scramble the rest. */
static void matching_agrees_as_well_as_the_planted_labels(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        sample made;
        sample noise;
        draw(&made, seed, 0.15, 0.1);
        draw(&noise, seed, 1, 0);
        memcpy(made.labels[0], noise.labels[1], sizeof made.labels[0]);
        int32_t matched[LAYERS * NODES];
        memcpy(matched, made.labels, sizeof matched);
        int planted = count_agreements(matched);
        disguise(&made);
        ms_context context = {0};
        assert_ok(ms_match_labels(&made.ensemble, NULL, matched, &context));
        assert_true(count_agreements(matched) >= planted);
        for (int k = 0; k < LAYERS * NODES; k++) {
            const int32_t *before = made.labels[k / NODES];
            assert_int_equal(matched[k] < 0, before[k % NODES] < 0);
            for (int j = 0; j < NODES; j++)
                assert_int_equal(matched[k] == matched[k - k % NODES + j],
                                 before[k % NODES] == before[j]);
        }
    }
}

static void matching_takes_the_labels_of_a_reference(void **state) {
    (void)state;
    const int32_t reference[] = {5, 5, 5, 2, 2, 2, -1};
    const int32_t *rows[] = {(int32_t[]){0, 0, 1, 2, 2, 2, 2}, (int32_t[]){2, 2, 0, 1, 1, -1, 7}};
    int32_t matched[14];
    ms_context context = {0};
    assert_ok(ms_match_labels(&(ms_ensemble){7, 2, rows}, reference, matched, &context));
    assert_memory_equal(matched, ((int32_t[]){5, 5, 6, 2, 2, 2, 2, 5, 5, 6, 2, 2, -1, 7}),
                        sizeof matched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flexibility_of_a_worked_example),
        cmocka_unit_test(measures_follow_their_definitions),
        cmocka_unit_test(matching_agrees_as_well_as_the_planted_labels),
        cmocka_unit_test(matching_takes_the_labels_of_a_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
