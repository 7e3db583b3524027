#include <stdatomic.h>
#include <time.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "base/random.h"
#include "support/check.h"

static ms_status count_or_fail(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    atomic_fetch_add((atomic_long *)data, index);
    return index < 100 ? MS_OK : MS_FAIL(context, MS_ERROR_INPUT, "job %d", (int)index);
}

static bool always(void *user) {
    (void)user;
    return true;
}

static void every_job_runs_once(void **state) {
    (void)state;
    for (int threads = 1; threads <= 5; threads++) {
        ms_context context = {.threads = threads};
        atomic_long sum = 0;
        assert_ok(ms_parallel(count_or_fail, &sum, 100, threads, NULL, &context));
        assert_int_equal(sum, 4950);
    }
}

static void the_first_failure_is_reported(void **state) {
    (void)state;
    ms_context context = {.threads = 4};
    atomic_long sum = 0;
    assert_int_equal(ms_parallel(count_or_fail, &sum, 1000, 4, NULL, &context), MS_ERROR_INPUT);
    assert_string_equal(context.error.cause, "job 100");
    context.cancelled = always;
    assert_int_equal(ms_parallel(count_or_fail, &sum, 10, 4, NULL, &context), MS_CANCELLED);
}

static void a_team_outlasts_failures_and_pauses(void **state) {
    (void)state;
    ms_context context = {0};
    ms_team *team = ms_team_start(4);
    assert_non_null(team);
    for (int64_t count = 0; count < 300; count++) {
        atomic_long sum = 0;
        assert_int_equal(ms_team_run(team, count_or_fail, &sum, count + 101, NULL, &context),
                         MS_ERROR_INPUT);
        assert_string_equal(context.error.cause, "job 100");
        if (count % 100 == 0) /* long enough for the workers to fall asleep */
            nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
        sum = 0;
        assert_ok(ms_team_run(team, count_or_fail, &sum, count % 100, NULL, &context));
        assert_int_equal(sum, count % 100 * (count % 100 - 1) / 2);
    }
    ms_team_end(team);
}

static void normal_draws_have_normal_moments(void **state) {
    (void)state;
    enum { DRAWS = 200000 };
    ms_random random = ms_random_seeded(1, 2);
    double moments[5] = {0};
    for (int i = 0; i < DRAWS; i++) {
        double x = ms_random_normal(&random);
        for (int power = 1; power <= 4; power++)
            moments[power] += pow(x, power) / DRAWS;
    }
    assert_near(moments[1], 0, 0.01);
    assert_near(moments[2], 1, 0.015);
    assert_near(moments[3], 0, 0.04);
    assert_near(moments[4], 3, 0.1);
}

static void shuffles_are_even(void **state) {
    (void)state;
    ms_random random = ms_random_seeded(0, 0);
    int seen[3][3] = {{0}};
    for (int i = 0; i < 60000; i++) {
        int32_t items[] = {0, 1, 2};
        ms_random_shuffle(&random, items, 3);
        seen[items[0]][items[1]]++;
    }
    for (int first = 0; first < 3; first++)
        for (int second = 0; second < 3; second++)
            assert_near(seen[first][second], first == second ? 0 : 10000, 400);
}

static void overflowing_sizes_fail(void **state) {
    (void)state;
    ms_pool pool = {0};
    assert_non_null(ms_pool_take(&pool, 0, 8));
    assert_null(ms_pool_take(&pool, SIZE_MAX / 4, 8));
    assert_true(pool.failed);
    ms_pool_release(&pool);
    assert_false(pool.failed);
}

static void dot_products_cover_every_length(void **state) {
    (void)state;
    double counting[50];
    for (int n = 0; n < 50; n++) {
        counting[n] = n + 1;
        assert_near(6 * ms_dot(counting, counting, (size_t)n), n * (n + 1) * (2 * n + 1), 0);
    }
}

static void log_factorials_equal_lgamma(void **state) {
    (void)state;
    for (int64_t n = 0; n < 1000000000; n += 1 + n / 50) {
        double expected = lgamma((double)n + 1);
        assert_near(ms_log_factorial((double)n), expected, 2e-15 * expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_runs_once),
        cmocka_unit_test(the_first_failure_is_reported),
        cmocka_unit_test(a_team_outlasts_failures_and_pauses),
        cmocka_unit_test(normal_draws_have_normal_moments),
        cmocka_unit_test(shuffles_are_even),
        cmocka_unit_test(overflowing_sizes_fail),
        cmocka_unit_test(dot_products_cover_every_length),
        cmocka_unit_test(log_factorials_equal_lgamma),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
