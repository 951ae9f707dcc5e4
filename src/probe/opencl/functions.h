/*
 * Every OpenCL function that the tracer wraps or calls, one row each:
 *
 *     ROW(name, return type, role, (C type, parameter, meaning), ...)
 *
 * The wrappers, the exports and the layer's table are all made from it. call.h explains the roles
 * and meanings. The compiler checks the rows of OPENCL_CORE against the OpenCL headers.
 */
#pragma once

// clang-format off
#define P_QUEUE (cl_command_queue, queue, QUEUE)
#define P_WAITS (cl_uint, num_events, WAIT_COUNT), (const cl_event *, wait_list, WAIT_LIST)
#define P_EVENTS P_WAITS, (cl_event *, event, EVENT_OUT)
#define P_STATUS (cl_int *, errcode_ret, STATUS_OUT)
#define P_BLOCKING (cl_bool, blocking, BLOCKING)
#define P_BYTES (size_t, size, BYTES)
#define P_REGION (const size_t *, region, REGION)
#define P_SIZE(name) (size_t, name, NUMBER)
#define P_FLAGS(name) (cl_bitfield, name, HEX)
#define P_BUFFER(name) (cl_mem, name, HEX)
#define P_IMAGE(name) (cl_mem, name, IMAGE)
#define P_ORIGIN(name) (const size_t *, name, TRIPLE)
#define P_SOURCE(name) (const void *, name, HEX)
#define P_TARGET(name) (void *, name, HEX)
#define P_OBJECTS (cl_uint, num_objects, COUNT), (const cl_mem *, mem_objects, HEX_LIST)
#define P_DEVICES (cl_uint, num_devices, COUNT), (const cl_device_id *, devices, HEX_LIST)
#define P_NOTIFY (program_callback, notify, HEX), (void *, user_data, HEX)
#define P_CONTEXT (cl_context, context, HEX)
#define P_PROPERTIES(type) (const type *, properties, PROPERTIES)
#define P_WATCHER (context_callback, notify, HEX), (void *, user_data, HEX)
#define P_FORMAT (const cl_image_format *, format, HEX)
#define P_LAYOUT P_FORMAT, (const cl_image_desc *, description, HEX)
#define P_TEXTURE P_CONTEXT, P_FLAGS(flags), (cl_uint, target, HEX), (cl_int, level, SIGNED), \
    (cl_uint, texture, NUMBER), P_STATUS
#define P_ALLOCATION P_SIZE(size), (cl_uint, alignment, NUMBER)
#define P_NEW_QUEUE P_CONTEXT, (cl_device_id, device, HEX)
#define P_QUERY(type) (type, object, HEX), (cl_uint, key, HEX), P_SIZE(size), P_TARGET(value), \
    (size_t *, size_ret, HEX)
