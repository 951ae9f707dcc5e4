#include "sim/preload/connections.h"

#include "base/array.h"
#include "sim/preload/report.h"

#define B(number) (FIRST_B + (number))
#define C(number) (FIRST_C + (number))

const struct connection fixed_functions[] = {
    {0, SIGNAL_BUSY, 1, 0, 0},
    {1, SIGNAL_VS_THREADS, 1, 0, 0},
    {2, SIGNAL_ZERO, 1, 0, 0}, /* hull shader threads */
    {3, SIGNAL_ZERO, 1, 0, 0}, /* domain shader threads */
    {4, SIGNAL_CS_THREADS, 1, 0, 0},
    {5, SIGNAL_ZERO, 1, 0, 0}, /* geometry shader threads */
    {6, SIGNAL_PS_THREADS, 1, 0, 0},
    {21, SIGNAL_PIXEL_QUADS, 1, 0, 0},
    {22, SIGNAL_PIXEL_QUADS, 1, 3, 0}, /* failed the hierarchical depth test */
    {23, SIGNAL_PIXEL_QUADS, 1, 4, 0}, /* failed the early depth test */
    {24, SIGNAL_PIXEL_QUADS, 1, 5, 0}, /* killed in the shader */
    {25, SIGNAL_PIXEL_QUADS, 1, 5, 0}, /* failed after the shader */
    {26, SIGNAL_PIXEL_QUADS, 3, 2, 0}, /* written */
    {27, SIGNAL_PIXEL_QUADS, 1, 2, 0}, /* blended */
    {28, SIGNAL_TEXEL_QUADS, 1, 0, 0},
    {29, SIGNAL_TEXEL_QUADS, 1, 4, 0}, /* missed */
    {30, SIGNAL_SLM_READS, 1, 0, 0},
    {31, SIGNAL_SLM_WRITES, 1, 0, 0},
    {32, SIGNAL_SHADER_ACCESSES, 1, 0, 0},
    {34, SIGNAL_SHADER_ACCESSES, 1, 8, 0}, /* atomics */
    {35, SIGNAL_CS_THREADS, 1, 1, 0},      /* barriers */
    {0},
};

const struct connection xe2_events[] = {
    {0x0002, SIGNAL_TEXEL_QUADS, 1, 0, 0},
    {0x0005, SIGNAL_TEXEL_QUADS, 1, 4, 0}, /* missed the sampler's cache */
    {0x0006, SIGNAL_TEXEL_QUADS, 1, 0, 0},
    {0x0007, SIGNAL_SAMPLERS_BUSY, 1, 0, 0},
    {0x0601, SIGNAL_SEND, 1, 0, 0},
    {0x0603, SIGNAL_FPU1, 1, 0, 0},
    {0x0604, SIGNAL_OCCUPANCY, 1, 0, 0},
    {0x0605, SIGNAL_EU_ACTIVE, 1, 0, 0},
    {0x0606, SIGNAL_EU_STALL, 1, 0, 0},
    {0x060b, SIGNAL_EU_ACTIVE, 1, 0, 0}, /* instructions issued */
    {0x060f, SIGNAL_FPU0, 1, 0, 0},
    {0x0614, SIGNAL_FPU_BOTH, 1, 1, 0}, /* slots of the matrix engines, of two clocks each */
    {0x0624, SIGNAL_FPU_BOTH, 1, 0, 0},
    {0x0625, SIGNAL_FPU_BOTH, 1, 0, 0},
    {0x0a0a, SIGNAL_SHADER_ACCESSES, 3, 2, 0}, /* hits */
    {0x0a0b, SIGNAL_SHADER_ACCESSES, 1, 0, 0},
    {0x0a13, SIGNAL_MEMORY_READS, 192, 0, 0}, /* bytes through the load-store cache */
    {0x0a14, SIGNAL_MEMORY_WRITES, 192, 0, 0},
    {0x0a15, SIGNAL_SLM_READS, 64, 0, 0},
    {0x0a16, SIGNAL_SLM_WRITES, 64, 0, 0},
    {0x1801, SIGNAL_CS_THREADS, 1, 3, 0}, /* thread groups */
    {0x4000, SIGNAL_PIXEL_QUADS, 3, 0, 0},
    {0x4001, SIGNAL_PIXEL_QUADS, 1, 0, 0},
    {0x4405, SIGNAL_VS_THREADS, 16, 0, 0}, /* vertices */
    {0x5000, SIGNAL_ZERO, 1, 0, 0},        /* the copy engine is busy */
    {0x5009, SIGNAL_ZERO, 1, 0, 0},        /* a compute engine is */
    {0x5013, SIGNAL_BUSY, 1, 0, 0},        /* the render engine is */
    {0x5a00, SIGNAL_BUSY, 1, 0, 0},
    {0x5e00, SIGNAL_MEMORY_READS, 2, 0, 0}, /* requests of the L3 cache */
    {0x5e01, SIGNAL_MEMORY_WRITES, 2, 0, 0},
    {0x5e0a, SIGNAL_MEMORY_READS, MEMORY_LINE_BYTES / 2, 0, 0},
    {0x5e0b, SIGNAL_MEMORY_WRITES, MEMORY_LINE_BYTES / 2, 0, 0},
    {0x600f, SIGNAL_MEMORY_READS, 3, 0, 0}, /* reads, writes, misses and hits of the L3 cache */
    {0x6010, SIGNAL_MEMORY_WRITES, 3, 0, 0},
    {0x6011, SIGNAL_MEMORY_READS, 2, 0, 0},
    {0x6012, SIGNAL_MEMORY_READS, 1, 0, 0},
    {0x6805, SIGNAL_PIXEL_QUADS, 4, 0, 0},
    {0},
};

