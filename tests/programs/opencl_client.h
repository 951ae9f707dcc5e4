/* An OpenCL program for the tracer's tests. It prints what it sees, so two runs can be compared. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 64 };

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;

#define CHECK(status) check(status, #status)
#define SHOW(number) printf("%s: %ld\n", #number, (long)(number))

void check(cl_int status, const char *what);
cl_command_queue new_queue(cl_command_queue_properties flags);
cl_mem new_buffer(void); /* of ITEMS zeros */
cl_kernel new_kernel(const char *name, cl_mem buffer);
cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_event wait, cl_event *event);
void show_first_item(cl_command_queue queue, cl_mem buffer);

void observe(long count);
void transfer(long count);
void make_objects(long count);
