/* The commands that make kernels and labels. Each gets its timestamps around the driver's own. */
#include "probe/vulkan/buffers.h"

/* The buffer may be NULL, and then nothing is done for it. */
struct recorder {
    struct device *device;
    struct buffer *buffer;
};

static struct recorder recorder_of(VkCommandBuffer handle)
{
    struct device *device = device_of(handle);
    return (struct recorder){device, buffer_of(device, handle)};
}

static void bind_shader(struct buffer *buffer, VkPipelineBindPoint point,
                        struct bound_shader shader)
{
    if (!buffer)
        return;
    struct recording_state *state = &buffer->state;
    if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
        state->compute = shader;
    if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR)
        state->rays = shader;
    if (point != VK_PIPELINE_BIND_POINT_GRAPHICS)
        return;
    state->graphics = shader;
    if (!state->first_of_pass.handle)
        state->first_of_pass = shader;
}

void traced_CmdBindPipeline(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipeline pipeline)
{
    struct recorder recorder = recorder_of(handle);
    bind_shader(recorder.buffer, point, (struct bound_shader){OBJECT_PIPELINE, pipeline});
    recorder.device->next.CmdBindPipeline(handle, point, pipeline);
}

void traced_CmdBindShadersEXT(VkCommandBuffer handle, uint32_t count,
                              const VkShaderStageFlagBits *stages, const VkShaderEXT *shaders)
{
    struct recorder recorder = recorder_of(handle);
    for (uint32_t i = 0; shaders && i < count; i++)
        if (stages[i] & (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT))
            bind_shader(recorder.buffer,
                        stages[i] == VK_SHADER_STAGE_COMPUTE_BIT ? VK_PIPELINE_BIND_POINT_COMPUTE
                                                                 : VK_PIPELINE_BIND_POINT_GRAPHICS,
                        (struct bound_shader){OBJECT_SHADER, shaders[i]});
    recorder.device->next.CmdBindShadersEXT(handle, count, stages, shaders);
}

/* Returns the step that is to end it. */
static struct step begin_kernel(struct buffer *buffer, bool is_of_rays, uint32_t x, uint32_t y,
                                uint32_t z)
{
    static _Atomic span_name unknown;
    if (!buffer)
        return (struct step){0};
    struct bound_shader shader = is_of_rays ? buffer->state.rays : buffer->state.compute;
    struct object_names names = object_names(buffer->device, shader.type, shader.handle);
    buffer->state.place = PLACE_OPEN;
    buffer_add_step(buffer, (struct step){STEP_KERNEL_BEGIN, names.given, .groups = {x, y, z}});
    return (struct step){STEP_KERNEL_END,
                         .name = names.made ? names.made : cached_name(&unknown, "unknown_shader")};
}

#define RECORD_KERNEL(handle, is_of_rays, x, y, z, call)                                           \
    do {                                                                                           \
        struct recorder recorder = recorder_of(handle);                                            \
        struct step end = begin_kernel(recorder.buffer, is_of_rays, x, y, z);                      \
        recorder.device->next.call;                                                                \
        if (recorder.buffer)                                                                       \
            buffer_add_step(recorder.buffer, end);                                                 \
    } while (0)

void traced_CmdDispatch(VkCommandBuffer handle, uint32_t x, uint32_t y, uint32_t z)
{
    RECORD_KERNEL(handle, false, x, y, z, CmdDispatch(handle, x, y, z));
}

void traced_CmdDispatchBase(VkCommandBuffer handle, uint32_t base_x, uint32_t base_y,
                            uint32_t base_z, uint32_t x, uint32_t y, uint32_t z)
{
    RECORD_KERNEL(handle, false, x, y, z, CmdDispatchBase(handle, base_x, base_y, base_z, x, y, z));
}

void traced_CmdDispatchIndirect(VkCommandBuffer handle, VkBuffer sizes, VkDeviceSize offset)
{
    RECORD_KERNEL(handle, false, 0, 0, 0, CmdDispatchIndirect(handle, sizes, offset));
}

