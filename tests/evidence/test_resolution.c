/* The choice of a graph's resolution, against planted answers and the criterion's definition. */
#include <stdatomic.h>

#include "evidence/resolution/compression.h"
#include "evidence/resolution/subset.h"
#include "measure/agreement/contingency.h"
#include "measure/samples.h"

enum { SMALL = 12, LARGE = 4 * SMALL, NODES = 5 * LARGE };

typedef enum kind { PLAIN, WEIGHTED, DIRECTED, BIPARTITE, DENSE, SIGNED, CORRELATED, KINDS } kind;

/* What two nodes share in a small cluster, in a large one, and otherwise. */
typedef struct shares {
    double small, large, all;
} shares;

static double *correlate(ms_pool *pool, ms_random *random, shares share) {
    enum { SAMPLES = 400 };
    double *series = sample_normals(pool, random, NODES, SAMPLES);
    const double *small = sample_normals(pool, random, NODES / SMALL, SAMPLES);
    const double *large = sample_normals(pool, random, NODES / LARGE, SAMPLES);
    for (ptrdiff_t i = 0; i < NODES; i++) {
        ms_add_scaled(series + i * SAMPLES, sqrt(share.small - share.large),
                      small + i / SMALL * SAMPLES, SAMPLES);
        ms_add_scaled(series + i * SAMPLES, sqrt(share.large - share.all),
                      large + i / LARGE * SAMPLES, SAMPLES);
    }
    double *weights = SAMPLE(pool, double, (int64_t)NODES *NODES);
    for (ptrdiff_t i = 0; i < NODES; i++)
        for (ptrdiff_t j = 0; j <= i; j++)
            weights[i * NODES + j] = weights[j * NODES + i] =
                1 - sample_distance(series + i * SAMPLES, series + j * SAMPLES, SAMPLES,
                                    MS_METRIC_CORRELATION);
    return weights;
}

static double draw_weight(kind of, double share, ms_random *random) {
    double unit = ms_random_unit(random);
    if (of == DENSE || of == SIGNED)
        return share + unit - (of == SIGNED ? 0.6 : 0);
    return unit >= share ? 0 : of == WEIGHTED ? 0.2 + ms_random_unit(random) : 1;
}

static ms_graph *plant(kind of, shares share, double unit, uint64_t seed) {
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(seed, of);
    uint8_t sides[NODES];
    double *weights = of == CORRELATED ? correlate(&pool, &random, share)
                                       : SAMPLE(&pool, double, (int64_t)NODES *NODES);
    for (int32_t i = 0; i < NODES; i++) {
        sides[i] = (uint8_t)(i % 2);
        for (int32_t j = 0; of != CORRELATED && j < i; j++) {
            double common = i / SMALL == j / SMALL   ? share.small
                            : i / LARGE == j / LARGE ? share.large
                                                     : share.all;
            if (of == BIPARTITE && sides[i] == sides[j])
                continue;
            weights[i * NODES + j] = unit * draw_weight(of, common, &random);
            weights[j * NODES + i] =
                of == DIRECTED ? unit * draw_weight(of, common, &random) : weights[i * NODES + j];
        }
    }
    ms_graph_options options = {.directed = of == DIRECTED,
                                .sides = of == BIPARTITE ? sides : NULL};
    ms_graph *graph = sample_graph(NODES, weights, options);
    ms_pool_release(&pool);
    return graph;
}

static const shares FLAT = {0.95, 0.03, 0.03}, NESTED = {0.95, 0.35, 0.01};
static const shares NOISE = {0.05, 0.05, 0.05};

static ms_resolution *choose(const ms_subject *subject, int32_t clusters, int threads) {
    ms_context context = {.threads = threads};
    ms_resolution *choice = NULL;
    assert_ok(ms_resolution_choose(subject, clusters, &choice, &context));
    return choice;
}

static double agreement_with_blocks(const int32_t *labels, int32_t size) {
    ms_context context = {0};
    ms_pool pool = {0};
    double ari = 0;
    assert_ok(ms_adjusted_rand(labels, sample_blocks(&pool, NODES, size), NODES, &ari, &context));
    ms_pool_release(&pool);
    return ari;
}

/* The log-likelihood of a binary graph, pair by pair, if each pair's chance is its degrees' times
 * its density: one for each cluster, and the last between clusters. */
static double likelihood_of(const ms_graph *graph, const int32_t *labels, const double *density,
                            const double *chance) {
    double sum = 0;
    for (int32_t i = 0; i < NODES; i++)
        for (int32_t j = 0; j < i; j++) {
            double mean =
                chance[i * NODES + j] * density[labels[i] == labels[j] ? labels[i] : NODES / SMALL];
            sum += ms_graph_weight(graph, i, j) * log(mean) - mean;
        }
    return sum;
}

