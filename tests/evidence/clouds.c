#include "evidence/clouds.h"

#include "points/vectors.h"

static double exponential(ms_random *random) {
    return -log(1 - ms_random_unit(random));
}

static double draw_value(cloud_shape shape, ms_random *random) {
    switch (shape) {
    case CLOUD_UNIFORM:
        return ms_random_unit(random);
    case CLOUD_SKEWED: {
        double first = exponential(random);
        return first + exponential(random);
    }
    case CLOUD_LOG_NORMAL:
        return exp(ms_random_normal(random));
    case CLOUD_EXPONENTIAL:
    case CLOUD_SIMPLEX:
        return exponential(random);
    case CLOUD_COUNTS: {
        uint64_t bits = ms_random_bits(random);
        return __builtin_popcountll(bits & bits >> 16 & bits >> 32 & 0xffff);
    }
    case CLOUD_BINARY:
        return ms_random_unit(random) < 0.3;
    default:
        return ms_random_normal(random);
    }
}

static void scale(double *row, int32_t width, double factor) {
    for (int32_t k = 0; k < width; k++)
        row[k] *= factor;
}

/* Turns normal numbers into a point a little off (x, y). */
static void place(double *row, int32_t width, double x, double y) {
    scale(row, width, 0.05);
    row[0] += x;
    row[1] += y;
}

static void draw_point(cloud_shape shape, int32_t width, ms_random *random, double *row) {
    for (int32_t k = 0; k < width; k++)
        row[k] = draw_value(shape, random);
    double turn = 2 * M_PI * ms_random_unit(random), normal = ms_random_normal(random);
    if (shape == CLOUD_LONG)
        row[0] *= 10;
    if (shape == CLOUD_STUDENT)
        scale(row, width, sqrt(3 / (normal * normal + 2 * exponential(random))));
    if (shape == CLOUD_CAUCHY)
        scale(row, width, 1 / fabs(normal));
    if (shape == CLOUD_SIMPLEX)
        scale(row, width, 1 / ms_sum(row, (size_t)width));
    if (shape == CLOUD_SPHERE)
        ms_normalize(row, (size_t)width, false);
    if (shape == CLOUD_WAVE)
        place(row, width, turn, sin(turn));
    if (shape == CLOUD_RING)
        place(row, width, cos(turn), sin(turn));
    if (shape == CLOUD_SPIRAL || shape == CLOUD_ROLL)
        place(row, width, (1 + turn / 3) * cos(2 * turn), (1 + turn / 3) * sin(2 * turn));
    if (shape == CLOUD_HELIX) {
        place(row, width, cos(3 * turn), sin(3 * turn));
        row[2] += turn / 2;
    }
    if (shape == CLOUD_KNOT) {
        place(row, width, sin(turn) + 2 * sin(2 * turn), cos(turn) - 2 * cos(2 * turn));
        row[2] -= sin(3 * turn);
    }
    if (shape == CLOUD_ESS) {
        double along = 1.5 * (turn - M_PI);
        place(row, width, sin(along), copysign(1, along) * (cos(along) - 1));
        row[2] += 2 * ms_random_unit(random);
    }
    if (shape == CLOUD_ROLL)
        row[2] += 3 * ms_random_unit(random);
}

void cloud_draw(cloud_shape shape, int32_t count, int32_t width, bool planted, ms_random *random,
                double *rows) {
    double sum = 0, squares = 0;
    for (double *row = rows; row < rows + (int64_t)count * width; row += width) {
        draw_point(shape, width, random, row);
        sum += row[width - 1] / count;
        squares += row[width - 1] * row[width - 1] / count;
    }
    double shift = 6 * sqrt(squares - sum * sum) * fmax(1, pow(width / 10.0, 0.25));
    for (int32_t i = 1; planted && i < count; i += 2)
        rows[i * width + width - 1] += shift;
}
