#include "points/panels.h"

#include <float.h>
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"

enum { PANELS_PER_JOB = 64, LINE = 64 };

/* Smaller coordinates count as 0, since arithmetic near underflow is slow. */
static const double NEGLIGIBLE = 1e-30;
/* A little more than the most that one operation rounds by. */
static const double ROUNDING = 0.51 * FLT_EPSILON;
/* The roundings besides those of a sum: of the coordinates, the floors and their difference. */
static const double OTHER_ROUNDINGS = 24;

typedef struct filling {
    const ms_panels *panels;
    double *rows; /* of one panel, for each worker */
} filling;

/* Half of |x − y|² is (|x|² + |y|²)/2 − Σ xy, and half of Σ |x − y| is (Σ x + Σ y)/2 − Σ min(x, y).
 * Either way, the magnitudes of the last sum's terms add up to no more than the two `bulk`s. */
static void set_floor(const ms_panels *self, int32_t place, const double *row) {
    size_t sums = self->width / MS_FEATURES_PER_SUM;
    double half = (self->manhattan ? ms_sum(row, self->width) : ms_dot(row, row, self->width)) / 2;
    double bulk = self->manhattan ? 0 : half;
    for (size_t k = 0; self->manhattan && k < self->width; k++)
        bulk += fabs(row[k]);
    double roundings =
        (double)(MS_MIN(self->width, MS_FEATURES_PER_SUM) + 2 * sums) + OTHER_ROUNDINGS;
    double slack = roundings * ROUNDING * bulk + NEGLIGIBLE * (double)self->width;
    self->slacks[place] = (float)slack;
    self->floors[place] = (float)(half - slack);
}

static void fill_panel(const ms_panels *self, int32_t first, double *rows) {
    size_t count = 0;
    while (count < MS_PANEL && self->point[(size_t)first + count] >= 0)
        count++;
    ms_frame_place_each(self->frame, self->point + first, count, rows);
    float *panel = ms_panels_at(self, first);
    for (size_t k = 0; k < self->width; k++)
        for (size_t i = 0; i < count; i++) {
            double value = rows[i * self->width + k];
            panel[k * MS_PANEL + i] = (float)(fabs(value) > NEGLIGIBLE ? value : 0);
        }
    for (size_t i = 0; i < MS_PANEL; i++) {
        if (i < count)
            set_floor(self, first + (int32_t)i, rows + i * self->width);
        else
            self->floors[(size_t)first + i] = NAN;
    }
}

static ms_status fill_panels(void *data, int64_t index, int worker, ms_context *context) {
    (void)context;
    const filling *all = data;
    const ms_panels *self = all->panels;
    int64_t end = MS_MIN((index + 1) * PANELS_PER_JOB * MS_PANEL, self->places);
    for (int64_t first = index * PANELS_PER_JOB * MS_PANEL; first < end; first += MS_PANEL)
        fill_panel(self, (int32_t)first, all->rows + (size_t)worker * MS_PANEL * self->width);
    return MS_OK;
}

ms_status ms_panels_fill(ms_panels *self, ms_pool *pool, ms_context *context) {
    self->width = ms_points_width(self->frame->points);
    int64_t jobs = (self->places - 1) / (PANELS_PER_JOB * MS_PANEL) + 1;
    int workers = ms_workers(context, jobs, MS_PANEL * self->width * sizeof(double));
    filling all = {.panels = self};
    MS_TAKE(pool, all.rows, (size_t)workers * MS_PANEL * self->width);
    MS_TAKE(pool, self->table, (size_t)self->places * self->width + LINE / sizeof(float));
    MS_TAKE(pool, self->floors, self->places);
    MS_TAKE(pool, self->slacks, self->places);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    /* No vector then straddles two lines of the cache. */
    self->table += (LINE - (uintptr_t)self->table % LINE) / sizeof(float);
    return ms_parallel(fill_panels, &all, jobs, workers, NULL, context);
}

double ms_panels_separation(const ms_panels *self, int32_t left, int32_t right) {
    const double *from = ms_points_row(self->frame->points, left);
    const double *to = ms_points_row(self->frame->points, right);
    if (!self->manhattan)
        return ms_frame_squared_distance(self->frame, from, to);
    double sum = 0;
    for (size_t k = 0; k < self->width; k++)
        sum += fabs(from[k] - to[k]) * self->frame->scale;
    return sum;
}

MS_VECTORIZED static void project_panel(const float *panel, const float *axis, size_t width,
                                        float *along) {
    float sums[MS_PANEL] = {0};
    for (size_t k = 0; k < width; k++) {
#pragma GCC unroll 32
        for (size_t j = 0; j < MS_PANEL; j++)
            sums[j] += axis[k] * panel[k * MS_PANEL + j];
    }
    memcpy(along, sums, sizeof sums);
}

void ms_panels_project(const ms_panels *self, int32_t first, int32_t end, const float *axis,
                       float *along) {
    for (int32_t place = first; place < end; place += MS_PANEL)
        project_panel(ms_panels_at(self, place), axis, self->width, along + (place - first));
}

double ms_projection_error(const ms_panels *self) {
    return ((double)self->width + OTHER_ROUNDINGS) * ROUNDING;
}
