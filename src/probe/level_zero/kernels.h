/* The name and the group size of each kernel, which a launch does not repeat. */
#pragma once

#include "probe/level_zero/call.h"

call_handler on_kernel_create, on_kernel_destroy, on_set_group_size;

/* With the books locked. */
void kernel_describe(ze_kernel_handle_t handle, struct command *command);

/* Likewise. Drivers may keep the size that a launch brought along, or not. */
void kernel_forget_group_size(ze_kernel_handle_t handle);
