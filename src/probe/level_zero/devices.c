#include "probe/level_zero/devices.h"

#include "base/array.h"
#include "probe/channel/channel.h"
#include "probe/common/place.h"

#define PAIRING_PERIOD_NS (100 * NS_PER_MS)
/* A pairing that took longer may have been interrupted, so it is tried again. */
#define QUICK_PAIRING_NS (50 * NS_PER_US)
/* How far a time may lie from where it must: this, and a part of the duration for drift. */
#define TOLERANCE_NS NS_PER_MS
enum { DRIFT_FRACTION = 1000, PAIRING_TRIES = 4 };

/* A driver that ignores the structure's type gives rounded nanoseconds a tick, and not hertz. */
enum { FREQUENCY_MIN_HZ = 100000 };

static struct handle_table devices;

static span_name ask_address(ze_device_handle_t handle, const ze_device_properties_t *properties)
{
    ze_pci_ext_properties_t pci = {.stype = ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES};
    bool has_address = driver.zeDevicePciGetPropertiesExt &&
                       driver.zeDevicePciGetPropertiesExt(handle, &pci) == ZE_RESULT_SUCCESS;
    return place_name((struct device_place){
        .is_cpu = properties->type == ZE_DEVICE_TYPE_CPU,
        .is_no_gpu = properties->type != ZE_DEVICE_TYPE_GPU,
        .vendor = properties->vendorId,
        .has_address = has_address,
        .address = {pci.address.domain, pci.address.bus, pci.address.device, pci.address.function},
    });
}

struct device *device_get(ze_device_handle_t handle)
{
    struct device *device = handles_find(&devices, handle);
    if (device)
        return device;
    device = handles_find_or_add(&devices, handle, sizeof *device);
    ze_device_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2};
    if (!device || driver.zeDeviceGetProperties(handle, &properties) != ZE_RESULT_SUCCESS)
        return device;
    properties.name[sizeof properties.name - 1] = '\0';
    device->name = channel_name(properties.name);
    device->address = ask_address(handle, &properties);
    uint32_t bits = MIN(properties.timestampValidBits, properties.kernelTimestampValidBits);
    device->has_clock = bits > 0 && bits <= 64 && properties.timerResolution >= FREQUENCY_MIN_HZ;
    if (device->has_clock)
        device->ticks = (struct tick_clock){
            .tick_ns = (double)NS_PER_S / (double)properties.timerResolution, .bits = bits};
    return device;
}

/* Intel's host time is CLOCK_MONOTONIC_RAW. With any other, the middle of the call has to do. */
static void pair_clocks(struct device *device)
{
    int64_t quickest_ns = INT64_MAX;
    for (int i = 0; i < PAIRING_TRIES && quickest_ns > QUICK_PAIRING_NS; i++) {
        uint64_t host_ns, ticks;
        int64_t before_ns = clock_now_ns(), raw_ns = clock_read_ns(CLOCK_MONOTONIC_RAW);
        if (driver.zeDeviceGetGlobalTimestamps((ze_device_handle_t)device->entry.handle, &host_ns,
                                               &ticks) != ZE_RESULT_SUCCESS)
            return;
        int64_t took_ns = clock_now_ns() - before_ns;
        uint64_t into_ns = host_ns - (uint64_t)raw_ns;
        if (took_ns >= quickest_ns)
            continue;
        quickest_ns = took_ns;
        tick_clock_pair(&device->ticks, ticks,
                        before_ns +
                            (into_ns <= (uint64_t)took_ns ? (int64_t)into_ns : took_ns / 2));
    }
}

bool device_place_stamps(struct device *device, ze_kernel_timestamp_data_t stamps,
                         int64_t earliest_ns, struct command_times *times)
{
    const struct tick_clock *ticks = &device->ticks;
    int64_t now_ns = clock_now_ns();
    if (!ticks->is_paired || now_ns - ticks->paired_ns > PAIRING_PERIOD_NS)
        pair_clocks(device);
    if (!ticks->is_paired)
        return false;
    int64_t length_ns = tick_clock_elapsed_ns(ticks, stamps.kernelStart, stamps.kernelEnd);
    int64_t end_ns = tick_clock_time(ticks, stamps.kernelEnd, now_ns);
    *times = (struct command_times){.start_ns = end_ns - length_ns, .end_ns = end_ns};
    int64_t waited_ns = times->start_ns - earliest_ns;
    int64_t tolerance_ns = TOLERANCE_NS + (now_ns - earliest_ns) / DRIFT_FRACTION;
    /* What seems to have waited for a whole wrap of the counter may have run for it instead. */
    int64_t wrap_ns = tick_clock_elapsed_ns(ticks, 1, 0);
    return waited_ns > -tolerance_ns && waited_ns < wrap_ns - tolerance_ns &&
           end_ns < now_ns + tolerance_ns;
}
