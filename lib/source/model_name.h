/* The name under which a GPU is sold, from the system's pci.ids. */
#pragma once

#include "platform/gpu.h"

/* Names a GPU whose ids, driver and platform are set, such as "Intel Arc A770". */
void model_name_settle(struct gpu *gpu);