typedef const VkStridedDeviceAddressRegionKHR *shader_table;

void traced_CmdTraceRaysKHR(VkCommandBuffer handle, shader_table start, shader_table miss,
                            shader_table hit, shader_table callable, uint32_t x, uint32_t y,
                            uint32_t z)
{
    RECORD_KERNEL(handle, true, x, y, z,
                  CmdTraceRaysKHR(handle, start, miss, hit, callable, x, y, z));
}

void traced_CmdTraceRaysIndirectKHR(VkCommandBuffer handle, shader_table start, shader_table miss,
                                    shader_table hit, shader_table callable, VkDeviceAddress sizes)
{
    RECORD_KERNEL(handle, true, 0, 0, 0,
                  CmdTraceRaysIndirectKHR(handle, start, miss, hit, callable, sizes));
}

void traced_CmdTraceRaysIndirect2KHR(VkCommandBuffer handle, VkDeviceAddress all)
{
    RECORD_KERNEL(handle, true, 0, 0, 0, CmdTraceRaysIndirect2KHR(handle, all));
}

void traced_CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                               const VkCommandBuffer *secondaries)
{
    struct recorder recorder = recorder_of(handle);
    for (uint32_t i = 0; recorder.buffer && i < count; i++) {
        const struct buffer *secondary = buffer_of(recorder.device, secondaries[i]);
        if (secondary)
            buffer_add_secondary(recorder.buffer, secondary);
    }
    recorder.device->next.CmdExecuteCommands(handle, count, secondaries);
}

/* With several views a timestamp takes several queries, and among secondaries it has no place. */
static void enter_subpass(struct buffer *buffer, bool is_inline)
{
    if (buffer)
        buffer->state.place =
            is_inline && !buffer->state.pass_is_multiview ? PLACE_IN_PASS : PLACE_CLOSED;
}

struct pass_start {
    span_name name;
    bool is_inline, is_multiview;
    bool resumes, suspends; /* nothing may stand between the parts of such a pass */
};

static void begin_pass(struct buffer *buffer, struct pass_start pass)
{
    if (!buffer)
        return;
    if (!pass.resumes) {
        buffer->state.place = PLACE_OPEN;
        buffer->state.first_of_pass = (struct bound_shader){0};
        buffer_stock_up(buffer);
        buffer_add_step(buffer, (struct step){STEP_KERNEL_BEGIN, .name = pass.name});
    }
    buffer->state.pass_is_multiview = pass.is_multiview;
    buffer->state.pass_suspends = pass.suspends;
    enter_subpass(buffer, pass.is_inline);
}

static void end_pass(struct buffer *buffer)
{
    static _Atomic span_name empty;
    if (!buffer)
        return;
    struct recording_state *state = &buffer->state;
    state->place = state->pass_suspends ? PLACE_CLOSED : PLACE_OPEN;
    if (state->pass_suspends)
        return;
    struct bound_shader shader =
        state->first_of_pass.handle ? state->first_of_pass : state->graphics;
    struct object_names names = object_names(buffer->device, shader.type, shader.handle);
    span_name name = names.given ? names.given : names.made;
    buffer_add_step(
        buffer, (struct step){STEP_KERNEL_END,
                              .name = name ? name : cached_name(&empty, "pass_without_shader")});
}

static struct recorder begin_render_pass(VkCommandBuffer handle, VkRenderPass pass,
                                         VkSubpassContents contents)
{
    struct recorder recorder = recorder_of(handle);
    begin_pass(recorder.buffer,
               (struct pass_start){
                   object_names(recorder.device, OBJECT_PASS, pass).given,
                   contents == VK_SUBPASS_CONTENTS_INLINE,
                   .is_multiview = object_facts(recorder.device, OBJECT_PASS, pass).is_multiview});
    return recorder;
}

