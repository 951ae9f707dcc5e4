/*
 * Uses Intel's Unified Runtime as SYCL does: unified-runtime-client QUEUE_FLAGS COUNT. The flags
 * are letters: o for out of order, p for profiling, e for an event on each launch, f for one that
 * is forgotten at once, and g for launches through a command buffer.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ur_api.h>

#define DO(call) succeed(call, __LINE__)

enum { BUFFER_SIZE = 4096, GROUP_SIZE = 32, PATTERN = 0x5a };

static ur_adapter_handle_t adapter;
static ur_device_handle_t device;
static ur_context_handle_t context;
static ur_program_handle_t program;
static ur_kernel_handle_t kernel;
static ur_queue_handle_t queue;

static void succeed(ur_result_t result, int line)
{
    if (result != UR_RESULT_SUCCESS)
        exit(fprintf(stderr, "line %d: error %d\n", line, result) > 0);
}

static void open_queue(const char *flags)
{
    static const uint32_t code[] = {0x07230203, 0x10000, 0, 1, 0};
    ur_platform_handle_t platform;
    DO(urLoaderInit(0, NULL));
    DO(urAdapterGet(1, &adapter, NULL));
    DO(urPlatformGet(adapter, 1, &platform, NULL));
    DO(urDeviceGet(platform, UR_DEVICE_TYPE_GPU, 1, &device, NULL));
    DO(urContextCreate(1, &device, NULL, &context));
    DO(urProgramCreateWithIL(context, code, sizeof code, NULL, &program));
    DO(urProgramBuild(context, program, NULL));
    DO(urKernelCreate(program, "saxpy", &kernel));
    ur_queue_properties_t properties = {.stype = UR_STRUCTURE_TYPE_QUEUE_PROPERTIES};
    properties.flags |= strchr(flags, 'o') ? UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    properties.flags |= strchr(flags, 'p') ? UR_QUEUE_FLAG_PROFILING_ENABLE : 0;
    DO(urQueueCreate(context, device, &properties, &queue));
}

static void launch(size_t number, ur_event_handle_t *event)
{
    DO(urEnqueueKernelLaunch(queue, kernel, 1, &(size_t){0},
                             &(size_t){(1 + number % 5) * GROUP_SIZE}, &(size_t){GROUP_SIZE}, 0,
                             NULL, 0, NULL, event));
}

static void launch_all(size_t count, bool has_events, bool is_profiled)
{
    ur_event_handle_t *events = calloc(count + 1, sizeof *events);
    for (size_t i = 0; events && i < count; i++)
        launch(i, has_events ? &events[i] : NULL);
    for (size_t i = 0; events && has_events && i < count; i++) {
        uint64_t start_ns = 0, end_ns = 0;
        DO(urEventWait(1, &events[i]));
        if (is_profiled) {
            DO(urEventGetProfilingInfo(events[i], UR_PROFILING_INFO_COMMAND_START, sizeof start_ns,
                                       &start_ns, NULL));
            DO(urEventGetProfilingInfo(events[i], UR_PROFILING_INFO_COMMAND_END, sizeof end_ns,
                                       &end_ns, NULL));
            printf("%.0f us\n", (double)(end_ns - start_ns) / 1000);
        }
        DO(urEventRelease(events[i]));
    }
    free(events);
}

/* As SYCL does when the program keeps no event. */
static void launch_and_forget(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ur_event_handle_t event;
        launch(i, &event);
        DO(urEventRelease(event));
    }
}

static void replay(size_t count, bool is_in_order)
{
    ur_exp_command_buffer_handle_t buffer;
    const ur_exp_command_buffer_desc_t description = {
        .stype = UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC, .isInOrder = is_in_order};
    DO(urCommandBufferCreateExp(context, device, &description, &buffer));
    DO(urCommandBufferAppendKernelLaunchExp(buffer, kernel, 1, &(size_t){0}, &(size_t){GROUP_SIZE},
                                            &(size_t){GROUP_SIZE}, 0, NULL, 0, NULL, 0, NULL, NULL,
                                            NULL, NULL));
    DO(urCommandBufferFinalizeExp(buffer));
    for (size_t i = 0; i < count; i++) {
        DO(urEnqueueCommandBufferExp(queue, buffer, 0, NULL, NULL));
        DO(urQueueFinish(queue));
    }
    DO(urCommandBufferReleaseExp(buffer));
}

static void fill_and_copy(void)
{
    static unsigned char filled[BUFFER_SIZE], copied[BUFFER_SIZE];
    DO(urEnqueueUSMFill(queue, filled, 1, &(char){PATTERN}, BUFFER_SIZE, 0, NULL, NULL));
    DO(urQueueFinish(queue));
    DO(urEnqueueUSMMemcpy(queue, true, copied, filled, BUFFER_SIZE, 0, NULL, NULL));
    printf("copied %x\n", copied[BUFFER_SIZE - 1]);
}

int main(int word_count, char **words)
{
    if (word_count != 3)
        return 2;
    const char *flags = words[1];
    size_t count = strtoul(words[2], NULL, 10);
    open_queue(flags);
    if (strchr(flags, 'g'))
        replay(count, !strchr(flags, 'o'));
    else if (strchr(flags, 'f'))
        launch_and_forget(count);
    else
        launch_all(count, strchr(flags, 'e'), strchr(flags, 'p'));
    fill_and_copy();
    DO(urQueueRelease(queue));
    DO(urKernelRelease(kernel));
    DO(urProgramRelease(program));
    DO(urContextRelease(context));
    DO(urAdapterRelease(adapter));
    DO(urLoaderTearDown());
    return 0;
}
