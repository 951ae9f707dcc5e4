/* What making an instance and making a device have in common. */
#pragma once

#include "probe/vulkan/layer.h"

/* The loader's structure of that type and function. Both kinds start alike. */
static inline void *loader_link(const void *chain, VkStructureType type, VkLayerFunction function)
{
    const VkLayerInstanceCreateInfo *link = chain_find(chain, type);
    while (link && link->function != function)
        link = chain_find(link->pNext, type);
    return (void *)link;
}

typedef ARRAY(const char *) extension_list;

static inline bool extensions_have(const extension_list *list, const char *name)
{
    ARRAY_FOREACH (extension, list)
        if (strcmp(*extension, name) == 0)
            return true;
    return false;
}

/* Starts a list with those of the program, and room for `more`. False when memory runs out. */
static inline bool extensions_copy(extension_list *list, const char *const *names, uint32_t count,
                                   size_t more)
{
    return array_reserve(list, count + more + 1) && (!count || array_extend(list, names, count));
}
