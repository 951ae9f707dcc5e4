#include "sim/preload/events.h"

#include "sim/model/random.h"

/* The event grows by `multiplier / 2^shift` of the signal. A list ends with multiplier 0. */
struct event {
    uint32_t number;
    enum signal signal;
    uint16_t multiplier;
    uint8_t shift;
};

static const struct event xe2_events[] = {
    {0x0002, SIGNAL_TEXEL_QUADS, 1, 0},
    {0x0005, SIGNAL_TEXEL_QUADS, 1, 4}, /* missed the sampler's cache */
    {0x0006, SIGNAL_TEXEL_QUADS, 1, 0},
    {0x0601, SIGNAL_SEND, 1, 0},
    {0x0603, SIGNAL_FPU1, 1, 0},
    {0x0604, SIGNAL_OCCUPANCY, 1, 0},
    {0x0605, SIGNAL_EU_ACTIVE, 1, 0},
    {0x0606, SIGNAL_EU_STALL, 1, 0},
    {0x060b, SIGNAL_EU_ACTIVE, 1, 0}, /* instructions issued */
    {0x060f, SIGNAL_FPU0, 1, 0},
    {0x0614, SIGNAL_FPU_BOTH, 1, 1}, /* slots of the matrix engines, of two clocks each */
    {0x0624, SIGNAL_FPU_BOTH, 1, 0},
    {0x0625, SIGNAL_FPU_BOTH, 1, 0},
    {0x0a0a, SIGNAL_SHADER_ACCESSES, 3, 2}, /* hits */
    {0x0a0b, SIGNAL_SHADER_ACCESSES, 1, 0},
    {0x0a13, SIGNAL_MEMORY_READS, 192, 0}, /* bytes through the load-store cache */
    {0x0a14, SIGNAL_MEMORY_WRITES, 192, 0},
    {0x0a15, SIGNAL_SLM_READS, 64, 0},
    {0x0a16, SIGNAL_SLM_WRITES, 64, 0},
    {0x1801, SIGNAL_CS_THREADS, 1, 3}, /* thread groups */
    {0x4000, SIGNAL_PIXEL_QUADS, 3, 0},
    {0x4001, SIGNAL_PIXEL_QUADS, 1, 0},
    {0x4405, SIGNAL_VS_THREADS, 16, 0}, /* vertices */
    {0x5000, SIGNAL_ZERO, 1, 0},        /* the copy engine is busy */
    {0x5009, SIGNAL_ZERO, 1, 0},        /* a compute engine is */
    {0x5013, SIGNAL_BUSY, 1, 0},        /* the render engine is */
    {0x5a00, SIGNAL_BUSY, 1, 0},
    {0x5e00, SIGNAL_MEMORY_READS, 2, 0}, /* requests of the L3 cache */
    {0x5e01, SIGNAL_MEMORY_WRITES, 2, 0},
    {0x5e0a, SIGNAL_MEMORY_READS, MEMORY_LINE_BYTES / 2, 0},
    {0x5e0b, SIGNAL_MEMORY_WRITES, MEMORY_LINE_BYTES / 2, 0},
    {0x600f, SIGNAL_MEMORY_READS, 3, 0}, /* reads, writes, misses and hits of the L3 cache */
    {0x6010, SIGNAL_MEMORY_WRITES, 3, 0},
    {0x6011, SIGNAL_MEMORY_READS, 2, 0},
    {0x6012, SIGNAL_MEMORY_READS, 1, 0},
    {0x6805, SIGNAL_PIXEL_QUADS, 4, 0},
    {0},
};

/* Xe3 counts single threads and bytes, where Xe2 counts eights and pairs. */
static const struct event xe3_differences[] = {
    {0x0604, SIGNAL_OCCUPANCY, 8, 0},
    {0x5e0a, SIGNAL_MEMORY_READS, MEMORY_LINE_BYTES, 0},
    {0x5e0b, SIGNAL_MEMORY_WRITES, MEMORY_LINE_BYTES, 0},
    {0},
};

/* Only the first decoder has work. */
static const struct event media_slice_events[] = {
    {0x0001, SIGNAL_MEDIA_READS, 1, 0},  {0x0002, SIGNAL_MEDIA_WRITES, 1, 0},
    {0x0200, SIGNAL_VIDEO_BUSY, 1, 0},   {0x0201, SIGNAL_MEDIA_READS, 1, 0},
    {0x0202, SIGNAL_MEDIA_WRITES, 1, 0}, {0},
};

static void look_up(const struct event *list, uint32_t number, struct wire *wire)
{
    for (; list->multiplier; list++)
        if (list->number == number)
            *wire = (struct wire){.signal = (uint8_t)list->signal,
                                  .multiplier = list->multiplier,
                                  .shift = list->shift};
}

static struct wire share_of(enum signal busy, uint32_t number)
{
    return (struct wire){.signal = (uint8_t)busy,
                         .multiplier = (uint16_t)(1 + random_at(number, 0) % 64),
                         .shift = 8};
}

struct wire event_of_render_unit(const struct chip *chip, uint32_t number)
{
    struct wire wire = share_of(SIGNAL_BUSY, number);
    look_up(xe2_events, number, &wire);
    if (chip->version >= XE3)
        look_up(xe3_differences, number, &wire);
    return wire;
}

struct wire event_of_media_slice(uint32_t number)
{
    struct wire wire = {.signal = SIGNAL_ZERO, .multiplier = 1};
    look_up(media_slice_events, number, &wire);
    return wire;
}