static void the_saving_is_a_likelihood_less_a_length(void **state) {
    (void)state;
    enum { CLUSTERS = NODES / SMALL };
    ms_context context = {0};
    ms_pool pool = {0};
    ms_graph *graph = plant(PLAIN, (shares){0.6, 0.04, 0.04}, 1, 1);
    const int32_t *labels = sample_blocks(&pool, NODES, SMALL);
    double degree[NODES] = {0}, *chance = SAMPLE(&pool, double, (int64_t)NODES *NODES);
    double edges = (double)graph->info.edges, products = 0, scatter = 0;
    for (int32_t k = 0; k < NODES * NODES; k++)
        degree[k / NODES] += ms_graph_weight(graph, k / NODES, k % NODES);
    for (int32_t k = 0; k < NODES * NODES; k++)
        products += k % NODES < k / NODES ? degree[k / NODES] * degree[k % NODES] : 0;
    double found[CLUSTERS + 1] = {0}, expected[CLUSTERS + 1] = {0};
    for (int32_t i = 0; i < NODES; i++)
        for (int32_t j = 0; j < i; j++) {
            double mean = chance[i * NODES + j] = edges * degree[i] * degree[j] / products;
            int32_t place = labels[i] == labels[j] ? labels[i] : CLUSTERS;
            found[place] += ms_graph_weight(graph, i, j);
            expected[place] += mean;
            scatter += pow(ms_graph_weight(graph, i, j) - mean, 2) / edges;
        }
    double density[CLUSTERS + 1], volume = 0, stated = 0;
    for (int32_t c = 0; c <= CLUSTERS; c++) {
        density[c] = 1;
        volume += c < CLUSTERS ? sqrt(expected[c] / edges) : 0;
        stated += c < CLUSTERS ? log1p(found[c] / scatter) / 2 : 0;
    }
    double plain = likelihood_of(graph, labels, density, chance);
    for (int32_t c = 0; c <= CLUSTERS; c++)
        density[c] = found[c] / expected[c];
    double gain = (likelihood_of(graph, labels, density, chance) - plain) / scatter - stated;
    for (int step = 0; step < 200; step++) {
        double mixing = 0.5 + step * 0.001;
        for (int32_t c = 0; c <= CLUSTERS; c++)
            density[c] =
                mixing + (c < CLUSTERS ? (1 - mixing) / sqrt(expected[c] / edges) / volume : 0);
        gain = fmax(gain, (likelihood_of(graph, labels, density, chance) - plain) / scatter);
    }
    double members = lgamma(NODES + 1) - CLUSTERS * lgamma(SMALL + 1) - lgamma(CLUSTERS + 1);
    double sizes = lgamma(NODES) - lgamma(CLUSTERS) - lgamma(NODES - CLUSTERS + 1);

    ms_compressor compressor;
    ms_compression compression;
    assert_ok(ms_compressor_init(&compressor, graph, &pool, &context));
    assert_ok(ms_compress(&compressor, labels, CLUSTERS, &compression, &context));
    assert_near(compression.gain, gain, 0.01);
    assert_near(compression.cost, members + sizes + log1p(edges), 1e-6);
    ms_graph_free(graph);
    ms_pool_release(&pool);
}

static void every_kind_of_graph_gives_up_its_clusters(void **state) {
    (void)state;
    for (int trial = 0; trial < 2 * KINDS; trial++) {
        ms_graph *graph = plant((kind)(trial / 2), FLAT, 1, 2);
        ms_subject subject = ms_subject_defaults(graph);
        subject.objective.quality = trial % 2 ? MS_QUALITY_CPM : MS_QUALITY_MODULARITY;
        ms_resolution *choice = choose(&subject, 0, 1);
        require(agreement_with_blocks(choice->labels, SMALL) > 0.98 && choice->scale_count == 0,
                "trial %d: %s", trial, choice->account);
        ms_resolution_free(choice);
        ms_graph_free(graph);
    }
}

static void noise_has_no_clusters(void **state) {
    (void)state;
    for (int of = 0; of < KINDS; of++) {
        ms_graph *graph = plant((kind)of, NOISE, 1, 3);
        ms_subject subject = ms_subject_defaults(graph);
        ms_resolution *choice = choose(&subject, 0, 1);
        require(choice->no_clusters && choice->clusters == 1, "kind %d: %s", of, choice->account);
        ms_resolution_free(choice);
        ms_graph_free(graph);
    }
}

