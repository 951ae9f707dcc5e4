/* The making of shaders, pipelines and render passes: calls, and what kernels are named by. */
#include <stdio.h>

#include "probe/channel/hash.h"
#include "probe/vulkan/calls.h"
#include "probe/vulkan/objects.h"

static struct object_facts facts_of(const char *stem, uint64_t hash)
{
    struct object_facts facts = {.hash = hash};
    snprintf(facts.stem, sizeof facts.stem, "%s", stem);
    return facts;
}

/* Its code is in a module, in the stage itself, or in a cache under an identifier. */
static uint64_t hash_stage(struct device *device, const VkPipelineShaderStageCreateInfo *stage)
{
    const VkShaderModuleCreateInfo *code =
        chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *cached = chain_find(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    if (stage->module)
        return object_facts(device, OBJECT_MODULE, stage->module).hash;
    if (code)
        return hash_bytes(code->pCode, code->codeSize);
    return cached ? hash_bytes(cached->pIdentifier, cached->identifierSize) : 0;
}

/* A sum, so that a pipeline has one name whether it is made whole or linked from libraries. */
static uint64_t hash_stages(struct device *device, const VkPipelineShaderStageCreateInfo *stages,
                            uint32_t count, const VkPipelineLibraryCreateInfoKHR *libraries)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; stages && i < count; i++)
        hash += hash_stage(device, &stages[i]);
    for (uint32_t i = 0; libraries && i < libraries->libraryCount; i++)
        hash += object_facts(device, OBJECT_PIPELINE, libraries->pLibraries[i]).hash;
    return hash;
}

VkResult traced_CreateShaderModule(VkDevice handle, const VkShaderModuleCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkShaderModule *made)
{
    struct device *device = device_of(handle);
    VkResult result =
        CALL_LOGGED(device, CreateShaderModule, PURPOSE_COMPILE, handle, info, allocator, made);
    if (result == VK_SUCCESS)
        object_add(device, OBJECT_MODULE, *made,
                   facts_of("", hash_bytes(info->pCode, info->codeSize)));
    return result;
}

VkResult traced_CreateShadersEXT(VkDevice handle, uint32_t count,
                                 const VkShaderCreateInfoEXT *infos,
                                 const VkAllocationCallbacks *allocator, VkShaderEXT *made)
{
    struct device *device = device_of(handle);
    VkResult result = CALL_LOGGED(device, CreateShadersEXT, PURPOSE_COMPILE, handle, count, infos,
                                  allocator, made);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) {
        const char *stem = infos[i].stage == VK_SHADER_STAGE_COMPUTE_BIT ? infos[i].pName : "pass";
        object_add(device, OBJECT_SHADER, made[i],
                   facts_of(stem ? stem : "main", hash_bytes(infos[i].pCode, infos[i].codeSize)));
    }
    return result;
}

/* Each of these three sets those that it could not make to NULL, whatever its result. */
VkResult traced_CreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *infos,
                                       const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    struct device *device = device_of(handle);
    VkResult result = CALL_LOGGED(device, CreateComputePipelines, PURPOSE_COMPILE, handle, cache,
                                  count, infos, allocator, made);
    for (uint32_t i = 0; i < count; i++) {
        const VkPipelineShaderStageCreateInfo *stage = &infos[i].stage;
        object_add(device, OBJECT_PIPELINE, made[i],
                   facts_of(stage->pName ? stage->pName : "main", hash_stage(device, stage)));
        object_inherit_name(device, made[i], stage->module);
    }
    return result;
}

/* Where a pipeline is to have no shaders of its own, its list of stages may be anything. */
static uint32_t count_own_stages(const VkGraphicsPipelineCreateInfo *info, bool has_libraries)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    bool has_shaders =
        parts ? parts->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                                VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT)
              : !has_libraries && !(info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
    return has_shaders ? info->stageCount : 0;
}

VkResult traced_CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                        const VkGraphicsPipelineCreateInfo *infos,
                                        const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    struct device *device = device_of(handle);
    VkResult result = CALL_LOGGED(device, CreateGraphicsPipelines, PURPOSE_COMPILE, handle, cache,
                                  count, infos, allocator, made);
    for (uint32_t i = 0; i < count; i++) {
        const VkPipelineLibraryCreateInfoKHR *libraries =
            chain_find(infos[i].pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
        uint32_t stages = count_own_stages(&infos[i], libraries && libraries->libraryCount);
        object_add(device, OBJECT_PIPELINE, made[i],
                   facts_of("pass", hash_stages(device, infos[i].pStages, stages, libraries)));
    }
    return result;
}

VkResult traced_CreateRayTracingPipelinesKHR(VkDevice handle, VkDeferredOperationKHR operation,
                                             VkPipelineCache cache, uint32_t count,
                                             const VkRayTracingPipelineCreateInfoKHR *infos,
                                             const VkAllocationCallbacks *allocator,
                                             VkPipeline *made)
{
    struct device *device = device_of(handle);
    VkResult result = CALL_LOGGED(device, CreateRayTracingPipelinesKHR, PURPOSE_COMPILE, handle,
                                  operation, cache, count, infos, allocator, made);
    for (uint32_t i = 0; result != VK_OPERATION_DEFERRED_KHR && i < count; i++)
        object_add(device, OBJECT_PIPELINE, made[i],
                   facts_of("rays", hash_stages(device, infos[i].pStages, infos[i].stageCount,
                                                infos[i].pLibraryInfo)));
    return result;
}

VkResult traced_CreateRenderPass(VkDevice handle, const VkRenderPassCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkRenderPass *made)
{
    struct device *device = device_of(handle);
    VkResult result = device->next.CreateRenderPass(handle, info, allocator, made);
    const VkRenderPassMultiviewCreateInfo *views =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    bool is_multiview = views && views->subpassCount && *views->pViewMasks;
    if (result == VK_SUCCESS)
        object_add(device, OBJECT_PASS, *made, (struct object_facts){.is_multiview = is_multiview});
    return result;
}

/* Either all subpasses have views or none has. */
VkResult traced_CreateRenderPass2(VkDevice handle, const VkRenderPassCreateInfo2 *info,
                                  const VkAllocationCallbacks *allocator, VkRenderPass *made)
{
    struct device *device = device_of(handle);
    VkResult result = device->next.CreateRenderPass2(handle, info, allocator, made);
    if (result == VK_SUCCESS)
        object_add(device, OBJECT_PASS, *made,
                   (struct object_facts){.is_multiview = info->pSubpasses->viewMask != 0});
    return result;
}

#define DEFINE_DESTROYER(function, handle_type, type)                                              \
    void traced_##function(VkDevice handle, handle_type object,                                    \
                           const VkAllocationCallbacks *allocator)                                 \
    {                                                                                              \
        struct device *device = device_of(handle);                                                 \
        object_remove(device, type, object);                                                       \
        device->next.function(handle, object, allocator);                                          \
    }

DEFINE_DESTROYER(DestroyShaderModule, VkShaderModule, OBJECT_MODULE)
DEFINE_DESTROYER(DestroyShaderEXT, VkShaderEXT, OBJECT_SHADER)
DEFINE_DESTROYER(DestroyPipeline, VkPipeline, OBJECT_PIPELINE)
DEFINE_DESTROYER(DestroyRenderPass, VkRenderPass, OBJECT_PASS)
