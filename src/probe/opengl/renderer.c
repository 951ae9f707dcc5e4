#include "probe/opengl/renderer.h"

#include <dlfcn.h>
#include <string.h>

#include "base/array.h"
#include "probe/common/lookup.h"
#include "probe/common/place.h"

enum string_name { GL_VENDOR = 0x1f00, GL_RENDERER };

static const char *ask(const void *swap, bool is_glx, enum string_name name)
{
    Dl_info place;
    void *library = dladdr(swap, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return "";
    void *(*context)(void) =
        lookup_plainly(library, is_glx ? "glXGetCurrentContext" : "eglGetCurrentContext");
    void *(*find)(const char *) =
        lookup_plainly(library, is_glx ? "glXGetProcAddressARB" : "eglGetProcAddress");
    const char *(*get_string)(unsigned int) =
        context && find && context() ? find("glGetString") : NULL;
    const char *text = get_string ? get_string(name) : NULL;
    dlclose(library);
    dlerror();
    return text ? text : "";
}

/* OpenGL tells no address, and Mesa, zink and ANGLE may name the maker in either string. */
static uint32_t find_vendor(const char *vendor, const char *renderer)
{
    static const struct {
        const char *word;
        uint32_t id;
    } makers[] = {{"Intel", 0x8086},
                  {"NVIDIA", 0x10de},
                  {"nouveau", 0x10de},
                  {"AMD", 0x1002},
                  {"Radeon", 0x1002}};
    for (size_t i = 0; i < LENGTH(makers); i++)
        if (strstr(vendor, makers[i].word) || strstr(renderer, makers[i].word))
            return makers[i].id;
    return 0;
}

static struct renderer describe(const char *vendor, const char *text)
{
    struct device_place place = {.is_cpu = strstr(text, "llvmpipe") || strstr(text, "softpipe") ||
                                           strstr(text, "SwiftShader"),
                                 .vendor = find_vendor(vendor, text)};
    return (struct renderer){{*text ? channel_name(text) : SPAN_NO_NAME, place_name(place)},
                             strstr(text, "zink") || strstr(text, "Vulkan")};
}

struct renderer renderer_of(const void *window, const void *swap, bool is_glx)
{
    static __thread struct {
        const void *window;
        struct renderer renderer;
    } latest __attribute__((tls_model("initial-exec")));
    if (latest.window != window) {
        latest.window = window;
        latest.renderer = describe(ask(swap, is_glx, GL_VENDOR), ask(swap, is_glx, GL_RENDERER));
    }
    return latest.renderer;
}
