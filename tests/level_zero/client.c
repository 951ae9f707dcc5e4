/*
 * Runs the scenes that its arguments name, each followed by a count. It prints what a program can
 * see of its results, and ends with 1 when a call fails.
 */
#include <dlfcn.h>
#include <level_zero/ze_api.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"

enum { QUEUE_IN_ORDER = 1 << 1, LIST_IN_ORDER = 1 << 3, LIST_CLONEABLE = 1 << 4 };
enum { VISIBLE = ZE_EVENT_POOL_FLAG_HOST_VISIBLE, STAMPS = ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP };
enum { COUNTER_VISIBLE = 1 << 2, COUNTER_STAMPS = 1 << 4 };
enum { BUFFER_SIZE = 4096, THREADS = 4 };

#define DO(call) check(call, #call)

typedef ze_command_list_handle_t list_handle;
typedef ze_event_handle_t event_handle;

static ze_driver_handle_t driver;
static ze_device_handle_t device;
static ze_context_handle_t context;
static ze_command_queue_handle_t queue;
static ze_kernel_handle_t blur, sharpen;
static ARRAY(event_handle) events;
static ARRAY(ze_event_pool_handle_t) pools;

static void check(ze_result_t result, const char *call)
{
    if (result != ZE_RESULT_SUCCESS) {
        fprintf(stderr, "%s: %x\n", call, result);
        exit(1);
    }
}

/* For what Debian's headers and loader lack. */
typedef ze_result_t extension_function(void *, ...);
static extension_function *extension(const char *name)
{
    void *found;
    DO(zeDriverGetExtensionFunctionAddress(driver, name, &found));
    return found;
}

static ze_kernel_handle_t make_kernel(ze_module_handle_t module, const char *name)
{
    ze_kernel_handle_t kernel;
    DO(zeKernelCreate(module, &(ze_kernel_desc_t){.pKernelName = name}, &kernel));
    DO(zeKernelSetGroupSize(kernel, 16, 4, 1));
    return kernel;
}

static void set_up(void)
{
    static const uint32_t code[] = {0x07230203};
    ze_module_handle_t module;
    DO(zeInit(0));
    DO(zeDriverGet(&(uint32_t){1}, &driver));
    DO(zeDeviceGet(driver, &(uint32_t){1}, &device));
    DO(zeContextCreate(driver, &(ze_context_desc_t){0}, &context));
    DO(zeCommandQueueCreate(context, device, &(ze_command_queue_desc_t){0}, &queue));
    const ze_module_desc_t source = {
        .inputSize = sizeof code, .pInputModule = (const void *)code, .pBuildFlags = "-O2"};
    DO(zeModuleCreate(context, device, &source, &module, NULL));
    blur = make_kernel(module, "blur");
    sharpen = make_kernel(module, "sharpen");
}

static void tear_down(void)
{
    ARRAY_FOREACH (event, &events)
        DO(zeEventDestroy(*event));
    ARRAY_FOREACH (pool, &pools)
        DO(zeEventPoolDestroy(*pool));
    DO(zeCommandQueueDestroy(queue));
    DO(zeContextDestroy(context));
}

static event_handle make_event(uint32_t flags)
{
    ze_event_pool_handle_t *pool = array_append(&pools);
    event_handle *event = array_append(&events);
    if (!pool || !event)
        abort();
    DO(zeEventPoolCreate(context, &(ze_event_pool_desc_t){.flags = flags, .count = 1}, 0, NULL,
                         pool));
    DO(zeEventCreate(*pool, &(ze_event_desc_t){0}, event));
    return *event;
}

static event_handle make_counter(uint32_t flags)
{
    const struct {
        ze_base_desc_t base;
        uint32_t flags, scopes[2];
    } description = {.flags = flags};
    event_handle event;
    DO(extension("zexCounterBasedEventCreate2")(context, device, &description, &event));
    return event;
}

static list_handle make_immediate(uint32_t flags)
{
    list_handle list;
    DO(zeCommandListCreateImmediate(context, device, &(ze_command_queue_desc_t){.flags = flags},
                                    &list));
    return list;
}

static list_handle make_regular(uint32_t flags)
{
    list_handle list;
    DO(zeCommandListCreate(context, device, &(ze_command_list_desc_t){.flags = flags}, &list));
    return list;
}

static void launch(list_handle list, ze_kernel_handle_t kernel, uint32_t groups,
                   event_handle signal, event_handle wait)
{
    DO(zeCommandListAppendLaunchKernel(list, kernel, &(ze_group_count_t){groups, 2, 1}, signal,
                                       wait != NULL, &wait));
}

