/* The leading eigenpair of a group: LAPACKE for a small one, and Lanczos for the rest. */
#include <lapacke.h>
#include <math.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "optimize/methods/group.h"

enum { DIRECT_SIZE = 32, MAX_ITERATIONS = 300, CHECK_EVERY = 10 };
static const double TOLERANCE = 1e-8;

/* Declines a repeated eigenvalue, for which rounding would pick the vector; Lanczos picks it by the
 * seed. */
static bool solve_directly(const ms_group *group, double *value, double *vector) {
    enum { WORK = 26 * DIRECT_SIZE };
    double matrix[DIRECT_SIZE * DIRECT_SIZE];
    double unit[DIRECT_SIZE] = {0};
    lapack_int size = group->size;
    for (lapack_int j = 0; j < size; j++) {
        unit[j] = 1;
        ms_group_multiply(group, unit, &matrix[(size_t)j * (size_t)size]);
        unit[j] = 0;
    }
    double values[DIRECT_SIZE] = {0};
    double vectors[2 * DIRECT_SIZE];
    double work[WORK];
    lapack_int integer_work[WORK];
    lapack_int support[4];
    lapack_int found = 0;
    lapack_int failure = 0;
    MS_BLAS(failure = LAPACKE_dsyevr_work(LAPACK_COL_MAJOR, 'V', 'I', 'U', size, matrix, size, 0, 0,
                                          size - 1, size, 0, &found, values, vectors, size, support,
                                          work, WORK, integer_work, WORK));
    if (failure || found != 2)
        return false;
    *value = values[1];
    memcpy(vector, vectors + size, (size_t)size * sizeof *vector);
    return values[1] - values[0] > TOLERANCE * group->magnitude;
}

/* The three-term recurrence needs only two earlier vectors. The leading pair converges before
 * their lost orthogonality matters, and a second run rebuilds the basis instead of storing it. */
typedef struct lanczos {
    const ms_group *group;
    double *previous, *current, *next;
    double diagonal[MAX_ITERATIONS], beside[MAX_ITERATIONS];
    double ritz[MAX_ITERATIONS]; /* the leading eigenvector of that tridiagonal matrix */
} lanczos;

static void restart(lanczos *self, ms_random random) {
    size_t size = (size_t)self->group->size;
    for (size_t i = 0; i < size; i++) {
        self->next[i] = ms_random_unit(&random) - 0.5;
        self->current[i] = 0;
    }
}

/* Makes `current` the basis vector numbered `step`. */
static void advance(lanczos *self, int step) {
    size_t size = (size_t)self->group->size;
    double *spare = self->previous;
    self->previous = self->current;
    self->current = self->next;
    self->next = spare;
    double length =
        step > 0 ? self->beside[step - 1] : sqrt(ms_dot(self->current, self->current, size));
    double shrink = 1 / length;
    for (size_t i = 0; i < size; i++)
        self->current[i] *= shrink;
    ms_group_multiply(self->group, self->current, self->next);
    ms_add_scaled(self->next, -length, self->previous, size);
    self->diagonal[step] = ms_dot(self->next, self->current, size);
    ms_add_scaled(self->next, -self->diagonal[step], self->current, size);
    self->beside[step] = sqrt(ms_dot(self->next, self->next, size));
}

static double solve_tridiagonal(lanczos *self, lapack_int size) {
    double diagonal[MAX_ITERATIONS];
    double beside[MAX_ITERATIONS];
    double values[MAX_ITERATIONS] = {0};
    double work[5 * MAX_ITERATIONS];
    lapack_int integer_work[5 * MAX_ITERATIONS];
    lapack_int unconverged[MAX_ITERATIONS];
    lapack_int found = 0;
    memcpy(diagonal, self->diagonal, sizeof diagonal);
    memcpy(beside, self->beside, sizeof beside);
    /* Should inverse iteration fall short, it still leaves its latest vector. */
    MS_BLAS(LAPACKE_dstevx_work(LAPACK_COL_MAJOR, 'V', 'I', size, diagonal, beside, 0, 0, size,
                                size, 0, &found, values, self->ritz, size, work, integer_work,
                                unconverged));
    return values[0];
}

static ms_status iterate(lanczos *self, ms_random random, double *value, double *vector,
                         ms_context *context) {
    size_t size = (size_t)self->group->size;
    double negligible = 1e-12 * self->group->magnitude;
    int steps = 0;
    restart(self, random);
    for (bool converged = false; !converged;) {
        MS_TRY(ms_check_cancelled(context));
        advance(self, steps);
        double coupling = self->beside[steps++];
        converged = coupling <= negligible || steps == MAX_ITERATIONS;
        if (converged || steps % CHECK_EVERY == 0) {
            *value = solve_tridiagonal(self, steps);
            double residual = fabs(coupling * self->ritz[steps - 1]);
            converged |= residual <= TOLERANCE * self->group->magnitude;
        }
    }
    memset(vector, 0, size * sizeof *vector);
    restart(self, random);
    for (int step = 0; step < steps; step++) {
        MS_TRY(ms_check_cancelled(context));
        advance(self, step);
        ms_add_scaled(vector, self->ritz[step], self->current, size);
    }
    return MS_OK;
}

ms_status ms_group_eigenpair(const ms_group *group, ms_random *random, double *value,
                             double *vector, ms_context *context) {
    if (group->size <= DIRECT_SIZE && solve_directly(group, value, vector))
        return MS_OK;
    ms_pool pool = {0};
    lanczos self = {.group = group};
    MS_TAKE(&pool, self.previous, group->size);
    MS_TAKE(&pool, self.current, group->size);
    MS_TAKE(&pool, self.next, group->size);
    ms_random first = ms_random_seeded(ms_random_bits(random), 0);
    ms_status status =
        pool.failed ? MS_FAIL_MEMORY(context) : iterate(&self, first, value, vector, context);
    ms_pool_release(&pool);
    return status;
}
