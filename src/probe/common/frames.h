/* Turns the presents of a window into frames, for every API that draws. */
#pragma once

#include "probe/channel/channel.h"
#include "wire/graphics.h"

/* Where a window's frames are drawn. Either may be unknown. */
struct drawing_device {
    span_name name, address;
};

/* A present to that window has just returned. */
void frames_present(const void *window, int64_t end_ns, struct drawing_device device);

/* Its handle may now come back as another's. */
void frames_forget(const void *window);

/*
 * Defined by the OpenGL tracer, and set by the Vulkan layer, which finds it only if that is loaded.
 * Where OpenGL is drawn through Vulkan, both would count each frame.
 */
extern _Atomic bool gpuprof_vulkan_presents __attribute__((weak, visibility("default")));