static void both_scales_of_a_hierarchy_are_named(void **state) {
    (void)state;
    const kind kinds[] = {PLAIN, DENSE, CORRELATED};
    for (size_t k = 0; k < MS_COUNT(kinds); k++) {
        ms_graph *graph = plant(kinds[k], NESTED, 1, 4);
        ms_subject subject = ms_subject_defaults(graph);
        ms_resolution *choice = choose(&subject, 0, 1);
        require(choice->scale_count == 1, "kind %d: %s", kinds[k], choice->account);
        int32_t other = choice->scales->clusters;
        assert_int_equal(MS_MIN(other, choice->clusters), NODES / LARGE);
        require(abs(MS_MAX(other, choice->clusters) - NODES / SMALL) <= 1, "kind %d: %s", kinds[k],
                choice->account);
        ms_resolution_free(choice);
        ms_graph_free(graph);
    }
}

/* Two large cliques, and a ring of small ones that every resolution joins until the large break. */
static void clusters_of_very_different_sizes_are_all_found(void **state) {
    (void)state;
    enum { BIG = 80, LITTLE = 8 };
    ms_pool pool = {0};
    int32_t planted[NODES];
    double *weights = SAMPLE(&pool, double, (int64_t)NODES *NODES);
    for (int32_t i = 0; i < NODES; i++) {
        planted[i] = i < 2 * BIG ? i / BIG : 2 + (i - 2 * BIG) / LITTLE;
        for (int32_t j = 0; j < i; j++)
            weights[i * NODES + j] = weights[j * NODES + i] =
                planted[i] == planted[j] || j == i - 1;
    }
    ms_graph *graph = sample_graph(NODES, weights, (ms_graph_options){0});
    ms_subject subject = ms_subject_defaults(graph);
    ms_resolution *choice = choose(&subject, 0, 1);
    assert_memory_equal(choice->labels, planted, sizeof planted);

    ms_context context = {0};
    bool replaced = false;
    int32_t *worse = sample_blocks(&pool, NODES, BIG);
    assert_ok(ms_resolution_review(choice, worse, &replaced, &context));
    assert_true(replaced);
    assert_memory_equal(worse, planted, sizeof planted);
    ms_resolution_free(choice);
    ms_graph_free(graph);
    ms_pool_release(&pool);
}

static void neither_threads_nor_the_unit_of_weight_matter(void **state) {
    (void)state;
    const shares faint = {0.42, 0.04, 0.04};
    ms_graph *graphs[] = {plant(WEIGHTED, faint, 1, 5), plant(WEIGHTED, faint, 0x1p-40, 5)};
    ms_subject first = ms_subject_defaults(graphs[0]), second = ms_subject_defaults(graphs[1]);
    ms_resolution *choices[] = {choose(&first, 0, 1), choose(&second, 0, 3)};
    assert_non_null(strstr(choices[0]->reason, "little"));
    assert_string_equal(choices[0]->account, choices[1]->account);
    assert_near(choices[0]->criterion, choices[1]->criterion, 1e-6);
    assert_memory_equal(choices[0]->labels, choices[1]->labels, NODES * sizeof(int32_t));
    for (int i = 0; i < 2; i++) {
        ms_resolution_free(choices[i]);
        ms_graph_free(graphs[i]);
    }
}

static bool cancel_once(void *countdown) {
    return atomic_fetch_sub((atomic_int *)countdown, 1) == 0;
}

static void a_sweep_makes_the_same_choice_however_often_it_is_cancelled(void **state) {
    (void)state;
    ms_graph *graph = plant(PLAIN, NESTED, 1, 6);
    ms_subject subject = ms_subject_defaults(graph);
    ms_resolution *choice = choose(&subject, 0, 1);
    atomic_int countdown = -1;
    ms_context context = {.threads = 2, .cancelled = cancel_once, .user = &countdown};
    ms_study *study = NULL;
    assert_ok(ms_sweep_create(&subject, &(ms_sweep_options){0}, &study, &context));
    for (int patience = 1, status = MS_OK; status != MS_DONE;) {
        countdown = patience;
        status = (int)ms_study_step(study, &context);
        assert_true(status == MS_OK || status == MS_DONE || status == MS_CANCELLED);
        patience = status == MS_OK ? 1 : 2 * patience;
    }
    const ms_sweep *sweep = ms_study_sweep(study);
    assert_string_equal(sweep->choice->account, choice->account);
    assert_memory_equal(sweep->choice->labels, choice->labels, NODES * sizeof(int32_t));

    /* From one cluster to many, with few levels that repeat their neighbour. */
    int32_t repeats = 0;
    assert_int_equal(sweep->level_count, 21);
    assert_int_equal(sweep->levels[0].clusters, 1);
    assert_true(sweep->levels[20].clusters >= NODES / 4);
    for (int32_t k = 1; k < sweep->level_count; k++) {
        assert_true(sweep->levels[k].resolution > sweep->levels[k - 1].resolution);
        repeats += sweep->levels[k].similarity == 1;
    }
    assert_in_range(repeats, 0, 7);
    ms_study_free(study);
    ms_resolution_free(choice);
    ms_graph_free(graph);
}

