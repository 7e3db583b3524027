/* The library as a guest in a program that uses BLAS too. CI runs this with each build of OpenBLAS:
 * serial, pthread and OpenMP. */
#include <cblas.h>
#include <dlfcn.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/blas.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/room.h"

/* At this size OpenBLAS shares a product among its threads, which changes the rounding. */
enum { SIZE = 300, CALLS = 400, CALLERS = 8, HOST_THREADS = 3 };

static double matrix[SIZE * SIZE];
static double expected[SIZE];
static atomic_int inside, most_inside, wrong;

/* In the OpenMP build, the count that matters is the calling thread's. */
static int count_threads(void) {
    if (openblas_get_parallel() != OPENBLAS_OPENMP)
        return openblas_get_num_threads();
    int (*count)(void) = NULL;
    void *address = dlsym(RTLD_DEFAULT, "omp_get_max_threads");
    memcpy(&count, &address, sizeof address);
    return count();
}

static void multiply(double *product) {
    cblas_dsymv(CblasRowMajor, CblasUpper, SIZE, 1, matrix, SIZE, matrix, 1, 0, product, 1);
}

static void multiply_in_company(double *product) {
    int company = ++inside;
    for (int most = most_inside; most < company;)
        atomic_compare_exchange_weak(&most_inside, &most, company);
    sched_yield();
    wrong += count_threads() != 1;
    multiply(product);
    inside--;
}

static ms_status call(void *data, int64_t index, int worker, ms_context *context) {
    (void)data, (void)index, (void)worker;
    double product[SIZE];
    ms_status status = ms_blas_prepare(context);
    if (status != MS_OK)
        return status;
    MS_BLAS(multiply_in_company(product));
    for (int i = 0; i < SIZE; i++)
        wrong += product[i] != expected[i];
    return MS_OK;
}

static bool calls_agree(void) {
    most_inside = wrong = 0;
    return ms_parallel(call, NULL, CALLS, CALLERS, NULL, &(ms_context){0}) == MS_OK && wrong == 0;
}

static int set_up(void **state) {
    (void)state;
    ms_random random = ms_random_seeded(1, 0);
    for (size_t k = 0; k < MS_COUNT(matrix); k++)
        matrix[k] = ms_random_normal(&random);
    openblas_set_num_threads(1);
    multiply(expected);
    return 0;
}

static bool only_the_first_buffer_is_needed(void) {
    ms_context context = {0};
    room_leave(RLIMIT_AS, 64);
    if (ms_blas_prepare(&context) != MS_ERROR_MEMORY)
        return false;
    room_leave(RLIMIT_AS, 140);
    if (ms_blas_prepare(&context) != MS_OK)
        return false;
    room_leave(RLIMIT_AS, 64);
    return calls_agree() && most_inside == 1;
}

/* This comes first, while the library has no buffer. */
static void callers_share_the_buffers_that_fit(void **state) {
    (void)state;
    room_check(only_the_first_buffer_is_needed);
}

static void the_hosts_threads_change_nothing_and_stay(void **state) {
    (void)state;
    openblas_set_num_threads(HOST_THREADS);
    bool serial = openblas_get_parallel() == OPENBLAS_SEQUENTIAL;
    assert_true(calls_agree());
    assert_int_equal(count_threads(), serial ? 1 : HOST_THREADS);
    assert_int_equal(openblas_get_num_threads(), serial ? 1 : HOST_THREADS);
    if (serial)
        assert_int_equal(most_inside, 1);
}

static void *hold(void *stage) {
    int own_threads = ms_blas_enter();
    *(atomic_int *)stage = 1;
    while (*(atomic_int *)stage != 2)
        sched_yield();
    wrong += count_threads() != 1;
    ms_blas_leave(own_threads);
    return NULL;
}

static void the_last_to_leave_puts_the_count_back(void **state) {
    (void)state;
    if (most_inside < 2) /* so far there is one buffer, and a second caller would wait */
        skip();
    openblas_set_num_threads(HOST_THREADS);
    int own_threads = ms_blas_enter();
    atomic_int stage = 0;
    pthread_t other;
    assert_true(ms_thread_start(&other, hold, &stage));
    while (stage != 1)
        sched_yield();
    ms_blas_leave(own_threads);
    stage = 2;
    pthread_join(other, NULL);
    assert_int_equal(wrong, 0);
    assert_int_equal(count_threads(), HOST_THREADS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callers_share_the_buffers_that_fit),
        cmocka_unit_test(the_hosts_threads_change_nothing_and_stay),
        cmocka_unit_test(the_last_to_leave_puts_the_count_back),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
