/*
 * What the tracer stands in for. Whoever includes this defines FUNCTION:
 *
 *     FUNCTION(name, handler, manner, a parameter for each word)
 *
 * call.h explains the manners and meanings. A parameter with no name is left out of the log, and
 * those after the last are passed on all the same.
 */

// clang-format off
#ifndef P
#define LOGGED {.kind = SPAN_CALL}
#define UNLOGGED {.is_unlogged = true}
#define WAITING {.purpose = PURPOSE_GPU_WAIT}
#define COMPILING {.purpose = PURPOSE_COMPILE}
#define GIVES(what) {.kind = SPAN_##what}

#define P(name, means) {.text = #name, .meaning = MEANS_##means}
#define UNNAMED(means) {.meaning = MEANS_##means}
#define SKIP UNNAMED(NOTHING)
#define P_LIST P(list, HEX)
#define P_WAITS P(wait_count, COUNT), UNNAMED(WAITS)
#define P_EVENTS P(signal, SIGNAL), P_WAITS
#define P_MADE P(returned, MADE)
#define P_OWNERS P(context, HEX), P(device, HEX)
#define P_LISTS P(list_count, COUNT), P(lists, HANDLES)
#define P_TIMEOUT P(timeout, TIMEOUT)
#define P_ALLOCATION P(size, SIZE), P(alignment, SIZE)
#define P_KERNEL P_LIST, P(kernel, KERNEL)
#define P_ENDS P_LIST, P(destination, HEX), P(source, HEX)
#define P_FILL P_LIST, P(destination, HEX), P(pattern, HEX), P(pattern_size, SIZE), P(size, BYTES)
#define P_PITCHES(end) P(end##_pitch, NUMBER), P(end##_slice_pitch, NUMBER)
#endif

FUNCTION(zeInit, pass_on, LOGGED, P(flags, NUMBER))
FUNCTION(zeInitDrivers, pass_on, LOGGED, SKIP)
FUNCTION(zeDriverGetExtensionFunctionAddress, on_extension, UNLOGGED, SKIP)
FUNCTION(zeContextCreate, pass_on, LOGGED, P(driver, HEX), SKIP, P_MADE)
FUNCTION(zeContextCreateEx, pass_on, LOGGED, P(driver, HEX), SKIP, P(device_count, NUMBER), SKIP, P_MADE)
FUNCTION(zeContextDestroy, on_context_destroy, LOGGED, P(context, HEX))

FUNCTION(zeMemAllocDevice, pass_on, LOGGED, P(context, HEX), SKIP, P_ALLOCATION, P(device, HEX), P_MADE)
FUNCTION(zeMemAllocHost, pass_on, LOGGED, P(context, HEX), SKIP, P_ALLOCATION, P_MADE)
FUNCTION(zeMemAllocShared, pass_on, LOGGED, P(context, HEX), SKIP, SKIP, P_ALLOCATION, P(device, HEX), P_MADE)
FUNCTION(zeMemFree, pass_on, LOGGED, P(context, HEX), P(pointer, HEX))
FUNCTION(zeMemFreeExt, pass_on, LOGGED, P(context, HEX), SKIP, P(pointer, HEX))
FUNCTION(zeContextMakeMemoryResident, pass_on, LOGGED, P_OWNERS, P(pointer, HEX), P(size, SIZE))
FUNCTION(zeContextEvictMemory, pass_on, LOGGED, P_OWNERS, P(pointer, HEX), P(size, SIZE))
FUNCTION(zeImageCreate, pass_on, LOGGED, P_OWNERS, SKIP, P_MADE)
FUNCTION(zeImageDestroy, pass_on, LOGGED, P(image, HEX))

FUNCTION(zeModuleCreate, pass_on, COMPILING, P_OWNERS, P(build_flags, MODULE_DESCRIPTION), P_MADE)
FUNCTION(zeModuleDynamicLink, pass_on, COMPILING, P(module_count, COUNT), P(modules, HANDLES))
FUNCTION(zeModuleDestroy, pass_on, LOGGED, P(module, HEX))
FUNCTION(zeKernelCreate, on_kernel_create, LOGGED, P(module, HEX), P(name, KERNEL_DESCRIPTION), P_MADE)
FUNCTION(zeKernelDestroy, on_kernel_destroy, UNLOGGED, SKIP)
FUNCTION(zeKernelSetGroupSize, on_set_group_size, UNLOGGED, SKIP)