/* Xe3 counts single threads and bytes, where Xe2 counts eights and pairs. */
const struct connection xe3_differences[] = {
    {0x0604, SIGNAL_OCCUPANCY, 8, 0, 0},
    {0x5e0a, SIGNAL_MEMORY_READS, MEMORY_LINE_BYTES, 0, 0},
    {0x5e0b, SIGNAL_MEMORY_WRITES, MEMORY_LINE_BYTES, 0, 0},
    {0},
};

/* Only the first decoder has work. */
const struct connection media_slice_events[] = {
    {0x0001, SIGNAL_MEDIA_READS, 1, 0, 0},  {0x0002, SIGNAL_MEDIA_WRITES, 1, 0, 0},
    {0x0200, SIGNAL_VIDEO_BUSY, 1, 0, 0},   {0x0201, SIGNAL_MEDIA_READS, 1, 0, 0},
    {0x0202, SIGNAL_MEDIA_WRITES, 1, 0, 0}, {0},
};

static const struct connection skl_render[] = {
    {B(0), SIGNAL_SAMPLER_BUSY, 1, 0, 0},       {B(1), SIGNAL_SAMPLER_BUSY, 7, 3, 0},
    {B(2), SIGNAL_SAMPLER_BOTTLENECK, 1, 0, 0}, {B(3), SIGNAL_SAMPLER_BOTTLENECK, 7, 3, 0},
    {B(4), SIGNAL_TEXEL_QUADS, 1, 7, 0},        {B(6), SIGNAL_MEMORY_READS, 1, 5, 0},
    {B(7), SIGNAL_MEMORY_READS, 1, 5, 0},       {C(0), SIGNAL_MEMORY_READS, 1, 4, 0},
    {C(1), SIGNAL_MEMORY_WRITES, 1, 3, 0},      {C(2), SIGNAL_MEMORY_READS, 1, 4, 0},
    {C(3), SIGNAL_MEMORY_WRITES, 1, 1, 0},      {C(4), SIGNAL_SHADER_ACCESSES, 1, 1, 0},
    {C(5), SIGNAL_SHADER_ACCESSES, 1, 3, 0},    {C(6), SIGNAL_MEMORY_READS, 2, 0, 0},
    {C(7), SIGNAL_MEMORY_WRITES, 2, 0, 0},      {0},
};

static const struct connection skl_compute[] = {
    {B(0), SIGNAL_MEMORY_READS, 1, 3, 0},
    {B(1), SIGNAL_MEMORY_READS, 1, 3, 0},
    {B(2), SIGNAL_MEMORY_READS, 1, 3, 0},
    {B(3), SIGNAL_MEMORY_WRITES, 1, 3, 0},
    {B(4), SIGNAL_MEMORY_WRITES, 1, 3, 0},
    {B(5), SIGNAL_MEMORY_WRITES, 1, 3, 0},
    {B(6), SIGNAL_MEMORY_READS, 5, 3, 0},
    {B(7), SIGNAL_MEMORY_READS, 5, 3, 0},
    {C(0), SIGNAL_MEMORY_READS, 5, 3, 0},
    {C(1), SIGNAL_MEMORY_WRITES, 5, 3, 0},
    {C(2), SIGNAL_MEMORY_WRITES, 5, 3, 0},
    {C(3), SIGNAL_MEMORY_WRITES, 5, 3, 0},
    {C(4), SIGNAL_MEMORY_READS, 2, 0, 0},
    {C(5), SIGNAL_MEMORY_WRITES, 2, 0, 0},
    {0},
};

static const struct connection icl_render[] = {
    {B(0), SIGNAL_MEMORY_WRITES, 1, 0, 0},
    {B(2), SIGNAL_MEMORY_WRITES, 1, 0, 0},
    {B(1), SIGNAL_MEMORY_READS, 2, 2, 0},
    {B(3), SIGNAL_MEMORY_READS, 2, 2, 1},
    {B(4), SIGNAL_MEMORY_READS, 2, 2, 2},
    {B(5), SIGNAL_MEMORY_READS, 2, 2, 3},
    {C(0), SIGNAL_SAMPLER_BOTTLENECK, 1, 0, 0},
    {C(1), SIGNAL_SAMPLER_BUSY, 1, 0, 0},
    {0},
};

