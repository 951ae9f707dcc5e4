/* What draws a window, as far as OpenGL tells. */
#pragma once

#include "probe/common/frames.h"

struct renderer {
    struct drawing_device device;
    bool is_vulkan;
};

/* That of this thread's context, from the library that has `swap`. Sets no GL error. */
struct renderer renderer_of(const void *window, const void *swap, bool is_glx);