#define P_SETTING (cl_kernel, kernel, HEX), (cl_uint, index, NUMBER)
#define P_PITCHES(one, other) P_SIZE(one##_row_pitch), P_SIZE(one##_slice_pitch), \
    P_SIZE(other##_row_pitch), P_SIZE(other##_slice_pitch)

/* Reached through the loader. */
#define OPENCL_CORE(ROW) \
    ROW(clEnqueueNDRangeKernel, cl_int, KERNEL, P_QUEUE, (cl_kernel, kernel, KERNEL), \
        (cl_uint, work_dim, COUNT), (const size_t *, global_work_offset, WORK_SIZE), \
        (const size_t *, global_work_size, WORK_SIZE), \
        (const size_t *, local_work_size, WORK_SIZE), P_EVENTS) \
    ROW(clEnqueueTask, cl_int, KERNEL, P_QUEUE, (cl_kernel, kernel, KERNEL), P_EVENTS) \
    ROW(clEnqueueNativeKernel, cl_int, COMMAND, P_QUEUE, (native_kernel, function, HEX), \
        P_TARGET(args), P_SIZE(args_size), P_OBJECTS, (const void **, args_mem_loc, HEX), \
        P_EVENTS) \
    \
    ROW(clEnqueueReadBuffer, cl_int, TRANSFER, P_QUEUE, P_BUFFER(buffer), P_BLOCKING, \
        P_SIZE(offset), P_BYTES, P_TARGET(ptr), P_EVENTS) \
    ROW(clEnqueueWriteBuffer, cl_int, TRANSFER, P_QUEUE, P_BUFFER(buffer), P_BLOCKING, \
        P_SIZE(offset), P_BYTES, P_SOURCE(ptr), P_EVENTS) \
    ROW(clEnqueueCopyBuffer, cl_int, TRANSFER, P_QUEUE, P_BUFFER(src_buffer), \
        P_BUFFER(dst_buffer), P_SIZE(src_offset), P_SIZE(dst_offset), P_BYTES, P_EVENTS) \
    ROW(clEnqueueFillBuffer, cl_int, TRANSFER, P_QUEUE, P_BUFFER(buffer), P_SOURCE(pattern), \
        P_SIZE(pattern_size), P_SIZE(offset), P_BYTES, P_EVENTS) \
    ROW(clEnqueueReadBufferRect, cl_int, TRANSFER, P_QUEUE, P_BUFFER(buffer), P_BLOCKING, \
        P_ORIGIN(buffer_origin), P_ORIGIN(host_origin), P_REGION, P_PITCHES(buffer, host), \
        P_TARGET(ptr), P_EVENTS) \
    ROW(clEnqueueWriteBufferRect, cl_int, TRANSFER, P_QUEUE, P_BUFFER(buffer), P_BLOCKING, \
        P_ORIGIN(buffer_origin), P_ORIGIN(host_origin), P_REGION, P_PITCHES(buffer, host), \
        P_SOURCE(ptr), P_EVENTS) \
    ROW(clEnqueueCopyBufferRect, cl_int, TRANSFER, P_QUEUE, P_BUFFER(src_buffer), \
        P_BUFFER(dst_buffer), P_ORIGIN(src_origin), P_ORIGIN(dst_origin), P_REGION, \
        P_PITCHES(src, dst), P_EVENTS) \
    \
    ROW(clEnqueueReadImage, cl_int, TRANSFER, P_QUEUE, P_IMAGE(image), P_BLOCKING, \
        P_ORIGIN(origin), P_REGION, P_SIZE(row_pitch), P_SIZE(slice_pitch), P_TARGET(ptr), \
        P_EVENTS) \
    ROW(clEnqueueWriteImage, cl_int, TRANSFER, P_QUEUE, P_IMAGE(image), P_BLOCKING, \
        P_ORIGIN(origin), P_REGION, P_SIZE(row_pitch), P_SIZE(slice_pitch), P_SOURCE(ptr), \
        P_EVENTS) \
    ROW(clEnqueueFillImage, cl_int, TRANSFER, P_QUEUE, P_IMAGE(image), P_SOURCE(fill_color), \
        P_ORIGIN(origin), P_REGION, P_EVENTS) \
    ROW(clEnqueueCopyImage, cl_int, TRANSFER, P_QUEUE, P_IMAGE(src_image), P_IMAGE(dst_image), \
        P_ORIGIN(src_origin), P_ORIGIN(dst_origin), P_REGION, P_EVENTS) \
    ROW(clEnqueueCopyImageToBuffer, cl_int, TRANSFER, P_QUEUE, P_IMAGE(src_image), \
        P_BUFFER(dst_buffer), P_ORIGIN(src_origin), P_REGION, P_SIZE(dst_offset), P_EVENTS) \
    ROW(clEnqueueCopyBufferToImage, cl_int, TRANSFER, P_QUEUE, P_BUFFER(src_buffer), \
        P_IMAGE(dst_image), P_SIZE(src_offset), P_ORIGIN(dst_origin), P_REGION, P_EVENTS) \
    \
    ROW(clEnqueueMapBuffer, void *, COMMAND, P_QUEUE, P_BUFFER(buffer), P_BLOCKING, \
        P_FLAGS(map_flags), P_SIZE(offset), P_SIZE(size), P_EVENTS, P_STATUS) \
    ROW(clEnqueueMapImage, void *, COMMAND, P_QUEUE, P_IMAGE(image), P_BLOCKING, \
        P_FLAGS(map_flags), P_ORIGIN(origin), P_REGION, (size_t *, row_pitch, SIZE_OUT), \
        (size_t *, slice_pitch, SIZE_OUT), P_EVENTS, P_STATUS) \
    ROW(clEnqueueUnmapMemObject, cl_int, COMMAND, P_QUEUE, P_BUFFER(memobj), P_TARGET(ptr), \
        P_EVENTS) \
    ROW(clEnqueueMigrateMemObjects, cl_int, COMMAND, P_QUEUE, P_OBJECTS, P_FLAGS(flags), \
        P_EVENTS) \
    ROW(clEnqueueAcquireGLObjects, cl_int, COMMAND, P_QUEUE, P_OBJECTS, P_EVENTS) \
    ROW(clEnqueueReleaseGLObjects, cl_int, COMMAND, P_QUEUE, P_OBJECTS, P_EVENTS) \
    ROW(clEnqueueAcquireEGLObjectsKHR, cl_int, COMMAND, P_QUEUE, P_OBJECTS, P_EVENTS) \
    ROW(clEnqueueReleaseEGLObjectsKHR, cl_int, COMMAND, P_QUEUE, P_OBJECTS, P_EVENTS) \
    \
    ROW(clEnqueueSVMMemcpy, cl_int, TRANSFER, P_QUEUE, P_BLOCKING, P_TARGET(dst_ptr), \
        P_SOURCE(src_ptr), P_BYTES, P_EVENTS) \
    ROW(clEnqueueSVMMemFill, cl_int, TRANSFER, P_QUEUE, P_TARGET(ptr), P_SOURCE(pattern), \
        P_SIZE(pattern_size), P_BYTES, P_EVENTS) \
    ROW(clEnqueueSVMMap, cl_int, COMMAND, P_QUEUE, P_BLOCKING, P_FLAGS(map_flags), \
        P_TARGET(ptr), P_SIZE(size), P_EVENTS) \
    ROW(clEnqueueSVMUnmap, cl_int, COMMAND, P_QUEUE, P_TARGET(ptr), P_EVENTS) \
    ROW(clEnqueueSVMFree, cl_int, COMMAND, P_QUEUE, (cl_uint, num_pointers, COUNT), \
        (void **, pointers, HEX), (svm_callback, free_function, HEX), P_TARGET(user_data), \
        P_EVENTS) \
    ROW(clEnqueueSVMMigrateMem, cl_int, COMMAND, P_QUEUE, (cl_uint, num_pointers, COUNT), \
        (const void **, pointers, HEX_LIST), (const size_t *, sizes, SIZE_LIST), P_FLAGS(flags), \
        P_EVENTS) \
    \
    ROW(clEnqueueMarkerWithWaitList, cl_int, COMMAND, P_QUEUE, P_EVENTS) \
    ROW(clEnqueueBarrierWithWaitList, cl_int, COMMAND, P_QUEUE, P_EVENTS) \
    ROW(clEnqueueMarker, cl_int, COMMAND, P_QUEUE, (cl_event *, event, REQUIRED_EVENT_OUT)) \
    ROW(clEnqueueBarrier, cl_int, HOST, P_QUEUE) \
    ROW(clEnqueueWaitForEvents, cl_int, HOST, P_QUEUE, P_WAITS) \
    \
    ROW(clFlush, cl_int, HOST, P_QUEUE) \
    ROW(clFinish, cl_int, WAIT, P_QUEUE) \
    ROW(clWaitForEvents, cl_int, WAIT, P_WAITS) \
    ROW(clCreateUserEvent, cl_event, NEW_EVENT, P_CONTEXT, P_STATUS) \
    ROW(clSetUserEventStatus, cl_int, HOST, (cl_event, event, EVENT), (cl_int, status, SIGNED)) \
    ROW(clCreateCommandQueue, cl_command_queue, NEW_QUEUE, P_NEW_QUEUE, P_FLAGS(properties), \
        P_STATUS) \
    ROW(clCreateCommandQueueWithProperties, cl_command_queue, NEW_QUEUE, P_NEW_QUEUE, \
        P_PROPERTIES(cl_queue_properties), P_STATUS) \
    ROW(clReleaseCommandQueue, cl_int, HOST, P_QUEUE) \
    \
    ROW(clGetPlatformIDs, cl_int, HOST, (cl_uint, room, COUNT), \
        (cl_platform_id *, platforms, HEX), (cl_uint *, count, HEX)) \
    ROW(clGetDeviceIDs, cl_int, HOST, (cl_platform_id, platform, HEX), P_FLAGS(type), \
        (cl_uint, room, COUNT), (cl_device_id *, devices, HEX), (cl_uint *, count, HEX)) \
    ROW(clCreateContext, cl_context, HOST, P_PROPERTIES(cl_context_properties), P_DEVICES, \
        P_WATCHER, P_STATUS) \
    ROW(clCreateContextFromType, cl_context, HOST, P_PROPERTIES(cl_context_properties), \
        P_FLAGS(type), P_WATCHER, P_STATUS) \
    ROW(clReleaseContext, cl_int, HOST, P_CONTEXT) \
    \
    ROW(clCreateBuffer, cl_mem, HOST, P_CONTEXT, P_FLAGS(flags), P_SIZE(size), \
        P_TARGET(host_ptr), P_STATUS) \
    ROW(clCreateBufferWithProperties, cl_mem, HOST, P_CONTEXT, P_PROPERTIES(cl_ulong), \
        P_FLAGS(flags), P_SIZE(size), P_TARGET(host_ptr), P_STATUS) \
    ROW(clCreateSubBuffer, cl_mem, HOST, P_BUFFER(buffer), P_FLAGS(flags), (cl_uint, type, HEX), \
        P_SOURCE(info), P_STATUS) \
    ROW(clCreateImage, cl_mem, HOST, P_CONTEXT, P_FLAGS(flags), P_LAYOUT, P_TARGET(host_ptr), \
        P_STATUS) \
    ROW(clCreateImageWithProperties, cl_mem, HOST, P_CONTEXT, P_PROPERTIES(cl_ulong), \
        P_FLAGS(flags), P_LAYOUT, P_TARGET(host_ptr), P_STATUS) \
    ROW(clCreateImage2D, cl_mem, HOST, P_CONTEXT, P_FLAGS(flags), P_FORMAT, P_SIZE(width), \
        P_SIZE(height), P_SIZE(row_pitch), P_TARGET(host_ptr), P_STATUS) \
    ROW(clCreateImage3D, cl_mem, HOST, P_CONTEXT, P_FLAGS(flags), P_FORMAT, P_SIZE(width), \
        P_SIZE(height), P_SIZE(depth), P_SIZE(row_pitch), P_SIZE(slice_pitch), \
        P_TARGET(host_ptr), P_STATUS) \
    ROW(clCreatePipe, cl_mem, HOST, P_CONTEXT, P_FLAGS(flags), (cl_uint, packet_size, NUMBER), \
        (cl_uint, max_packets, NUMBER), P_PROPERTIES(cl_pipe_properties), P_STATUS) \
    ROW(clCreateFromGLBuffer, cl_mem, HOST, P_CONTEXT, P_FLAGS(flags), \
        (cl_uint, buffer, NUMBER), P_STATUS) \
    ROW(clCreateFromGLRenderbuffer, cl_mem, HOST, P_CONTEXT, P_FLAGS(flags), \
        (cl_uint, renderbuffer, NUMBER), P_STATUS) \
    ROW(clCreateFromGLTexture, cl_mem, HOST, P_TEXTURE) \
    ROW(clCreateFromGLTexture2D, cl_mem, HOST, P_TEXTURE) \
    ROW(clCreateFromGLTexture3D, cl_mem, HOST, P_TEXTURE) \
    ROW(clCreateFromEGLImageKHR, cl_mem, HOST, P_CONTEXT, P_TARGET(display), P_TARGET(image), \
        P_FLAGS(flags), P_PROPERTIES(intptr_t), P_STATUS) \
    ROW(clReleaseMemObject, cl_int, HOST, P_BUFFER(memobj)) \
    ROW(clSVMAlloc, void *, HOST, P_CONTEXT, P_FLAGS(flags), P_ALLOCATION) \
    ROW(clSVMFree, void, HOST, P_CONTEXT, P_TARGET(ptr)) \
    \
    ROW(clCreateProgramWithSource, cl_program, HOST, P_CONTEXT, (cl_uint, count, COUNT), \
        (const char **, strings, HEX), (const size_t *, lengths, SIZE_LIST), P_STATUS) \
    ROW(clCreateProgramWithBinary, cl_program, HOST, P_CONTEXT, P_DEVICES, \
        (const size_t *, lengths, SIZE_LIST), (const unsigned char **, binaries, HEX), \
        (cl_int *, binary_status, HEX), P_STATUS) \
    ROW(clCreateProgramWithIL, cl_program, HOST, P_CONTEXT, P_SOURCE(il), P_SIZE(length), \
        P_STATUS) \
    ROW(clCreateProgramWithBuiltInKernels, cl_program, HOST, P_CONTEXT, P_DEVICES, \
        (const char *, kernel_names, TEXT), P_STATUS) \
    ROW(clBuildProgram, cl_int, HOST, (cl_program, program, HEX), P_DEVICES, \
        (const char *, options, TEXT), P_NOTIFY) \
    ROW(clCompileProgram, cl_int, HOST, (cl_program, program, HEX), P_DEVICES, \
        (const char *, options, TEXT), (cl_uint, num_headers, COUNT), \
        (const cl_program *, headers, HEX_LIST), (const char **, header_names, HEX), P_NOTIFY) \
    ROW(clLinkProgram, cl_program, HOST, P_CONTEXT, P_DEVICES, \
        (const char *, options, TEXT), (cl_uint, num_programs, COUNT), \
        (const cl_program *, programs, HEX_LIST), P_NOTIFY, P_STATUS) \
    /* A driver may put off compiling until it is asked for the binary, as PoCL does. */ \
    ROW(clGetProgramInfo, cl_int, HOST, P_QUERY(cl_program)) \
    ROW(clReleaseProgram, cl_int, HOST, (cl_program, program, HEX)) \
    ROW(clCreateKernel, cl_kernel, HOST, (cl_program, program, HEX), (const char *, name, TEXT), \
        P_STATUS) \
    ROW(clCreateKernelsInProgram, cl_int, HOST, (cl_program, program, HEX), \
        (cl_uint, room, COUNT), (cl_kernel *, kernels, HEX), (cl_uint *, count, HEX)) \
    ROW(clCloneKernel, cl_kernel, HOST, (cl_kernel, kernel, HEX), P_STATUS) \
    \
    ROW(clRetainEvent, cl_int, UNLOGGED, (cl_event, event, HEX)) \
    ROW(clReleaseEvent, cl_int, UNLOGGED, (cl_event, event, HEX)) \
    ROW(clSetEventCallback, cl_int, UNLOGGED, (cl_event, event, HEX), (cl_int, state, SIGNED), \
        (event_callback, notify, HEX), P_TARGET(user_data)) \
    ROW(clGetEventInfo, cl_int, UNLOGGED, P_QUERY(cl_event)) \
    ROW(clGetEventProfilingInfo, cl_int, UNLOGGED, P_QUERY(cl_event)) \
    ROW(clGetCommandQueueInfo, cl_int, UNLOGGED, P_QUERY(cl_command_queue)) \
    ROW(clGetContextInfo, cl_int, UNLOGGED, P_QUERY(cl_context)) \
    ROW(clGetDeviceInfo, cl_int, UNLOGGED, P_QUERY(cl_device_id)) \
    ROW(clGetKernelInfo, cl_int, UNLOGGED, P_QUERY(cl_kernel)) \
    ROW(clGetImageInfo, cl_int, UNLOGGED, P_QUERY(cl_mem)) \
    ROW(clGetProgramBuildInfo, cl_int, UNLOGGED, (cl_program, program, HEX), \
        P_QUERY(cl_device_id)) \
    ROW(clRetainProgram, cl_int, UNLOGGED, (cl_program, program, HEX)) \
    ROW(clRetainKernel, cl_int, UNLOGGED, (cl_kernel, kernel, HEX)) \
    ROW(clReleaseKernel, cl_int, UNLOGGED, (cl_kernel, kernel, HEX)) \
    ROW(clSetKernelArg, cl_int, UNLOGGED, P_SETTING, P_SIZE(size), P_SOURCE(value)) \
    ROW(clSetKernelArgSVMPointer, cl_int, UNLOGGED, P_SETTING, P_SOURCE(value)) \
    ROW(clSetKernelExecInfo, cl_int, UNLOGGED, P_SETTING, P_SIZE(size), P_SOURCE(value)) \
    ROW(clGetExtensionFunctionAddress, void *, UNLOGGED, (const char *, name, TEXT)) \
    ROW(clGetExtensionFunctionAddressForPlatform, void *, UNLOGGED, \
        (cl_platform_id, platform, HEX), (const char *, name, TEXT))

#define P_SEMAPHORES (cl_uint, num_semaphores, COUNT), P_LIST(semaphores, HEX_LIST), \
    P_LIST(payloads, SIZE_LIST)
#define P_LIST(name, meaning) (const void *, name, meaning)

/* Reached through an address that the program asks the driver for. */
#define OPENCL_EXTENSIONS(ROW) \
    ROW(clCreateCommandQueueWithPropertiesKHR, cl_command_queue, NEW_QUEUE, P_NEW_QUEUE, \
        P_PROPERTIES(cl_queue_properties), P_STATUS) \
    ROW(clCreateProgramWithILKHR, cl_program, HOST, P_CONTEXT, P_SOURCE(il), P_SIZE(length), \
        P_STATUS) \
    ROW(clFinalizeCommandBufferKHR, cl_int, HOST, P_TARGET(command_buffer)) \
    ROW(clEnqueueCommandBufferKHR, cl_int, COMMAND, (cl_uint, num_queues, COUNT), \
        P_LIST(queues, HEX_LIST), P_TARGET(command_buffer), P_EVENTS) \
    ROW(clEnqueueWaitSemaphoresKHR, cl_int, COMMAND, P_QUEUE, P_SEMAPHORES, P_EVENTS) \
    ROW(clEnqueueSignalSemaphoresKHR, cl_int, COMMAND, P_QUEUE, P_SEMAPHORES, P_EVENTS) \
    ROW(clEnqueueAcquireExternalMemObjectsKHR, cl_int, COMMAND, P_QUEUE, P_OBJECTS, P_EVENTS) \
    ROW(clEnqueueReleaseExternalMemObjectsKHR, cl_int, COMMAND, P_QUEUE, P_OBJECTS, P_EVENTS) \
    ROW(clEnqueueMigrateMemObjectEXT, cl_int, COMMAND, P_QUEUE, P_OBJECTS, P_FLAGS(flags), \
        P_EVENTS) \
    ROW(clEnqueueAcquireVA_APIMediaSurfacesINTEL, cl_int, COMMAND, P_QUEUE, P_OBJECTS, P_EVENTS) \
    ROW(clEnqueueReleaseVA_APIMediaSurfacesINTEL, cl_int, COMMAND, P_QUEUE, P_OBJECTS, P_EVENTS) \
    ROW(clCreateFromVA_APIMediaSurfaceINTEL, cl_mem, HOST, P_CONTEXT, P_FLAGS(flags), \
        P_TARGET(surface), (cl_uint, plane, NUMBER), P_STATUS) \
    ROW(clCreateBufferWithPropertiesINTEL, cl_mem, HOST, P_CONTEXT, P_PROPERTIES(cl_ulong), \
        P_FLAGS(flags), P_SIZE(size), P_TARGET(host_ptr), P_STATUS) \
    ROW(clHostMemAllocINTEL, void *, HOST, P_CONTEXT, P_PROPERTIES(cl_ulong), P_ALLOCATION, \
        P_STATUS) \
    ROW(clDeviceMemAllocINTEL, void *, HOST, P_CONTEXT, (cl_device_id, device, HEX), \
        P_PROPERTIES(cl_ulong), P_ALLOCATION, P_STATUS) \
    ROW(clSharedMemAllocINTEL, void *, HOST, P_CONTEXT, (cl_device_id, device, HEX), \
        P_PROPERTIES(cl_ulong), P_ALLOCATION, P_STATUS) \
    ROW(clMemFreeINTEL, cl_int, HOST, P_CONTEXT, P_TARGET(ptr)) \
    ROW(clMemBlockingFreeINTEL, cl_int, HOST, P_CONTEXT, P_TARGET(ptr)) \
    ROW(clSetKernelArgMemPointerINTEL, cl_int, UNLOGGED, P_SETTING, P_SOURCE(value)) \
    ROW(clEnqueueMemcpyINTEL, cl_int, TRANSFER, P_QUEUE, P_BLOCKING, P_TARGET(dst_ptr), \
        P_SOURCE(src_ptr), P_BYTES, P_EVENTS) \
    ROW(clEnqueueMemFillINTEL, cl_int, TRANSFER, P_QUEUE, P_TARGET(ptr), P_SOURCE(pattern), \
        P_SIZE(pattern_size), P_BYTES, P_EVENTS) \
    ROW(clEnqueueMemsetINTEL, cl_int, TRANSFER, P_QUEUE, P_TARGET(ptr), (cl_int, value, SIGNED), \
        P_BYTES, P_EVENTS) \
    ROW(clEnqueueMigrateMemINTEL, cl_int, COMMAND, P_QUEUE, P_SOURCE(ptr), P_SIZE(size), \
        P_FLAGS(flags), P_EVENTS) \
    ROW(clEnqueueMemAdviseINTEL, cl_int, COMMAND, P_QUEUE, P_SOURCE(ptr), P_SIZE(size), \
        (cl_uint, advice, HEX), P_EVENTS)

/* EACH(F, (a, b, c), (d, e, f)) is F(a, b, c), F(d, e, f). */
#define EACH(F, ...) EACH_PICK(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, ) \
    (F, __VA_ARGS__)
#define EACH_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, count, ...) EACH_##count
#define EACH_1(F, first) F first
#define EACH_2(F, first, ...) F first, EACH_1(F, __VA_ARGS__)
#define EACH_3(F, first, ...) F first, EACH_2(F, __VA_ARGS__)
#define EACH_4(F, first, ...) F first, EACH_3(F, __VA_ARGS__)
#define EACH_5(F, first, ...) F first, EACH_4(F, __VA_ARGS__)
#define EACH_6(F, first, ...) F first, EACH_5(F, __VA_ARGS__)
#define EACH_7(F, first, ...) F first, EACH_6(F, __VA_ARGS__)
#define EACH_8(F, first, ...) F first, EACH_7(F, __VA_ARGS__)
#define EACH_9(F, first, ...) F first, EACH_8(F, __VA_ARGS__)
#define EACH_10(F, first, ...) F first, EACH_9(F, __VA_ARGS__)
#define EACH_11(F, first, ...) F first, EACH_10(F, __VA_ARGS__)
#define EACH_12(F, first, ...) F first, EACH_11(F, __VA_ARGS__)
#define EACH_13(F, first, ...) F first, EACH_12(F, __VA_ARGS__)
#define EACH_14(F, first, ...) F first, EACH_13(F, __VA_ARGS__)
// clang-format on

#define AS_DECLARATION(type, name, meaning) type name
#define AS_ARGUMENT(type, name, meaning) name
