#include "sim/launcher/truth.h"

#include <stdio.h>

#include "base/json.h"
#include "sim/model/machine.h"

enum basis { COUNT, OF_CLOCKS, OF_EU_CLOCKS, OF_THREAD_CLOCKS };

struct total {
    const char *name;
    enum signal signal;
    unsigned scale;
    enum basis basis;
};

/* Each list starts with its unit's clock. */
static const struct total render_totals[] = {
    {"clocks", SIGNAL_CLOCKS, 1, COUNT},
    {"busy_percent", SIGNAL_BUSY, 100, OF_CLOCKS},
    {"eu_active_percent", SIGNAL_EU_ACTIVE, 100, OF_EU_CLOCKS},
    {"eu_stall_percent", SIGNAL_EU_STALL, 100, OF_EU_CLOCKS},
    {"occupancy_percent", SIGNAL_OCCUPANCY, 800, OF_THREAD_CLOCKS},
    {"sampler_busy_percent", SIGNAL_SAMPLER_BUSY, 100, OF_CLOCKS},
    {"vs_threads", SIGNAL_VS_THREADS, 1, COUNT},
    {"ps_threads", SIGNAL_PS_THREADS, 1, COUNT},
    {"cs_threads", SIGNAL_CS_THREADS, 1, COUNT},
    {"pixels", SIGNAL_PIXEL_QUADS, 4, COUNT},
    {"texels", SIGNAL_TEXEL_QUADS, 4, COUNT},
    {"slm_read_bytes", SIGNAL_SLM_READS, 64, COUNT},
    {"slm_written_bytes", SIGNAL_SLM_WRITES, 64, COUNT},
    {"memory_read_bytes", SIGNAL_MEMORY_READS, MEMORY_LINE_BYTES, COUNT},
    {"memory_written_bytes", SIGNAL_MEMORY_WRITES, MEMORY_LINE_BYTES, COUNT},
    {"energy_uj", SIGNAL_MICROJOULES, 1, COUNT},
    {0},
};

static const struct total media_totals[] = {
    {"clocks", SIGNAL_MEDIA_CLOCKS, 1, COUNT},
    {"video_busy_percent", SIGNAL_VIDEO_BUSY, 100, OF_CLOCKS},
    {"media_reads", SIGNAL_MEDIA_READS, 1, COUNT},
    {"media_writes", SIGNAL_MEDIA_WRITES, 1, COUNT},
    {0},
};

static void add_count(json_object *object, const char *key, uint64_t count)
{
    json_put(object, key, json_object_new_uint64(count));
}

static void add_ratio(json_object *object, const char *key, double part, double whole)
{
    json_put(object, key, whole > 0 ? json_object_new_double(part / whole) : NULL);
}

static json_object *describe_totals(const struct gpu *gpu, unsigned unit, uint64_t intervals,
                                    const uint64_t signals[SIGNAL_COUNT])
{
    const struct chip *chip = gpu_chip(gpu);
    const struct total *totals = unit ? media_totals : render_totals;
    double clocks = (double)signals[totals[0].signal];
    const double wholes[] = {
        [OF_CLOCKS] = clocks,
        [OF_EU_CLOCKS] = clocks * chip_eus(chip),
        [OF_THREAD_CLOCKS] = clocks * chip_eus(chip) * chip->threads_per_eu,
    };
    json_object *object = json_object_new_object();
    add_count(object, "intervals", intervals);
    add_count(object, "time_ns", gpu_ticks_to_ns(gpu, signals[SIGNAL_TICKS]));
    add_ratio(object, "frequency_hz", clocks * chip->oa_hz, (double)signals[SIGNAL_TICKS]);
    if (!unit)
        add_count(object, "busy_ns", gpu_ticks_to_ns(gpu, signals[SIGNAL_RENDER_TICKS]));
    for (const struct total *total = totals; total->name; total++) {
        uint64_t amount = signals[total->signal] * total->scale;
        if (total->basis == COUNT)
            add_count(object, total->name, amount);
        else
            add_ratio(object, total->name, (double)amount, wholes[total->basis]);
    }
    return object;
}

static void add_totals(json_object *object, const struct gpu *gpu, unsigned unit)
{
    const struct truth *truth = &gpu->units[unit].truth;
    json_object *contexts = json_object_new_object();
    uint64_t intervals = 0, signals[SIGNAL_COUNT] = {0};
    for (unsigned context = 0; context <= NO_CONTEXT; context++) {
        if (!truth->intervals[context])
            continue;
        char key[16] = "idle";
        if (context != NO_CONTEXT)
            snprintf(key, sizeof key, "0x%x", gpu_context_word(gpu, context));
        json_put(contexts, key,
                 describe_totals(gpu, unit, truth->intervals[context], truth->signals[context]));
        intervals += truth->intervals[context];
        for (size_t i = 0; i < SIGNAL_COUNT; i++)
            signals[i] += truth->signals[context][i];
    }
    json_put(object, "total", describe_totals(gpu, unit, intervals, signals));
    json_put(object, "contexts", contexts);
}

static json_object *describe_unit(const struct gpu *gpu, unsigned unit)
{
    const struct truth *truth = &gpu->units[unit].truth;
    json_object *object = json_object_new_object();
    json_put(object, "platform", json_object_new_string(gpu_chip(gpu)->name));
    json_put(object, "address", json_object_new_string(gpu->address));
    json_put(object, "unit", json_object_new_string(unit ? "media" : "render"));
    add_count(object, "id", unit);
    add_count(object, "reports", truth->reports);
    add_count(object, "lost_reports", truth->lost_reports);
    add_count(object, "lost_buffers", truth->lost_buffers);
    add_count(object, "duration_ns", gpu_ticks_to_ns(gpu, truth->last_tick - truth->first_tick));
    add_totals(object, gpu, unit);
    return object;
}

bool truth_write(int fd)
{
    json_object *units = json_object_new_array();
    machine_lock();
    for (const struct gpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++)
        for (unsigned unit = 0; unit < MAX_UNITS; unit++)
            if (gpu->units[unit].truth.reports || gpu->units[unit].truth.lost_buffers)
                json_push(units, describe_unit(gpu, unit));
    machine_unlock();
    json_object *document = json_object_new_object();
    json_put(document, "units", units);
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED;
    bool written = dprintf(fd, "%s\n", json_object_to_json_string_ext(document, style)) > 0;
    json_object_put(document);
    return written;
}
