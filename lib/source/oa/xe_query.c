#include "source/oa/xe_query.h"

#include "source/oa/driver.h"

void *xe_query(int node, enum xe_query_id id, size_t *size)
{
    struct xe_query request = {.id = id};
    *size = 0;
    if (oa_ioctl(node, XE_IOCTL_QUERY, &request) < 0 || !request.size)
        return NULL;
    void *answer = calloc(1, request.size);
    request.data = (uintptr_t)answer;
    if (!answer || oa_ioctl(node, XE_IOCTL_QUERY, &request) < 0) {
        free(answer);
        return NULL;
    }
    *size = request.size;
    return answer;
}

uint64_t xe_engine_clock_hz(int node, uint16_t gt)
{
    size_t size;
    struct xe_gt_list *list = xe_query(node, XE_QUERY_GT_LIST, &size);
    uint64_t hz = 0;
    for (uint32_t i = 0; list && i < list->count; i++)
        if (list->entries[i].id == gt)
            hz = list->entries[i].reference_clock_hz;
    free(list);
    return hz;
}