/* Whether so many clusters of `least` nodes can hold the pins, which are below 3. */
static bool is_possible(const ms_graph *graph, const int32_t *pins, int32_t wanted, int32_t least) {
    int32_t sizes[3] = {0}, spare = 0, groups = 0;
    for (int32_t node = 0; node < graph->info.nodes; node++)
        if (graph->live[node])
            ++*(pins[node] < 0 ? &spare : &sizes[pins[node]]);
    for (int group = 0; group < 3; group++) {
        groups += sizes[group] > 0;
        spare -= sizes[group] > 0 ? MS_MAX(least - sizes[group], 0) : 0;
    }
    return wanted >= groups && spare >= (wanted - groups) * least;
}

static void assert_exactly(const ms_subject *subject, int32_t wanted) {
    enum { MOST = 32 };
    const int32_t *pins = subject->optimizer.pins;
    ms_resolution *choice = choose(subject, wanted, 1);
    require(choice->clusters == wanted, "not %d: %s", wanted, choice->account);
    int32_t sizes[MOST] = {0};
    for (int32_t i = 0; i < subject->graph->info.nodes; i++) {
        assert_int_equal(choice->labels[i] >= 0, subject->graph->live[i]);
        if (choice->labels[i] < 0)
            continue;
        sizes[choice->labels[i]]++;
        for (int32_t j = 0; j < i; j++)
            if (pins[i] >= 0 && pins[j] >= 0 && choice->labels[j] >= 0)
                assert_int_equal(pins[i] == pins[j], choice->labels[i] == choice->labels[j]);
    }
    assert_true(sizes[wanted - 1] >= subject->optimizer.min_size);
    ms_resolution_free(choice);
}

/* Small graphs with components and isolated nodes, cliques, signs, pins and least sizes. */
static void any_possible_number_of_clusters_is_met_exactly(void **state) {
    (void)state;
    enum { SIZE = 14 };
    for (uint64_t trial = 0; trial < 48; trial++) {
        ms_random random = ms_random_seeded(7, trial);
        double weights[SIZE * SIZE] = {0}, density = (double[]){0.1, 0.3, 1}[trial % 3];
        int32_t pins[SIZE];
        for (int32_t i = 0; i < SIZE; i++) {
            pins[i] = trial % 4 < 2 && ms_random_unit(&random) < 0.3 ? i % 3 : -1;
            for (int32_t j = 0; j < i; j++)
                if (i == 1 || ms_random_unit(&random) < density)
                    weights[i * SIZE + j] = weights[j * SIZE + i] =
                        trial % 5 == 0 && ms_random_unit(&random) < 0.5 ? -1 : 1;
        }
        ms_graph *graph = sample_graph(SIZE, weights, (ms_graph_options){0});
        ms_subject subject = ms_subject_defaults(graph);
        subject.optimizer.pins = pins;
        subject.optimizer.min_size = trial % 2 ? 1 : 1 + (int32_t)(trial / 16);
        for (int32_t wanted = 1; wanted <= SIZE + 1; wanted++) {
            ms_context context = {0};
            ms_resolution *choice = NULL;
            if (is_possible(graph, pins, wanted, subject.optimizer.min_size))
                assert_exactly(&subject, wanted);
            else
                assert_int_equal(ms_resolution_choose(&subject, wanted, &choice, &context),
                                 MS_ERROR_ARGUMENT);
        }
        ms_graph_free(graph);
    }
}

static ms_scale doubt(shares share) {
    ms_context context = {0};
    ms_graph *graph = plant(PLAIN, share, 1, 8);
    ms_subject subject = ms_subject_defaults(graph);
    ms_objective *objective = NULL;
    int32_t labels[NODES];
    ms_scale better;
    assert_ok(ms_objective_create(graph, &subject.objective, &objective, &context));
    assert_ok(ms_optimize(objective, &subject.optimizer, labels, NULL, &context));
    assert_ok(ms_resolution_doubt(&subject, labels, &better, &context));
    ms_objective_free(objective);
    ms_graph_free(graph);
    return better;
}

