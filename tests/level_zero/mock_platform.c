/* The driver and its device, contexts, memory, modules and kernels. */
#include "mock.h"

enum { API_VERSION = ZE_MAKE_VERSION(1, 13), SPIRV_MAGIC = 0x07230203 };

static struct object the_driver, the_device;

/* For what changes nothing that the mock keeps. */
static ze_result_t accept(void)
{
    return ZE_RESULT_SUCCESS;
}

/* Says whether the one item that there is is to be filled in. */
static bool count_one(uint32_t *count, const void *items)
{
    bool is_wanted = *count && items;
    *count = 1;
    return is_wanted;
}

static ze_result_t get_drivers(uint32_t *count, ze_driver_handle_t *drivers)
{
    if (count_one(count, drivers))
        *drivers = (void *)&the_driver;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_version(UNUSED ze_driver_handle_t driver, ze_api_version_t *version)
{
    *version = (ze_api_version_t)API_VERSION;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_driver_facts(UNUSED ze_driver_handle_t driver, ze_driver_properties_t *facts)
{
    facts->driverVersion = 1 << 24 | 6 << 16 | 35000;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_extensions(UNUSED ze_driver_handle_t driver, uint32_t *count,
                                  ze_driver_extension_properties_t *extensions)
{
    static const ze_driver_extension_properties_t all[] = {
        {"ZE_experimental_global_offset", ZE_MAKE_VERSION(1, 0)},
        {"ZE_experimental_event_pool_counter_based", ZE_MAKE_VERSION(1, 0)},
        {"ZE_experimental_immediate_command_list_append", ZE_MAKE_VERSION(1, 0)},
    };
    if (extensions)
        memcpy(extensions, all, MIN(*count, LENGTH(all)) * sizeof *all);
    *count = LENGTH(all);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t find_extension(UNUSED ze_driver_handle_t driver, const char *name, void **found)
{
    *found = mock_list_extension(name) ? mock_list_extension(name) : mock_event_extension(name);
    return *found ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

static ze_result_t get_devices(UNUSED ze_driver_handle_t driver, uint32_t *count,
                               ze_device_handle_t *devices)
{
    if (count_one(count, devices))
        *devices = (void *)&the_device;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_parts(UNUSED ze_device_handle_t device, uint32_t *count,
                             UNUSED ze_device_handle_t *parts)
{
    *count = 0;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_root(UNUSED ze_device_handle_t device, ze_device_handle_t *root)
{
    *root = NULL;
    return ZE_RESULT_SUCCESS;
}

static uint32_t clock_bits(void)
{
    return MAX(mock_stamp_bits(), 36);
}

static ze_result_t get_device_facts(UNUSED ze_device_handle_t device, ze_device_properties_t *facts)
{
    bool is_in_hertz = facts->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    *facts = (ze_device_properties_t){
        facts->stype,
        facts->pNext,
        ZE_DEVICE_TYPE_GPU,
        .vendorId = 0x8086,
        .deviceId = 0x9a49,
        .maxMemAllocSize = 1 << 30,
        .timerResolution = is_in_hertz ? TICKS_PER_S : NS_PER_S / TICKS_PER_S,
        .timestampValidBits = clock_bits(),
        .kernelTimestampValidBits = mock_stamp_bits(),
        .name = "Mock GPU",
    };
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_limits(UNUSED ze_device_handle_t device,
                              ze_device_compute_properties_t *limits)
{
    limits->maxTotalGroupSize = limits->maxGroupSizeX = 512;
    limits->maxGroupSizeY = limits->maxGroupSizeZ = 512;
    limits->maxGroupCountX = limits->maxGroupCountY = limits->maxGroupCountZ = UINT32_MAX;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_engines(UNUSED ze_device_handle_t device, uint32_t *count,
                               ze_command_queue_group_properties_t *engines)
{
    if (count_one(count, engines)) {
        engines->flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE |
                         ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
        engines->maxMemoryFillPatternSize = 128;
        engines->numQueues = 1;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_clocks(UNUSED ze_device_handle_t device, uint64_t *host_ns, uint64_t *ticks)
{
    ENTER;
    clockid_t clock = mock_has_quirk("own-host-clock") ? CLOCK_REALTIME : CLOCK_MONOTONIC_RAW;
    *host_ns = (uint64_t)clock_read_ns(clock);
    *ticks = mock_ticks(clock_now_ns(), clock_bits());
    return ZE_RESULT_SUCCESS;
}

/* That of the simulator's GPU. */
static ze_result_t get_address(UNUSED ze_device_handle_t device, ze_pci_ext_properties_t *pci)
{
    pci->address = (ze_pci_address_ext_t){.bus = mock_has_quirk("other-card") ? 3 : 0, .device = 2};
    return mock_has_quirk("no-address") ? ZE_RESULT_ERROR_UNSUPPORTED_FEATURE : ZE_RESULT_SUCCESS;
}

static ze_result_t create_context(UNUSED ze_driver_handle_t driver,
                                  UNUSED const ze_context_desc_t *description,
                                  ze_context_handle_t *context)
{
    *context = NEW(struct _ze_context_handle_t, .stamp_pools = 0);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_context(ze_context_handle_t context)
{
    ENTER;
    REQUIRE_LIVE(context);
    REQUIRE(!context->stamp_pools, "a context outlives its pools");
    context->object.is_dead = true;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t allocate_on_host(UNUSED ze_context_handle_t context,
                                    UNUSED const ze_host_mem_alloc_desc_t *description, size_t size,
                                    size_t alignment, void **memory)
{
    return posix_memalign(memory, MAX(alignment, 4096), size) ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
                                                              : ZE_RESULT_SUCCESS;
}

static ze_result_t allocate(ze_context_handle_t context,
                            UNUSED const ze_device_mem_alloc_desc_t *description, size_t size,
                            size_t alignment, UNUSED ze_device_handle_t device, void **memory)
{
    return allocate_on_host(context, NULL, size, alignment, memory);
}

static ze_result_t allocate_shared(ze_context_handle_t context,
                                   UNUSED const ze_device_mem_alloc_desc_t *on_device,
                                   const ze_host_mem_alloc_desc_t *on_host, size_t size,
                                   size_t alignment, UNUSED ze_device_handle_t device,
                                   void **memory)
{
    return allocate_on_host(context, on_host, size, alignment, memory);
}

static ze_result_t free_memory(UNUSED ze_context_handle_t context, void *memory)
{
    free(memory);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t free_by_policy(ze_context_handle_t context,
                                  UNUSED const ze_memory_free_ext_desc_t *policy, void *memory)
{
    return free_memory(context, memory);
}

static ze_result_t describe_memory(UNUSED ze_context_handle_t context, UNUSED const void *memory,
                                   ze_memory_allocation_properties_t *facts,
                                   ze_device_handle_t *device)
{
    facts->type = ZE_MEMORY_TYPE_HOST;
    facts->pageSize = 4096;
    if (device)
        *device = NULL;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_module(ze_context_handle_t context, UNUSED ze_device_handle_t device,
                                 const ze_module_desc_t *description, ze_module_handle_t *module,
                                 ze_module_build_log_handle_t *log)
{
    if (log)
        *log = NULL;
    if (description->inputSize < sizeof(uint32_t) ||
        memcmp(description->pInputModule, &(uint32_t){SPIRV_MAGIC}, sizeof(uint32_t)) != 0)
        return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    *module = NEW(struct object, .context = context);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_kernel(UNUSED ze_module_handle_t module,
                                 const ze_kernel_desc_t *description, ze_kernel_handle_t *kernel)
{
    *kernel = NEW(struct _ze_kernel_handle_t, strdup(description->pKernelName));
    return ZE_RESULT_SUCCESS;
}

TABLE(Global, global)
{
    table->pfnInit = (void *)accept;
    if (HAS_VERSION(10))
        ENTRY(1) = get_drivers;
    return ZE_RESULT_SUCCESS;
}

TABLE(Driver, driver)
{
    table->pfnGet = get_drivers;
    table->pfnGetApiVersion = get_version;
    table->pfnGetProperties = get_driver_facts;
    table->pfnGetExtensionProperties = get_extensions;
    table->pfnGetExtensionFunctionAddress = find_extension;
    return ZE_RESULT_SUCCESS;
}

TABLE(Device, device)
{
    table->pfnGet = get_devices;
    table->pfnGetSubDevices = get_parts;
    table->pfnGetProperties = get_device_facts;
    table->pfnGetComputeProperties = get_limits;
    table->pfnGetModuleProperties = (void *)accept;
    table->pfnGetCommandQueueGroupProperties = get_engines;
    table->pfnGetGlobalTimestamps = get_clocks;
    table->pfnPciGetPropertiesExt = get_address;
    if (HAS_VERSION(7))
        ENTRY(18) = get_root;
    return ZE_RESULT_SUCCESS;
}

TABLE(Context, context)
{
    table->pfnCreate = create_context;
    table->pfnDestroy = destroy_context;
    table->pfnMakeMemoryResident = (void *)accept;
    return ZE_RESULT_SUCCESS;
}

TABLE(Mem, mem)
{
    table->pfnAllocDevice = allocate;
    table->pfnAllocHost = allocate_on_host;
    table->pfnAllocShared = allocate_shared;
    table->pfnFreeExt = free_by_policy;
    table->pfnFree = free_memory;
    table->pfnGetAllocProperties = describe_memory;
    return ZE_RESULT_SUCCESS;
}

TABLE(Module, module)
{
    table->pfnCreate = create_module;
    table->pfnDestroy = (void *)accept;
    table->pfnGetProperties = (void *)accept;
    return ZE_RESULT_SUCCESS;
}

TABLE(Kernel, kernel)
{
    table->pfnCreate = create_kernel;
    table->pfnDestroy = (void *)accept;
    table->pfnSetGroupSize = (void *)accept;
    table->pfnSetIndirectAccess = (void *)accept;
    table->pfnGetProperties = (void *)accept;
    return ZE_RESULT_SUCCESS;
}

TABLE(KernelExp, kernel_exp)
{
    table->pfnSetGlobalOffsetExp = (void *)accept;
    return ZE_RESULT_SUCCESS;
}

EXPORTED ze_result_t mock_empty_table(void);
ze_result_t mock_empty_table(void)
{
    return ZE_RESULT_SUCCESS;
}
