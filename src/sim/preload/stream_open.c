/* Takes an OA unit for a stream and programs it. */
#include "sim/preload/config.h"
#include "sim/preload/handle.h"
#include "sim/preload/sensors.h"
#include "sim/preload/stream.h"
#include "sim/preload/wiring.h"

struct unit unit_of_handle(unsigned handle, int fd)
{
    struct gpu *gpu = &machine->gpus[handle / MAX_UNITS];
    return (struct unit){gpu, handle % MAX_UNITS, &gpu->units[handle % MAX_UNITS].stream, fd};
}

const struct oa_format *stream_find_format(const struct oa_format *table, const struct gpu *gpu,
                                           uint64_t number)
{
    unsigned version = gpu_chip(gpu)->version;
    for (; table->size; table++)
        if (table->number == number && version >= table->since && version < table->until)
            return table;
    return NULL;
}

int stream_open(struct gpu *gpu, const struct stream_request *request)
{
    unsigned handle = stream_handle(gpu, request->unit);
    if (machine->faults[FAULT_BUSY] || handle_is_open(handle))
        return -EBUSY;
    if (!request->format || !config_find(gpu, request->config_id))
        return -EINVAL;
    sensor_settle_sleep(gpu, unit_gt(request->unit));
    struct unit unit = unit_of_handle(handle, handle_open(handle, request->file_flags));
    if (unit.fd < 0)
        return unit.fd;
    *unit.stream = (struct oa_stream){
        .sampled = request->sampled,
        .halves_gpu = request->halves_gpu,
        .layout = request->format->layout,
        .report_size = request->format->size,
        .period = request->period,
        .poll_ns = request->poll_ns,
    };
    gpu_timestamp(gpu, gpu_tick_now(gpu));
    stream_load_config(unit, request->config_id);
    if (!request->disabled)
        stream_enable(unit);
    return unit.fd;
}

int stream_load_config(struct unit unit, uint64_t id)
{
    const struct oa_config *config = config_find(unit.gpu, id);
    if (!config)
        return -1;
    int previous = (int)unit.stream->config_id;
    unit.stream->config_id = (uint32_t)id;
    /* Before Gen12 the kernel writes every flex register. Later it writes what a config lists. */
    if (gpu_chip(unit.gpu)->version < GEN12)
        unit.gpu->selects = (struct selects){0};
    selects_load(&unit.gpu->selects, &config->selects);
    wiring_connect(unit.gpu, unit.id, config);
    return previous;
}
