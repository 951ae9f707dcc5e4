#include "probe/vulkan/calls.h"

#include "base/array.h"

#define RESULT(code)                                                                               \
    {                                                                                              \
        code, #code, 0                                                                             \
    }

static span_name name_result(VkResult code)
{
    static struct {
        VkResult code;
        const char *text;
        _Atomic span_name name;
    } results[] = {
        RESULT(VK_SUCCESS),
        RESULT(VK_NOT_READY),
        RESULT(VK_TIMEOUT),
        RESULT(VK_SUBOPTIMAL_KHR),
        RESULT(VK_PIPELINE_COMPILE_REQUIRED),
        RESULT(VK_OPERATION_DEFERRED_KHR),
        RESULT(VK_OPERATION_NOT_DEFERRED_KHR),
        RESULT(VK_ERROR_OUT_OF_HOST_MEMORY),
        RESULT(VK_ERROR_OUT_OF_DEVICE_MEMORY),
        RESULT(VK_ERROR_INITIALIZATION_FAILED),
        RESULT(VK_ERROR_DEVICE_LOST),
        RESULT(VK_ERROR_OUT_OF_DATE_KHR),
        RESULT(VK_ERROR_SURFACE_LOST_KHR),
        RESULT(VK_ERROR_UNKNOWN),
    };
    for (size_t i = 0; i < LENGTH(results); i++)
        if (results[i].code == code)
            return cached_name(&results[i].name, results[i].text);
    return SPAN_NO_NAME;
}

int64_t call_send(struct span *span, VkResult result)
{
    span->end_ns = clock_now_ns();
    span->kind = SPAN_CALL;
    span->thread = channel_thread();
    span->has_result = true;
    span->result = result;
    span->is_no_error = result > 0;
    span->result_name = name_result(result);
    channel_send_span(span);
    return span->end_ns;
}
