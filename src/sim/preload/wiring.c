#include "sim/preload/wiring.h"

#include "sim/model/random.h"
#include "sim/preload/connections.h"
#include "sim/preload/report.h"

enum { GTI_READS = 36, GTI_WRITES = 37 };

static struct wire wire_to(enum signal signal, uint64_t multiplier, uint8_t shift)
{
    return (struct wire){
        .signal = (uint8_t)signal, .multiplier = (uint16_t)multiplier, .shift = shift};
}

static struct wire wire_of(const struct connection *connection)
{
    struct wire wire = wire_to(connection->signal, connection->multiplier, connection->shift);
    wire.part = connection->part;
    return wire;
}

static void connect_list(struct wire *wires, const struct connection *list)
{
    for (; list && list->multiplier; list++)
        wires[list->number] = wire_of(list);
}

/* Leaves the wire as it is for an event that the list lacks. */
static void connect_event(struct wire *wire, const struct connection *list, uint32_t event)
{
    for (; list->multiplier; list++)
        if (list->number == event)
            *wire = wire_of(list);
}

/* Bits 4-7 of a selector leave out all shader stages but one. */
static void filter_by_stage(struct wire *wire, uint32_t selector)
{
    enum { ALL_STAGES = 0, PIXEL_STAGE = 5 };
    uint32_t stage = selector >> 4 & 0xf;
    if (stage != ALL_STAGES)
        wire->shift = (uint8_t)(wire->shift + (stage == PIXEL_STAGE ? 1 : 4));
}

/* Before Xe2 a selector also has an event in bits 0-3, and a group of EUs from bit 8. */
static struct wire decode_selector(uint32_t selector)
{
    enum { FIRST_QUARTER = 7, LAST_QUARTER = 10 };
    static const enum signal events[16] = {
        SIGNAL_FPU0,
        SIGNAL_FPU1,
        SIGNAL_SEND,
        SIGNAL_FPU_BOTH,
        SIGNAL_EU_ACTIVE,
        SIGNAL_EU_STALL,
        [8] = SIGNAL_OCCUPANCY,
    };
    uint32_t event = selector & 0xf, group = selector >> 8 & 0xf;
    struct wire wire = events[event] ? wire_to(events[event], 1, 0) : wire_to(SIGNAL_FPU0, 1, 3);
    filter_by_stage(&wire, selector);
    if (group >= FIRST_QUARTER && group <= LAST_QUARTER) {
        wire.shift += 2;
        wire.part = (uint8_t)(group - FIRST_QUARTER);
    }
    return wire;
}

static void connect_a_counters(struct wire *wires, const struct chip *chip,
                               const struct selects *selects)
{
    connect_list(wires, fixed_functions);
    unsigned gti_bytes = chip->version == XE_HPG ? 128 : 32;
    wires[GTI_READS] = wire_to(SIGNAL_MEMORY_READS, MEMORY_LINE_BYTES / gti_bytes, 0);
    wires[GTI_WRITES] = wire_to(SIGNAL_MEMORY_WRITES, MEMORY_LINE_BYTES / gti_bytes, 0);
    uint32_t selector;
    for (unsigned i = 0; i < MAX_COUNTERS; i++)
        if (selects_flex(selects, i, &selector))
            wires[i] = decode_selector(selector);
}

static void connect_pec_counters(struct wire *wires, const struct chip *chip,
                                 const struct selects *selects)
{
    uint32_t event, selector;
    for (unsigned i = 0; i < MAX_COUNTERS; i++) {
        if (!selects_pec(selects, i, &event))
            continue;
        /* An event that is not modelled is a share of the busy clocks that its number decides. */
        wires[i] = wire_to(SIGNAL_BUSY, 1 + random_at(event, 0) % 64, 8);
        connect_event(&wires[i], xe2_events, event);
        if (chip->version >= XE3)
            connect_event(&wires[i], xe3_differences, event);
        if (selects_flex(selects, i, &selector))
            filter_by_stage(&wires[i], selector);
    }
}

/* An event that is not modelled never happens. */
static void connect_media_counters(struct wire *wires, unsigned unit, const struct selects *selects)
{
    uint32_t event;
    for (unsigned i = 0; i < MEDIA_COUNTERS; i++) {
        if (!selects_media(selects, unit - UNIT_MEDIA, i, &event))
            continue;
        wires[i] = wire_to(SIGNAL_ZERO, 1, 0);
        if (unit >= UNIT_FIRST_SLICE)
            connect_event(&wires[i], media_slice_events, event);
    }
}

/* On Gen11 the flexible counters are those that sum over the EUs, of which half are at work. */
static void halve_eu_counters(struct wire *wires)
{
    for (unsigned i = FIRST_FLEX_COUNTER; i < FIRST_FLEX_COUNTER + 2 * FLEX_REGISTERS; i++)
        wires[i].shift++;
}

/* Unprogrammed counters run at rates of their own, whatever the GPU does. */
static void connect_noise(struct wire *wires, uint64_t seed)
{
    for (unsigned i = 0; i < MAX_COUNTERS; i++)
        wires[i] = wire_to(SIGNAL_TICKS, 256 + random_at(seed, i) % 8192, 8);
}

/* A counter that was programmed for something not modelled counts a share of the busy clocks. */
static void connect_shares(struct wire *wires, unsigned first, enum signal busy, uint64_t seed)
{
    for (unsigned i = first; i < MAX_COUNTERS; i++)
        wires[i] = wire_to(busy, 1 + random_at(seed, i) % 64, 8);
}

static void choose_starts(struct gpu *gpu, unsigned unit)
{
    struct oa_stream *stream = &gpu->units[unit].stream;
    uint64_t at_wrap[SIGNAL_COUNT];
    workload_signals(&gpu->workload, workload_at(&gpu->workload, gpu->wrap_tick), at_wrap);
    for (unsigned i = 0; i < MAX_COUNTERS; i++)
        stream->wires[i].start = machine->wrap_after_ns ? -wire_value(&stream->wires[i], at_wrap)
                                                        : random_at(gpu->seed, i);
    stream->clock_start = machine->wrap_after_ns
                              ? -at_wrap[unit ? SIGNAL_MEDIA_CLOCKS : SIGNAL_CLOCKS]
                              : random_at(~gpu->seed, unit);
}

/* Before Xe2, mux and boolean registers select what the B, C and media counters count. */
static void connect_by_fingerprint(struct wire *wires, unsigned unit,
                                   const struct oa_config *config)
{
    if (!config->selects_signals)
        return;
    connect_shares(wires, unit ? 0 : FIRST_B, unit ? SIGNAL_VIDEO_BUSY : SIGNAL_BUSY,
                   config->fingerprint);
    connect_list(wires, known_set_connections(config->fingerprint));
}

void wiring_connect(struct gpu *gpu, unsigned unit, const struct oa_config *config)
{
    const struct chip *chip = gpu_chip(gpu);
    struct oa_stream *stream = &gpu->units[unit].stream;
    connect_noise(stream->wires, ~gpu->seed);
    if (unit == UNIT_RENDER && chip->version < XE2)
        connect_a_counters(stream->wires, chip, &gpu->selects);
    if (chip->version < XE2)
        connect_by_fingerprint(stream->wires, unit, config);
    else if (unit == UNIT_RENDER)
        connect_pec_counters(stream->wires, chip, &gpu->selects);
    else
        connect_media_counters(stream->wires, unit, &gpu->selects);
    if (stream->halves_gpu)
        halve_eu_counters(stream->wires);
    choose_starts(gpu, unit);
}
