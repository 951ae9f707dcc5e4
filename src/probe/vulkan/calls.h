/* Logs the calls that the layer stands in for. */
#pragma once

#include "probe/channel/channel.h"
#include "probe/vulkan/api.h"

/* Fills in the rest of a span that has its name and start, and sends it. Returns its end. */
int64_t call_send(struct span *span, VkResult result);

/* Calls that function of the next layer, logs it, and gives its result. */
#define CALL_LOGGED(device, function, its_purpose, ...)                                            \
    ({                                                                                             \
        static _Atomic span_name name_;                                                            \
        struct span span_ = {.name = cached_name(&name_, "vk" #function),                          \
                             .purpose = (its_purpose),                                             \
                             .start_ns = clock_now_ns()};                                          \
        VkResult result_ = (device)->next.function(__VA_ARGS__);                                   \
        call_send(&span_, result_);                                                                \
        result_;                                                                                   \
    })