FUNCTION(zeEventPoolCreate, on_pool_create, LOGGED, P(context, HEX), SKIP, P(device_count, NUMBER), SKIP, P_MADE)
FUNCTION(zeEventPoolDestroy, on_pool_destroy, LOGGED, P(pool, HEX))
FUNCTION(zeEventPoolGetFlags, on_pool_flags, UNLOGGED, SKIP)
FUNCTION(zeEventCreate, on_event_create, UNLOGGED, SKIP, SKIP, P_MADE)
FUNCTION(zeEventCounterBasedCreate, on_counter_event_create, UNLOGGED, P_OWNERS, SKIP, P_MADE)
FUNCTION(zexCounterBasedEventCreate2, on_counter_event_create, UNLOGGED, P_OWNERS, SKIP, P_MADE)
FUNCTION(zeEventDestroy, on_event_destroy, UNLOGGED, SKIP)
FUNCTION(zeEventHostReset, on_event_reset, UNLOGGED, SKIP)
FUNCTION(zeEventHostSignal, on_event_signal, LOGGED, P(event, SIGNAL))
FUNCTION(zeFenceDestroy, on_fence_destroy, UNLOGGED, SKIP)

FUNCTION(zeEventHostSynchronize, on_event_wait, WAITING, P(event, HEX), P_TIMEOUT)
FUNCTION(zeEventQueryStatus, on_event_wait, UNLOGGED, SKIP)
FUNCTION(zeFenceHostSynchronize, on_fence_wait, WAITING, P(fence, HEX), P_TIMEOUT)
FUNCTION(zeFenceQueryStatus, on_fence_wait, UNLOGGED, SKIP)
FUNCTION(zeCommandQueueSynchronize, on_queue_wait, WAITING, SKIP, P_TIMEOUT)
FUNCTION(zeCommandListHostSynchronize, on_queue_wait, WAITING, P_LIST, P_TIMEOUT)
FUNCTION(zeDeviceSynchronize, on_device_wait, WAITING, P(device, HEX))

FUNCTION(zeCommandQueueCreate, on_queue_create, LOGGED, P_OWNERS, SKIP, P_MADE)
FUNCTION(zeCommandListCreateImmediate, on_queue_create, LOGGED, P_OWNERS, SKIP, P_MADE)
FUNCTION(zeCommandListCreate, on_regular_list_create, LOGGED, P_OWNERS, SKIP, P_MADE)
FUNCTION(zeCommandListClose, pass_on, LOGGED, P_LIST)
FUNCTION(zeCommandListReset, on_list_reset, LOGGED, P_LIST)
FUNCTION(zeCommandListDestroy, on_list_destroy, LOGGED, P_LIST)
FUNCTION(zeCommandQueueDestroy, on_list_destroy, LOGGED, P(queue, HEX))
FUNCTION(zeCommandQueueExecuteCommandLists, on_execute, GIVES(SUBMISSION), SKIP, P_LISTS, P(fence, FENCE))
FUNCTION(zeCommandListImmediateAppendCommandListsExp, on_execute, GIVES(SUBMISSION), P_LIST, P_LISTS, P_EVENTS)
FUNCTION(zeCommandListImmediateAppendCommandListsWithParameters, on_execute, GIVES(SUBMISSION), P_LIST, P_LISTS, SKIP, P_EVENTS)

FUNCTION(zeCommandListAppendLaunchKernel, on_append, GIVES(KERNEL), P_KERNEL, UNNAMED(GROUPS), P_EVENTS)
FUNCTION(zeCommandListAppendLaunchCooperativeKernel, on_append, GIVES(KERNEL), P_KERNEL, UNNAMED(GROUPS), P_EVENTS)
FUNCTION(zeCommandListAppendLaunchKernelWithParameters, on_append, GIVES(KERNEL), P_KERNEL, UNNAMED(GROUPS), SKIP, P_EVENTS)
FUNCTION(zeCommandListAppendLaunchKernelWithArguments, on_append, GIVES(KERNEL), P_KERNEL,
         UNNAMED(GROUPS_IN_PLACE), SKIP, UNNAMED(GROUP_SIZE_IN_PLACE), SKIP, SKIP, SKIP, P_EVENTS)
FUNCTION(zeCommandListAppendLaunchKernelIndirect, on_append, GIVES(KERNEL), P_KERNEL, P(groups_at, HEX), P_EVENTS)
FUNCTION(zeCommandListAppendLaunchMultipleKernelsIndirect, on_append_of_several, GIVES(COMMAND), P_LIST,
         P(kernel_count, COUNT), P(kernels, HANDLES), P(count_at, HEX), P(groups_at, HEX), P_EVENTS)

FUNCTION(zeCommandListAppendMemoryCopy, on_append, GIVES(TRANSFER), P_ENDS, P(size, BYTES), P_EVENTS)
FUNCTION(zeCommandListAppendMemoryCopyWithParameters, on_append, GIVES(TRANSFER), P_ENDS, P(size, BYTES), SKIP, P_EVENTS)
FUNCTION(zeRTASBuilderCommandListAppendCopyExt, on_append, GIVES(TRANSFER), P_ENDS, P(size, BYTES), P_EVENTS)
FUNCTION(zeCommandListAppendMemoryCopyFromContext, on_append, GIVES(TRANSFER), P_LIST, P(destination, HEX),
         P(source_context, HEX), P(source, HEX), P(size, BYTES), P_EVENTS)