static const struct connection icl_compute[] = {
    {B(0), SIGNAL_MEMORY_WRITES, 1, 0, 0},
    {B(2), SIGNAL_MEMORY_WRITES, 1, 0, 0},
    {B(1), SIGNAL_MEMORY_READS, 2, 2, 0},
    {B(3), SIGNAL_MEMORY_READS, 2, 2, 1},
    {B(6), SIGNAL_MEMORY_READS, 2, 2, 2},
    {B(7), SIGNAL_MEMORY_READS, 2, 2, 3},
    {0},
};

static const struct connection tgl_render[] = {
    {B(0), SIGNAL_SAMPLER_BUSY, 1, 0, 0},
    {B(1), SIGNAL_SAMPLER_BOTTLENECK, 1, 0, 0},
    {C(0), SIGNAL_MEMORY_WRITES, 1, 0, 0},
    {C(1), SIGNAL_MEMORY_WRITES, 1, 0, 0},
    {C(2), SIGNAL_MEMORY_READS, 2, 2, 0},
    {C(3), SIGNAL_MEMORY_READS, 2, 2, 1},
    {C(4), SIGNAL_MEMORY_READS, 2, 2, 2},
    {C(5), SIGNAL_MEMORY_READS, 2, 2, 3},
    {0},
};

static const struct connection tgl_compute[] = {
    {C(2), SIGNAL_MEMORY_WRITES, 1, 0, 0},
    {C(3), SIGNAL_MEMORY_WRITES, 1, 0, 0},
    {C(4), SIGNAL_MEMORY_READS, 2, 2, 0},
    {C(5), SIGNAL_MEMORY_READS, 2, 2, 1},
    {C(6), SIGNAL_MEMORY_READS, 2, 2, 2},
    {C(7), SIGNAL_MEMORY_READS, 2, 2, 3},
    {0},
};

static const struct connection dg2_render[] = {
    {B(6), SIGNAL_SAMPLER_BOTTLENECK, 1, 0, 0},
    {B(7), SIGNAL_SAMPLER_BUSY, 1, 0, 0},
    {0},
};

static const struct connection mtl_render[] = {
    {C(6), SIGNAL_SAMPLER_BOTTLENECK, 1, 0, 0},
    {C(7), SIGNAL_SAMPLER_BUSY, 1, 0, 0},
    {0},
};

static const struct connection mtl_video_boxes[] = {
    {0, SIGNAL_MEDIA_READS, 1, 0, 0}, {1, SIGNAL_MEDIA_WRITES, 1, 0, 0}, {2, SIGNAL_ZERO, 1, 0, 0},
    {3, SIGNAL_ZERO, 1, 0, 0},        {4, SIGNAL_ZERO, 1, 0, 0},         {5, SIGNAL_ZERO, 1, 0, 0},
    {6, SIGNAL_ZERO, 1, 0, 0},        {7, SIGNAL_ZERO, 1, 0, 0},         {0},
};

static const struct connection mtl_video_engines[] = {
    {0, SIGNAL_MEDIA_READS, 1, 0, 0}, {1, SIGNAL_MEDIA_WRITES, 1, 0, 0},
    {2, SIGNAL_VIDEO_BUSY, 1, 0, 0},  {3, SIGNAL_ZERO, 1, 0, 0},
    {4, SIGNAL_ZERO, 1, 0, 0},        {5, SIGNAL_ZERO, 1, 0, 0},
    {6, SIGNAL_ZERO, 1, 0, 0},        {0},
};

static const struct {
    uint32_t fingerprint;
    const struct connection *connections;
} sets[] = {
    {0x8037bfaf, skl_render},        /* RenderBasic */
    {0x40506ec7, skl_compute},       /* ComputeBasic */
    {0x1dd44ab2, icl_render},        /* RenderBasic */
    {0x91150118, icl_compute},       /* ComputeBasic */
    {0x843f052c, tgl_render},        /* RenderBasic */
    {0x9d28d752, tgl_compute},       /* ComputeBasic */
    {0x5c722170, dg2_render},        /* RenderBasic */
    {0x63177018, mtl_render},        /* RenderBasic */
    {0x762c9118, mtl_video_boxes},   /* MediaSet1 */
    {0x9bd729e3, mtl_video_engines}, /* MediaSet2 */
};

const struct connection *known_set_connections(uint32_t fingerprint)
{
    for (size_t i = 0; i < LENGTH(sets); i++)
        if (sets[i].fingerprint == fingerprint)
            return sets[i].connections;
    return NULL;
}
