#include "measure/groups.h"

#include "base/context.h"
#include "partition/labels.h"

ms_status ms_groups_build(const int32_t *labels, int32_t nodes, const bool *included, ms_pool *pool,
                          ms_groups *groups, ms_context *context) {
    *groups = (ms_groups){0};
    MS_TAKE(pool, groups->of_node, nodes);
    MS_TAKE(pool, groups->member, nodes);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < nodes; i++)
        groups->of_node[i] = !included || included[i] ? labels[i] : -1;
    MS_TRY(ms_labels_renumber(groups->of_node, nodes, NULL, &groups->count, context));
    MS_TAKE(pool, groups->start, (size_t)groups->count + 1);
    MS_TAKE(pool, groups->label, groups->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    ms_labels_group(groups->of_node, nodes, groups->count, groups->start, groups->member);
    for (int32_t group = 0; group < groups->count; group++)
        groups->label[group] = labels[groups->member[groups->start[group]]];
    groups->members = groups->start[groups->count];
    return MS_OK;
}