FUNCTION(zeCommandListAppendMemoryCopyRegion, on_append, GIVES(TRANSFER), P_LIST,
         P(destination, HEX), P(destination_region, REGION), P_PITCHES(destination),
         P(source, HEX), P(source_region, BYTE_REGION), P_PITCHES(source), P_EVENTS)
FUNCTION(zeCommandListAppendMemoryFill, on_append, GIVES(TRANSFER), P_FILL, P_EVENTS)
FUNCTION(zeCommandListAppendMemoryFillWithParameters, on_append, GIVES(TRANSFER), P_FILL, SKIP, P_EVENTS)
FUNCTION(zeCommandListAppendImageCopy, on_append, GIVES(TRANSFER), P_ENDS, P_EVENTS)
FUNCTION(zeCommandListAppendImageCopyRegion, on_append, GIVES(TRANSFER), P_ENDS,
         P(destination_region, REGION), P(source_region, REGION), P_EVENTS)
FUNCTION(zeCommandListAppendImageCopyToMemory, on_append, GIVES(TRANSFER), P_ENDS, P(region, REGION), P_EVENTS)
FUNCTION(zeCommandListAppendImageCopyFromMemory, on_append, GIVES(TRANSFER), P_ENDS, P(region, REGION), P_EVENTS)
FUNCTION(zeCommandListAppendImageCopyToMemoryExt, on_append, GIVES(TRANSFER), P_ENDS, P(region, REGION), P_PITCHES(destination), P_EVENTS)
FUNCTION(zeCommandListAppendImageCopyFromMemoryExt, on_append, GIVES(TRANSFER), P_ENDS, P(region, REGION), P_PITCHES(source), P_EVENTS)

FUNCTION(zeCommandListAppendBarrier, on_append, LOGGED, P_LIST, P_EVENTS)
FUNCTION(zeCommandListAppendMemoryRangesBarrier, on_append, LOGGED, P_LIST, P(range_count, NUMBER), SKIP, SKIP, P_EVENTS)
FUNCTION(zeCommandListAppendSignalEvent, on_append, LOGGED, P_LIST, P(signal, SIGNAL))
FUNCTION(zeCommandListAppendSignalEventWithParameters, on_append, LOGGED, P_LIST, SKIP, P(signal, SIGNAL))
FUNCTION(zeCommandListAppendEventReset, on_append, LOGGED, P_LIST, P(event, RESET))
FUNCTION(zeCommandListAppendWriteGlobalTimestamp, on_append, LOGGED, P_LIST, P(destination, HEX), P_EVENTS)
FUNCTION(zeCommandListAppendQueryKernelTimestamps, on_append, LOGGED, P_LIST, P(event_count, NUMBER), SKIP, P(destination, HEX), SKIP, P_EVENTS)
FUNCTION(zeCommandListAppendHostFunction, on_append, LOGGED, P_LIST, P(function, HEX), SKIP, SKIP, P_EVENTS)
FUNCTION(zeCommandListAppendSignalExternalSemaphoreExt, on_append, LOGGED, P_LIST, P(semaphore_count, NUMBER), SKIP, SKIP, P_EVENTS)
FUNCTION(zeCommandListAppendWaitExternalSemaphoreExt, on_append, LOGGED, P_LIST, P(semaphore_count, NUMBER), SKIP, SKIP, P_EVENTS)
FUNCTION(zeCommandListAppendWaitOnEvents, pass_on, LOGGED, P_LIST, P_WAITS)
FUNCTION(zeCommandListAppendWaitOnEventsWithParameters, pass_on, LOGGED, P_LIST, SKIP, P_WAITS)
FUNCTION(zeCommandListAppendMemoryPrefetch, pass_on, LOGGED, P_LIST, P(pointer, HEX), P(size, SIZE))
FUNCTION(zeCommandListAppendMemAdvise, pass_on, LOGGED, P_LIST, P(device, HEX), P(pointer, HEX), P(size, SIZE), P(advice, NUMBER))

FUNCTION(zeCommandListBeginGraphCaptureExp, on_capture_begin, LOGGED, P_LIST)
FUNCTION(zeCommandListBeginGraphCaptureExt, on_capture_begin, LOGGED, P_LIST)
FUNCTION(zeCommandListBeginCaptureIntoGraphExp, on_capture_begin, LOGGED, P_LIST)
FUNCTION(zeCommandListBeginCaptureIntoGraphExt, on_capture_begin, LOGGED, P_LIST)
FUNCTION(zeCommandListEndGraphCaptureExp, on_capture_end, LOGGED, P_LIST)
FUNCTION(zeCommandListEndGraphCaptureExt, on_capture_end, LOGGED, P_LIST)
FUNCTION(zeCommandListAppendGraphExp, on_graph, LOGGED, P_LIST, P(graph, HEX), SKIP, P(signal, SIGNAL))
FUNCTION(zeCommandListAppendGraphExt, on_graph, LOGGED, P_LIST, P(graph, HEX), SKIP, P(signal, SIGNAL))
// clang-format on
