#include "probe/vulkan/objects.h"

#include <inttypes.h>
#include <stdio.h>

/* A game has far more pipelines than a process has names, so each is named when it is first used.
 */
struct object {
    struct handle_entry entry;
    struct object_facts facts;
    char *debug_name;
    struct object_names names;
};

static bool free_object(void *entry, const void *unused)
{
    (void)unused;
    struct object *object = entry;
    if (object)
        free(object->debug_name);
    free(object);
    return true;
}

void object_add(struct device *device, enum object_type type, const void *handle,
                struct object_facts facts)
{
    books_lock();
    free_object(handles_take(&device->objects[type], handle), NULL);
    struct object *object =
        handle ? handles_find_or_add(&device->objects[type], handle, sizeof *object) : NULL;
    if (object)
        object->facts = facts;
    books_unlock();
}

void object_remove(struct device *device, enum object_type type, const void *handle)
{
    books_lock();
    free_object(handles_take(&device->objects[type], handle), NULL);
    books_unlock();
}

struct object_facts object_facts(struct device *device, enum object_type type, const void *handle)
{
    books_lock();
    const struct object *object = handles_find(&device->objects[type], handle);
    struct object_facts facts = object ? object->facts : (struct object_facts){0};
    books_unlock();
    return facts;
}

static void rename_object(struct object *object, const char *name)
{
    if (!object)
        return;
    free(object->debug_name);
    object->debug_name = name && *name ? strdup(name) : NULL;
    object->names.given = SPAN_NO_NAME;
}

void object_inherit_name(struct device *device, VkPipeline pipeline, VkShaderModule module)
{
    books_lock();
    const struct object *source = handles_find(&device->objects[OBJECT_MODULE], module);
    if (source)
        rename_object(handles_find(&device->objects[OBJECT_PIPELINE], pipeline),
                      source->debug_name);
    books_unlock();
}

static struct object_names name_object(struct object *object)
{
    if (object->debug_name && !object->names.given)
        object->names.given = channel_name(object->debug_name);
    if (*object->facts.stem && !object->names.made) {
        char text[ENTRY_POINT_SIZE + sizeof "_01234567"];
        snprintf(text, sizeof text, "%s_%08" PRIx32, object->facts.stem,
                 (uint32_t)object->facts.hash);
        object->names.made = channel_name(text);
    }
    return object->names;
}

struct object_names object_names(struct device *device, enum object_type type, const void *handle)
{
    books_lock();
    struct object *object = handles_find(&device->objects[type], handle);
    struct object_names names = object ? name_object(object) : (struct object_names){0};
    books_unlock();
    return names;
}

void objects_destroy(struct device *device)
{
    books_lock();
    for (enum object_type type = 0; type < OBJECT_TYPE_COUNT; type++)
        handles_discard(&device->objects[type], free_object, NULL);
    books_unlock();
}

VkResult traced_SetDebugUtilsObjectNameEXT(VkDevice handle,
                                           const VkDebugUtilsObjectNameInfoEXT *info)
{
    static const VkObjectType types[] = {
        [OBJECT_MODULE] = VK_OBJECT_TYPE_SHADER_MODULE,
        [OBJECT_SHADER] = VK_OBJECT_TYPE_SHADER_EXT,
        [OBJECT_PIPELINE] = VK_OBJECT_TYPE_PIPELINE,
        [OBJECT_PASS] = VK_OBJECT_TYPE_RENDER_PASS,
    };
    struct device *device = device_of(handle);
    const void *named;
    memcpy(&named, &info->objectHandle, sizeof named);
    books_lock();
    for (size_t type = 0; type < LENGTH(types); type++)
        if (types[type] == info->objectType)
            rename_object(handles_find(&device->objects[type], named), info->pObjectName);
    books_unlock();
    return device->next.SetDebugUtilsObjectNameEXT
               ? device->next.SetDebugUtilsObjectNameEXT(handle, info)
               : VK_SUCCESS;
}
