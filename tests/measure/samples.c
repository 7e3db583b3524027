#include "measure/samples.h"

void *sample_take(ms_pool *pool, int64_t count, size_t size) {
    void *memory = ms_pool_take(pool, (size_t)count, size);
    require(memory, "out of memory");
    return memory;
}

double *sample_normals(ms_pool *pool, ms_random *random, int32_t rows, int32_t columns) {
    double *values = SAMPLE(pool, double, (int64_t)rows *columns);
    for (int32_t i = 0; i < rows * columns; i++)
        values[i] = ms_random_normal(random);
    return values;
}

int32_t *sample_labels(ms_pool *pool, ms_random *random, int32_t nodes, int32_t clusters) {
    int32_t *labels = SAMPLE(pool, int32_t, nodes);
    for (int32_t i = 0; i < nodes; i++)
        labels[i] = ms_random_below(random, clusters);
    return labels;
}

int32_t *sample_blocks(ms_pool *pool, int32_t nodes, int32_t size) {
    int32_t *labels = SAMPLE(pool, int32_t, nodes);
    for (int32_t i = 0; i < nodes; i++)
        labels[i] = i / size;
    return labels;
}

ms_points *sample_points(int32_t count, int32_t dimensions, const double *values) {
    ms_context context = {0};
    ms_points *points = NULL;
    assert_ok(dimensions ? ms_points_from_features(count, dimensions, values, &points, &context)
                         : ms_points_from_distances(count, values, &points, &context));
    return points;
}

ms_graph *sample_graph(int32_t nodes, const double *weights, ms_graph_options options) {
    ms_context context = {0};
    ms_graph *graph = NULL;
    assert_ok(ms_graph_from_matrix(nodes, weights, &options, &graph, &context));
    return graph;
}

static double mean_of(const double *row, int32_t width) {
    double sum = 0;
    for (int32_t j = 0; j < width; j++)
        sum += row[j] - row[0];
    return row[0] + sum / width;
}

static double angular_distance(const double *left, const double *right, int32_t width,
                               bool center) {
    double left_mean = center ? mean_of(left, width) : 0;
    double right_mean = center ? mean_of(right, width) : 0;
    double both = 0;
    double left_squares = 0;
    double right_squares = 0;
    for (int32_t j = 0; j < width; j++) {
        both += (left[j] - left_mean) * (right[j] - right_mean);
        left_squares += (left[j] - left_mean) * (left[j] - left_mean);
        right_squares += (right[j] - right_mean) * (right[j] - right_mean);
    }
    return left_squares > 0 && right_squares > 0 ? 1 - both / sqrt(left_squares * right_squares)
                                                 : 1;
}

double sample_distance(const double *left, const double *right, int32_t width, ms_metric metric) {
    if (metric == MS_METRIC_COSINE || metric == MS_METRIC_CORRELATION)
        return angular_distance(left, right, width, metric == MS_METRIC_CORRELATION);
    double sum = 0;
    for (int32_t j = 0; j < width; j++) {
        double difference = fabs(left[j] - right[j]);
        sum += metric == MS_METRIC_MANHATTAN ? difference : difference * difference;
    }
    return metric == MS_METRIC_MANHATTAN ? sum : sqrt(sum);
}

bool sample_always(void *user) {
    (void)user;
    return true;
}
