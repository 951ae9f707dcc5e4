/* What the recorder and the tracers of Vulkan and OpenGL agree on. */
#pragma once

/* Either tracer meets what the user asked for, who may not know which API the program uses. */
#define FRAMES_PRODUCER "graphics"