static void await(event_handle event)
{
    DO(zeEventHostSynchronize(event, UINT64_MAX));
}

static void execute(list_handle list)
{
    DO(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
}

static void drain(void)
{
    DO(zeCommandQueueSynchronize(queue, UINT64_MAX));
}

static void run_and_destroy(list_handle list, uint32_t count)
{
    DO(zeCommandListClose(list));
    for (uint32_t i = 0; i < count; i++) {
        execute(list);
        drain();
    }
    DO(zeCommandListDestroy(list));
}

static void immediate(uint32_t count)
{
    list_handle list = make_immediate(QUEUE_IN_ORDER);
    for (uint32_t i = 0; i < count; i++)
        launch(list, i % 2 ? sharpen : blur, 1 + i % 7, NULL, NULL);
    DO(zeCommandListDestroy(list));
}

static void *launch_in_thread(void *count)
{
    immediate(*(uint32_t *)count);
    return NULL;
}

static void threads(uint32_t count)
{
    pthread_t all[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&all[i], NULL, launch_in_thread, &count);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(all[i], NULL);
}

static void long_kernel(uint32_t groups)
{
    list_handle list = make_immediate(0);
    launch(list, blur, groups, NULL, NULL);
    DO(zeCommandListDestroy(list));
}

/* Two lists that may run in any order, tied by events that have no stamps. */
static void chain(uint32_t count)
{
    list_handle first = make_immediate(0), second = make_immediate(0);
    event_handle between = make_event(0), done = make_event(VISIBLE);
    for (uint32_t i = 0; i < count; i++) {
        launch(first, blur, 20 + i, between, NULL);
        launch(second, sharpen, 3, done, between);
        await(done);
        DO(zeEventHostReset(between));
        DO(zeEventHostReset(done));
    }
}

static void transfers(uint32_t pattern)
{
    uint32_t *buffer, copy[BUFFER_SIZE / sizeof pattern] = {0};
    DO(zeMemAllocDevice(context, &(ze_device_mem_alloc_desc_t){0}, BUFFER_SIZE, 64, device,
                        (void **)&buffer));
    list_handle list = make_immediate(QUEUE_IN_ORDER);
    event_handle done = make_event(VISIBLE);
    const ze_copy_region_t region = {.width = 32, .height = 8};
    DO(zeCommandListAppendMemoryFill(list, buffer, &pattern, sizeof pattern, BUFFER_SIZE, NULL, 0,
                                     NULL));
    DO(zeCommandListAppendMemoryCopy(list, copy, buffer, BUFFER_SIZE, NULL, 0, NULL));
    DO(zeCommandListAppendMemoryCopyRegion(list, buffer, &region, 64, 0, copy, &region, 128, 0,
                                           done, 0, NULL));
    await(done);
    printf("copied %u\n", copy[LENGTH(copy) - 1]);
    DO(zeMemFree(context, buffer));
}

static void launch_kinds(uint32_t groups)
{
    typedef ze_result_t with_arguments(list_handle, ze_kernel_handle_t, ze_group_count_t,
                                       ze_group_count_t, void **, const void *, event_handle,
                                       uint32_t, event_handle *);
    list_handle list = make_immediate(QUEUE_IN_ORDER);
    const ze_group_count_t count = {groups, 3, 5};
    DO(zeCommandListAppendLaunchCooperativeKernel(list, blur, &count, NULL, 0, NULL));
    DO(zeCommandListAppendLaunchKernelIndirect(list, blur, &count, NULL, 0, NULL));
    with_arguments *newest = (void *)extension("zeCommandListAppendLaunchKernelWithArguments");
    DO(newest(list, sharpen, count, (ze_group_count_t){8, 7, 6}, NULL, NULL, NULL, 0, NULL));
    DO(zeCommandListDestroy(list));
}

/* The program's own measurement, with either kind of event. */
static void self_timed(uint32_t groups)
{
    list_handle list = make_immediate(QUEUE_IN_ORDER);
    event_handle both[] = {make_event(VISIBLE | STAMPS),
                           make_counter(COUNTER_VISIBLE | COUNTER_STAMPS)};
    for (size_t i = 0; i < LENGTH(both); i++) {
        ze_kernel_timestamp_result_t stamps;
        launch(list, blur, groups, both[i], NULL);
        await(both[i]);
        DO(zeEventQueryKernelTimestamp(both[i], &stamps));
        printf("%u ticks\n", (uint32_t)(stamps.global.kernelEnd - stamps.global.kernelStart));
    }
}

/* Every launch is given before the first can start, and all signal the one event. */
static void launch_gated(list_handle list, event_handle event, uint32_t count)
{
    event_handle gate = make_event(VISIBLE);
    for (uint32_t i = 0; i < count; i++)
        launch(list, i % 2 ? sharpen : blur, 10 + i, event, gate);
    printf("%d %d\n", zeEventQueryStatus(event), zeEventHostSynchronize(event, 1000));
    DO(zeEventHostSignal(gate));
    await(event);
    DO(zeCommandListDestroy(list));
}

static void counters(uint32_t count)
{
    launch_gated(make_immediate(QUEUE_IN_ORDER), make_counter(COUNTER_VISIBLE), count);
}

static void stamped_counters(uint32_t count)
{
    launch_gated(make_immediate(QUEUE_IN_ORDER), make_counter(COUNTER_VISIBLE | COUNTER_STAMPS),
                 count);
}

static void shared_event(uint32_t count)
{
    launch_gated(make_immediate(0), make_event(VISIBLE), count);
}

static void ipc_in_order(uint32_t count)
{
    launch_gated(make_immediate(QUEUE_IN_ORDER), make_event(VISIBLE | ZE_EVENT_POOL_FLAG_IPC),
                 count);
}

static void ipc(uint32_t count)
{
    launch_gated(make_immediate(0), make_event(VISIBLE | ZE_EVENT_POOL_FLAG_IPC), count);
}

static void regular(uint32_t count)
{
    list_handle list = make_regular(0);
    event_handle between = make_event(0);
    ze_fence_handle_t fence;
    DO(zeFenceCreate(queue, &(ze_fence_desc_t){0}, &fence));
    for (uint32_t recording = 0; recording < 2; recording++) {
        /* The stamps of the run before stay in the event until this one has begun. */
        DO(zeCommandListAppendEventReset(list, between));
        DO(zeCommandListAppendBarrier(list, NULL, 0, NULL));
        launch(list, blur, 5 + recording, between, NULL);
        launch(list, sharpen, 2, NULL, between);
        DO(zeCommandListClose(list));
        for (uint32_t i = 0; i < count; i++) {
            DO(zeCommandQueueExecuteCommandLists(queue, 1, &list, fence));
            DO(zeFenceHostSynchronize(fence, UINT64_MAX));
            DO(zeFenceReset(fence));
        }
        DO(zeCommandListReset(list));
    }
    DO(zeFenceDestroy(fence));
}

static void record_with_resets(list_handle list, uint32_t count)
{
    event_handle event = make_event(0);
    for (uint32_t i = 0; i < 2; i++) {
        launch(list, blur, 4 + i, event, NULL);
        launch(list, sharpen, 2, NULL, event);
        DO(zeCommandListAppendBarrier(list, NULL, 0, NULL));
        DO(zeCommandListAppendEventReset(list, event));
        DO(zeCommandListAppendBarrier(list, NULL, 0, NULL));
    }
    run_and_destroy(list, count);
}

static void resets(uint32_t count)
{
    record_with_resets(make_regular(0), count);
}

static void resets_in_order(uint32_t count)
{
    record_with_resets(make_regular(LIST_IN_ORDER), count);
}

static void record_one(list_handle list, uint32_t count)
{
    launch(list, blur, 1, NULL, NULL);
    run_and_destroy(list, count);
}

static void plain_list(uint32_t count)
{
    record_one(make_regular(0), count);
}

static void cloneable(uint32_t count)
{
    record_one(make_regular(LIST_CLONEABLE), count);
}

/* `count` runs at once, and then one by itself. */
static void overlap(uint32_t count)
{
    list_handle list = make_regular(0);
    event_handle gate = make_event(VISIBLE);
    launch(list, blur, 3, NULL, gate);
    DO(zeCommandListClose(list));
    for (uint32_t i = 0; i < count; i++)
        execute(list);
    DO(zeEventHostSignal(gate));
    drain();
    run_and_destroy(list, 1);
}

static void list_in_list(uint32_t count)
{
    list_handle outer = make_immediate(QUEUE_IN_ORDER), inner = make_regular(LIST_IN_ORDER);
    event_handle done = make_counter(COUNTER_VISIBLE);
    launch(inner, blur, 3, NULL, NULL);
    DO(zeCommandListClose(inner));
    for (uint32_t i = 0; i < count; i++) {
        DO(extension("zeCommandListImmediateAppendCommandListsExp")(outer, 1, &inner, done, 0,
                                                                    NULL));
        await(done);
    }
}

static void graph(uint32_t count)
{
    list_handle list = make_immediate(QUEUE_IN_ORDER);
    void *captured;
    DO(extension("zeCommandListBeginGraphCaptureExp")(list, NULL));
    launch(list, sharpen, 9, NULL, NULL);
    DO(extension("zeCommandListEndGraphCaptureExp")(list, &captured, NULL));
    for (uint32_t i = 0; i < count; i++) {
        DO(extension("zeCommandListAppendGraphExp")(list, captured, NULL, NULL, 0, NULL));
        launch(list, blur, 1, NULL, NULL);
        DO(extension("zeCommandListHostSynchronize")(list, UINT64_MAX));
    }
}

/* Until the list has been given again, the event shows the last kernel of its run before. */
static void counter_in_list(uint32_t count)
{
    list_handle list = make_regular(LIST_IN_ORDER);
    event_handle event = make_counter(COUNTER_VISIBLE | COUNTER_STAMPS);
    launch(list, blur, 2, event, NULL);
    launch(list, sharpen, 5, event, NULL);
    run_and_destroy(list, count);
}

/* A list, graph, host function or signal takes over the event of a kernel that has not started. */
static void counter_taken(uint32_t taker)
{
    list_handle outer = make_immediate(QUEUE_IN_ORDER), inner = make_regular(LIST_IN_ORDER);
    event_handle gate = make_event(VISIBLE), event = make_counter(COUNTER_VISIBLE | COUNTER_STAMPS);
    DO(zeCommandListClose(inner));
    launch(outer, blur, 20, event, gate);
    if (taker == 0)
        DO(extension("zeCommandListImmediateAppendCommandListsExp")(outer, 1, &inner, event, 0,
                                                                    NULL));
    else if (taker == 1)
        DO(extension("zeCommandListAppendGraphExp")(outer, inner, NULL, event, 0, NULL));
    else if (taker == 2)
        DO(extension("zeCommandListAppendHostFunction")(outer, getpid, NULL, NULL, event, 0, NULL));
    else
        DO(extension("zeCommandListAppendSignalEventWithParameters")(outer, NULL, event));
    DO(zeEventHostSignal(gate));
    await(event);
}

/* One list copies an acceleration structure, and another waits for that. */
static void structure_copy(uint32_t size)
{
    static char source[BUFFER_SIZE], destination[BUFFER_SIZE];
    list_handle first = make_immediate(0), second = make_immediate(QUEUE_IN_ORDER);
    event_handle copied = make_event(VISIBLE);
    DO(extension("zeRTASBuilderCommandListAppendCopyExt")(first, destination, source, (size_t)size,
                                                          copied, 0, NULL));
    DO(extension("zeCommandListAppendWaitOnEventsWithParameters")(second, NULL, 1, &copied));
    DO(zeCommandListDestroy(second));
    DO(zeCommandListDestroy(first));
}

static void signalled_by_host(uint32_t groups)
{
    event_handle event = make_event(VISIBLE);
    launch(make_immediate(0), blur, groups, event, NULL);
    usleep(2000);
    DO(zeEventHostSignal(event));
}

/* The event has stamps from before, and a barrier's for as long as the second kernel runs. */
static void signalled_by_barrier(uint32_t groups)
{
    list_handle list = make_regular(0);
    event_handle event = make_event(VISIBLE);
    launch(make_immediate(0), blur, 1, event, NULL);
    await(event);
    DO(zeCommandListAppendEventReset(list, event));
    DO(zeCommandListAppendBarrier(list, event, 0, NULL));
    launch(list, blur, groups, NULL, NULL);
    DO(zeCommandListAppendBarrier(list, NULL, 0, NULL));
    DO(zeCommandListAppendEventReset(list, event));
    DO(zeCommandListAppendBarrier(list, NULL, 0, NULL));
    launch(list, sharpen, 5, event, NULL);
    run_and_destroy(list, 1);
}

static void unknown_extension(uint32_t groups)
{
    list_handle list = make_immediate(0);
    DO(extension("zexCommandListAppendLaunchOfTheFuture")(
        list, blur, &(ze_group_count_t){groups, 1, 1}, NULL, 0, NULL));
    DO(zeCommandListDestroy(list));
}

static void event_address(uint32_t count)
{
    extension_function *ask = extension("zexEventGetDeviceAddress");
    event_handle event = make_event(VISIBLE);
    DO(ask(event, &(uint64_t){0}, &(uint64_t){0}));
    launch_gated(make_immediate(QUEUE_IN_ORDER), event, count);
}

/* Only a new loader has that function, and none has the second. */
static void look_around(uint32_t flags)
{
    make_event(flags);
    ze_result_t (*get_flags)(void *, uint32_t *) = dlsym(RTLD_DEFAULT, "zeEventPoolGetFlags");
    if (get_flags)
        DO(get_flags(pools.items[pools.count - 1], &flags));
    printf("%d %u %p\n", get_flags != NULL, flags,
           dlsym(RTLD_DEFAULT, "zeCommandListAppendGraphExp"));
}

static void mistakes(uint32_t groups)
{
    list_handle closed = make_regular(0), open = make_regular(0), list = make_immediate(0);
    const ze_group_count_t count = {groups, 1, 1};
    event_handle counter = make_counter(COUNTER_VISIBLE);
    DO(zeCommandListClose(closed));
    launch(open, blur, groups, NULL, NULL);
    printf("%x\n", zeCommandListAppendLaunchKernel(closed, blur, &count, NULL, 0, NULL));
    printf("%x\n", zeCommandListAppendLaunchKernel(list, blur, NULL, NULL, 0, NULL));
    printf("%x\n", zeCommandListAppendLaunchKernel(list, blur, &count, NULL, 1000, NULL));
    printf("%x\n", zeCommandListAppendLaunchKernel(list, blur, &count, counter, 0, NULL));
    printf("%x\n", zeCommandQueueExecuteCommandLists(queue, 1, &open, NULL));
    printf("%x\n", zeEventHostReset(counter));
    run_and_destroy(open, 1);
}

static void abandon(uint32_t count)
{
    list_handle list = make_immediate(0);
    event_handle never = make_event(VISIBLE);
    for (uint32_t i = 0; i < count; i++)
        launch(list, blur, 1, NULL, never);
    exit(0);
}

static void crash_after_wait(uint32_t count)
{
    list_handle list = make_immediate(QUEUE_IN_ORDER);
    event_handle done = make_event(VISIBLE);
    for (uint32_t i = 1; i <= count; i++)
        launch(list, blur, 1, i == count ? done : NULL, NULL);
    await(done);
    raise(SIGKILL);
}

/* The child ends while the parent's kernels are waiting to be read. */
static void forked(uint32_t count)
{
    list_handle list = make_immediate(0);
    for (uint32_t i = 0; i < count; i++)
        launch(list, blur, 100, NULL, NULL);
    fflush(stdout);
    if (fork() == 0) {
        usleep(5000);
        exit(0);
    }
    wait(NULL);
    DO(zeCommandListDestroy(list));
}

// clang-format off
#define SCENE(name) {#name, name}
static const struct {
    const char *name;
    void (*play)(uint32_t count);
} scenes[] = {
    SCENE(immediate), SCENE(threads), SCENE(long_kernel), SCENE(chain), SCENE(transfers),
    SCENE(launch_kinds), SCENE(self_timed), SCENE(counters), SCENE(stamped_counters),
    SCENE(shared_event), SCENE(ipc_in_order), SCENE(ipc), SCENE(regular), SCENE(resets),
    SCENE(resets_in_order), SCENE(cloneable), SCENE(overlap), SCENE(list_in_list), SCENE(graph),
    SCENE(unknown_extension), SCENE(event_address), SCENE(look_around), SCENE(mistakes),
    SCENE(abandon), SCENE(crash_after_wait), SCENE(forked), SCENE(plain_list),
    SCENE(counter_in_list), SCENE(counter_taken), SCENE(signalled_by_host),
    SCENE(signalled_by_barrier), SCENE(structure_copy),
};
// clang-format on

/* Exported, since the tests also open this program as a library. */
__attribute__((visibility("default"))) int main(int count, char **words)
{
    set_up();
    for (int i = 1; i + 1 < count; i += 2) {
        size_t scene = 0;
        while (strcmp(scenes[scene].name, words[i]) != 0)
            if (++scene == LENGTH(scenes))
                return 2;
        scenes[scene].play((uint32_t)strtoul(words[i + 1], NULL, 10));
    }
    tear_down();
    return 0;
}
