/*
 * An OpenCL driver, for OCL_ICD_VENDORS, that is PoCL with its CPU posing as another device. With
 * no POSE in the environment that is the simulator's integrated GPU, so kernels get its counters.
 * LOAD_MS makes it that much slower to load.
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "probe/opencl/api.h"

enum { KHR_BUS_INFO = 0x410F, NV_BUS = 0x4008, NV_SLOT = 0x4009, NV_DOMAIN = 0x400A };

static const struct pose {
    const char *name;
    cl_device_type type;
    cl_uint vendor;
    enum { TELLS_NOTHING, TELLS_KHR, TELLS_NV } tells;
    cl_uint place[4];
} poses[] = {
    {"simulated", CL_DEVICE_TYPE_GPU, 0x8086, TELLS_KHR, {0, 0, 2, 0}},
    {"intel-card", CL_DEVICE_TYPE_GPU, 0x8086, TELLS_KHR, {0x10000, 0xab, 0, 1}},
    {"nvidia", CL_DEVICE_TYPE_GPU, 0x10de, TELLS_NV, {1, 0x3b, 0x1e}},
    {"silent-intel", CL_DEVICE_TYPE_GPU, 0x8086, TELLS_NOTHING, {0}},
    {"silent-nvidia", CL_DEVICE_TYPE_GPU, 0x10de, TELLS_NOTHING, {0}},
    {"intel-fpga", CL_DEVICE_TYPE_ACCELERATOR, 0x8086, TELLS_NOTHING, {0}},
};

static const struct pose *pose = poses;
static void *(*pocl_function)(const char *name);
static const cl_icd_dispatch *pocl;

static cl_int get_device_info(cl_device_id device, cl_device_info key, size_t size, void *value,
                              size_t *size_ret)
{
    const struct answer {
        cl_device_info key;
        int is_given;
        const void *value;
        size_t size;
    } answers[] = {
        {CL_DEVICE_TYPE, 1, &pose->type, sizeof pose->type},
        {CL_DEVICE_VENDOR_ID, 1, &pose->vendor, sizeof pose->vendor},
        {KHR_BUS_INFO, pose->tells == TELLS_KHR, pose->place, sizeof pose->place},
        {NV_DOMAIN, pose->tells == TELLS_NV, &pose->place[0], sizeof(cl_uint)},
        {NV_BUS, pose->tells == TELLS_NV, &pose->place[1], sizeof(cl_uint)},
        {NV_SLOT, pose->tells == TELLS_NV, &pose->place[2], sizeof(cl_uint)},
    };
    for (const struct answer *answer = answers; answer < answers + LENGTH(answers); answer++) {
        if (answer->key != key)
            continue;
        if (!answer->is_given || (value && size < answer->size))
            return CL_INVALID_VALUE;
        if (value)
            memcpy(value, answer->value, answer->size);
        if (size_ret)
            *size_ret = answer->size;
        return CL_SUCCESS;
    }
    return pocl->clGetDeviceInfo(device, key, size, value, size_ret);
}

/* Every object of a driver begins with a pointer to the functions that the loader calls for it. */
__attribute__((constructor)) static void take_the_pose(void)
{
    static cl_icd_dispatch posing;
    const char *wanted = getenv("POSE"), *delay = getenv("LOAD_MS");
    if (delay)
        usleep((useconds_t)strtoul(delay, NULL, 10) * 1000);
    while (wanted && strcmp(pose->name, wanted) != 0)
        if (++pose == poses + LENGTH(poses))
            abort();
    pocl_function = dlsym(dlopen("libpocl.so.2", RTLD_NOW), "clGetExtensionFunctionAddress");
    cl_platform_id platform;
    ((clIcdGetPlatformIDsKHR_fn)pocl_function("clIcdGetPlatformIDsKHR"))(1, &platform, NULL);
    pocl = *(const cl_icd_dispatch **)platform;
    posing = *pocl;
    posing.clGetDeviceInfo = get_device_info;
    cl_device_id device;
    if (pocl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL) != CL_SUCCESS)
        abort();
    *(const cl_icd_dispatch **)device = &posing;
}

__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *func_name)
{
    return pocl_function(func_name);
}