void traced_CmdBeginRenderPass(VkCommandBuffer handle, const VkRenderPassBeginInfo *info,
                               VkSubpassContents contents)
{
    begin_render_pass(handle, info->renderPass, contents)
        .device->next.CmdBeginRenderPass(handle, info, contents);
}

void traced_CmdBeginRenderPass2(VkCommandBuffer handle, const VkRenderPassBeginInfo *info,
                                const VkSubpassBeginInfo *subpass)
{
    begin_render_pass(handle, info->renderPass, subpass->contents)
        .device->next.CmdBeginRenderPass2(handle, info, subpass);
}

void traced_CmdBeginRendering(VkCommandBuffer handle, const VkRenderingInfo *info)
{
    struct recorder recorder = recorder_of(handle);
    struct pass_start pass = {
        .is_inline = !(info->flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT),
        .is_multiview = info->viewMask != 0,
        .resumes = info->flags & VK_RENDERING_RESUMING_BIT,
        .suspends = info->flags & VK_RENDERING_SUSPENDING_BIT};
    if (pass.resumes || pass.suspends)
        recorder.device->has_suspended_passes = true;
    begin_pass(recorder.buffer, pass);
    recorder.device->next.CmdBeginRendering(handle, info);
}

void traced_CmdNextSubpass(VkCommandBuffer handle, VkSubpassContents contents)
{
    struct recorder recorder = recorder_of(handle);
    enter_subpass(recorder.buffer, contents == VK_SUBPASS_CONTENTS_INLINE);
    recorder.device->next.CmdNextSubpass(handle, contents);
}

void traced_CmdNextSubpass2(VkCommandBuffer handle, const VkSubpassBeginInfo *next,
                            const VkSubpassEndInfo *last)
{
    struct recorder recorder = recorder_of(handle);
    enter_subpass(recorder.buffer, next->contents == VK_SUBPASS_CONTENTS_INLINE);
    recorder.device->next.CmdNextSubpass2(handle, next, last);
}

#define RECORD_PASS_END(handle, call)                                                              \
    do {                                                                                           \
        struct recorder recorder = recorder_of(handle);                                            \
        recorder.device->next.call;                                                                \
        end_pass(recorder.buffer);                                                                 \
    } while (0)

void traced_CmdEndRenderPass(VkCommandBuffer handle)
{
    RECORD_PASS_END(handle, CmdEndRenderPass(handle));
}

void traced_CmdEndRenderPass2(VkCommandBuffer handle, const VkSubpassEndInfo *info)
{
    RECORD_PASS_END(handle, CmdEndRenderPass2(handle, info));
}

void traced_CmdEndRendering(VkCommandBuffer handle)
{
    RECORD_PASS_END(handle, CmdEndRendering(handle));
}

void traced_CmdEndRendering2EXT(VkCommandBuffer handle, const VkRenderingEndInfoEXT *info)
{
    RECORD_PASS_END(handle, CmdEndRendering2EXT(handle, info));
}

/* Only the loader need know the functions for labels, so the next layer may have none. */
void traced_CmdBeginDebugUtilsLabelEXT(VkCommandBuffer handle, const VkDebugUtilsLabelEXT *label)
{
    struct recorder recorder = recorder_of(handle);
    if (recorder.buffer)
        buffer_add_step(recorder.buffer,
                        (struct step){STEP_LABEL_BEGIN, .name = label_name(label)});
    if (recorder.device->next.CmdBeginDebugUtilsLabelEXT)
        recorder.device->next.CmdBeginDebugUtilsLabelEXT(handle, label);
}

void traced_CmdEndDebugUtilsLabelEXT(VkCommandBuffer handle)
{
    struct recorder recorder = recorder_of(handle);
    if (recorder.device->next.CmdEndDebugUtilsLabelEXT)
        recorder.device->next.CmdEndDebugUtilsLabelEXT(handle);
    if (recorder.buffer)
        buffer_add_step(recorder.buffer, (struct step){.kind = STEP_LABEL_END});
}
