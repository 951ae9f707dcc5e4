/* Keeps each twin for as long as its program lives: many make a kernel anew for every launch. */
#pragma once

#include "probe/timestamps/twin.h"

/* Builds it on first use. The caller has a reference to the twin's program, if there is one. */
void programs_get_twin(struct twin *twin, cl_program program, const struct subject *subject);

/* These stand in for the driver's functions. */
cl_int program_build(cl_program program, cl_uint device_count, const cl_device_id *devices,
                     const char *options, program_callback notify, void *user_data);
cl_int program_retain(cl_program program);
cl_int program_release(cl_program program);
