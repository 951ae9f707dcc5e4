#include "source/oa/xe_units.h"

#include "source/oa/xe_query.h"

enum { UNITS_MAX = 16, UNIT_REGISTER_BYTES = 0x800 };

struct listed_unit {
    uint32_t id, type;
    uint64_t capabilities, timestamp_hz;
    bool has_engine;
    struct xe_engine engine;
};

struct listed_units {
    struct listed_unit items[UNITS_MAX];
    size_t count;
};

/* The kernel does not say where a unit's registers are, but lists the units of a type in order. */
struct unit_place {
    const char *name;
    uint32_t type, rank, address;
};

static const struct unit_place render_unit = {"render counter unit", XE_UNIT_OAG, 0, 0};

/* From Xe2 on. Meteor Lake has only the first, though with the registers of the last. */
static const struct unit_place media_units[] = {
    {"counter unit of the first media slice", XE_UNIT_OAM, 0, 0x394000},
    {"counter unit of the second media slice", XE_UNIT_OAM, 1, 0x394800},
    {"counter unit for what the media slices share", XE_UNIT_OAM_SAG, 0, 0x393000},
};

static struct listed_units list_units(int node)
{
    struct listed_units units = {0};
    size_t size;
    struct xe_oa_unit_list *list = xe_query(node, XE_QUERY_OA_UNITS, &size);
    if (!list)
        return units;
    const struct xe_oa_unit *unit = (const void *)(list + 1);
    while (units.count < MIN(list->count, UNITS_MAX)) {
        struct listed_unit *listed = &units.items[units.count++];
        *listed = (struct listed_unit){.id = unit->id,
                                       .type = unit->type,
                                       .capabilities = unit->capabilities,
                                       .timestamp_hz = unit->timestamp_hz,
                                       .has_engine = unit->engine_count > 0};
        if (listed->has_engine)
            listed->engine = unit->engines[0];
        unit = (const void *)(unit->engines + unit->engine_count);
    }
    free(list);
    return units;
}

static const struct listed_unit *unit_at(const struct listed_units *units,
                                         const struct unit_place *place)
{
    uint32_t rank = 0;
    ARRAY_FOREACH (unit, units)
        if (unit->type == place->type && rank++ == place->rank)
            return unit;
    return NULL;
}

/* The kernel takes any unit's registers on any unit, so it would not tell of a wrong choice. */
static const struct unit_place *place_of(const struct oa_stream *stream, const struct gpu *gpu)
{
    if (stream->unit == OA_UNIT_RENDER)
        return &render_unit;
    bool has_several = gpu->platform->generation >= GENERATION_XE2;
    for (size_t i = 0; has_several && i < LENGTH(media_units); i++)
        if (register_config_writes(&stream->config, media_units[i].address, UNIT_REGISTER_BYTES))
            return &media_units[i];
    return media_units;
}

/* A slice whose engines are fused off is still listed. `last` gets one that is not. */
static uint32_t count_slices(const struct listed_units *units, const struct listed_unit **last)
{
    uint32_t count = 0;
    ARRAY_FOREACH (unit, units)
        if (unit->type == XE_UNIT_OAM && unit->has_engine) {
            *last = unit;
            count++;
        }
    return count;
}

uint64_t xe_report_clock_hz(int node)
{
    const struct listed_units units = list_units(node);
    const struct listed_unit *unit = unit_at(&units, &render_unit);
    return unit ? unit->timestamp_hz : 0;
}

/* Kernels without this capability list one media unit, at Meteor Lake's registers. */
static bool check_kernel(const struct listed_units *units, const struct oa_stream *stream,
                         const struct gpu *gpu, struct error *error)
{
    if (!units->count)
        return fail_measure(error, "xe lists no %s counter unit on %s; use a newer kernel",
                            stream->unit == OA_UNIT_RENDER ? "render" : "media", gpu->name);
    return stream->unit == OA_UNIT_RENDER || gpu->platform->generation < GENERATION_XE2 ||
           units->items[0].capabilities & XE_CAPABILITY_OAM ||
           fail_measure(error,
                        "this kernel's xe cannot program the media counters of %s; use a newer "
                        "kernel",
                        gpu->name);
}

bool xe_find_unit(struct oa_stream *stream, struct gpu *gpu, struct error *error)
{
    const struct listed_units units = list_units(stream->node);
    if (!check_kernel(&units, stream, gpu, error))
        return false;
    const struct unit_place *place = place_of(stream, gpu);
    const struct listed_unit *unit = unit_at(&units, place), *any_slice = NULL;
    uint32_t slices = count_slices(&units, &any_slice);
    /* The shared unit has no engine, but the clock of any on its GT serves. */
    const struct listed_unit *clock = place->type == XE_UNIT_OAM_SAG ? any_slice : unit;
    if (!unit || !clock || !clock->has_engine)
        return fail_measure(error,
                            "the set is for the %s, which xe does not offer on %s; choose another",
                            place->name, gpu->name);
    stream->unit_id = unit->id;
    stream->engine =
        (struct oa_engine){clock->engine.class, clock->engine.instance, clock->engine.gt};
    stream->media_slice = place->rank + 1;
    stream->media_slices = place->type == XE_UNIT_OAM ? slices : 0;
    gpu->report_clock_hz = unit->timestamp_hz;
    gpu->engine_clock_hz = xe_engine_clock_hz(stream->node, clock->engine.gt);
    return true;
}