static void resolution_1_is_doubted_only_where_it_is_wrong(void **state) {
    (void)state;
    assert_int_equal(doubt((shares){0.65, 0.06, 0.06}).clusters, NODES / SMALL);
    assert_int_equal(doubt((shares){0.9, 0.002, 0.002}).clusters, 0);
    assert_int_equal(doubt((shares){0.4, 0.4, 0.01}).clusters, 0);
    assert_int_equal(doubt(NOISE).clusters, 0);
}

static ms_resolution *choose_among(const ms_graph *graph, int32_t clusters, int32_t count) {
    ms_context context = {0};
    ms_subject subject = ms_subject_defaults(graph);
    ms_resolution *choice = NULL;
    assert_ok(ms_resolution_choose_among(&subject, clusters, count, &choice, &context));
    return choice;
}

static void a_sample_of_a_dense_graph_gives_the_clusters_of_the_whole(void **state) {
    (void)state;
    enum { SAMPLED = 110 };
    ms_context context = {0};
    for (kind of = DENSE; of <= CORRELATED; of++) {
        ms_graph *graph = plant(of, (shares){0.8, 0.8, 0.03}, 1, 3);
        for (int32_t wanted = 0; wanted <= NODES / LARGE; wanted += NODES / LARGE) {
            ms_resolution *choice = choose_among(graph, wanted, SAMPLED);
            assert_int_equal(choice->sampled, SAMPLED);
            assert_int_equal(choice->clusters, NODES / LARGE);
            assert_near(agreement_with_blocks(choice->labels, LARGE), 1, 0);
            assert_non_null(strstr(choice->account, "a sample of 110 nodes"));
            /* A partition is reviewed on the whole graph. */
            int32_t labels[NODES] = {0};
            bool replaced = false;
            assert_ok(ms_resolution_review(choice, labels, &replaced, &context));
            assert_true(replaced && agreement_with_blocks(labels, LARGE) == 1);
            ms_resolution_free(choice);
        }
        ms_graph_free(graph);
    }
}

static void a_sample_grows_if_it_shows_small_clusters_or_none(void **state) {
    (void)state;
    enum { SAMPLED = 110 };
    for (int planted = 0; planted < 2; planted++) {
        ms_graph *graph = plant(DENSE, planted ? FLAT : NOISE, 1, 4);
        ms_resolution *choice = choose_among(graph, 0, SAMPLED);
        assert_int_equal(choice->sampled, 2 * SAMPLED);
        assert_int_equal(choice->no_clusters, !planted);
        assert_near(agreement_with_blocks(choice->labels, planted ? SMALL : NODES), 1, 0);
        ms_resolution_free(choice);
        ms_graph_free(graph);
    }
}

static void only_a_large_dense_graph_is_sampled(void **state) {
    (void)state;
    ms_graph large = {.info = {.nodes = 16000, .dense = true}};
    ms_graph small = {.info = {.nodes = 16000, .isolated = 12000, .dense = true}};
    ms_graph sparse = {.info = {.nodes = 16000}};
    ms_subject subject = ms_subject_defaults(&large);
    assert_int_equal(ms_subset_size(&subject, 0), 2000);
    assert_int_equal(ms_subset_size(&subject, 150), 3000);
    assert_int_equal(ms_subset_size(&subject, 1000), 0);
    subject.construction.exact = true;
    assert_int_equal(ms_subset_size(&subject, 0), 0);
    subject = ms_subject_defaults(&small);
    assert_int_equal(ms_subset_size(&subject, 0), 0);
    subject = ms_subject_defaults(&sparse);
    assert_int_equal(ms_subset_size(&subject, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_of_a_dense_graph_gives_the_clusters_of_the_whole),
        cmocka_unit_test(a_sample_grows_if_it_shows_small_clusters_or_none),
        cmocka_unit_test(only_a_large_dense_graph_is_sampled),
        cmocka_unit_test(the_saving_is_a_likelihood_less_a_length),
        cmocka_unit_test(every_kind_of_graph_gives_up_its_clusters),
        cmocka_unit_test(noise_has_no_clusters),
        cmocka_unit_test(both_scales_of_a_hierarchy_are_named),
        cmocka_unit_test(clusters_of_very_different_sizes_are_all_found),
        cmocka_unit_test(neither_threads_nor_the_unit_of_weight_matter),
        cmocka_unit_test(a_sweep_makes_the_same_choice_however_often_it_is_cancelled),
        cmocka_unit_test(any_possible_number_of_clusters_is_met_exactly),
        cmocka_unit_test(resolution_1_is_doubted_only_where_it_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
