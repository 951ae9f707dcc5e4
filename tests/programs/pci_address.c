/* Preloaded, it puts every OpenCL device at 0000:00:02.0, where the simulator's GPU is. */
#define CL_TARGET_OPENCL_VERSION 300
#include <dlfcn.h>

#pragma GCC visibility push(default)
#include <CL/cl.h>
#include <CL/cl_ext.h>
#pragma GCC visibility pop

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    __typeof__(&clGetDeviceInfo) next = (__typeof__(next))dlsym(RTLD_NEXT, "clGetDeviceInfo");
    if (param_name != CL_DEVICE_PCI_BUS_INFO_KHR)
        return next(device, param_name, param_value_size, param_value, param_value_size_ret);
    *(cl_device_pci_bus_info_khr *)param_value = (cl_device_pci_bus_info_khr){.pci_device = 2};
    return CL_SUCCESS;
}
