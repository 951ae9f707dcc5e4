#include "sim/preload/known_sets.h"

#include "base/array.h"
#include "sim/preload/report.h"

#define B(number) (FIRST_B + (number))
#define C(number) (FIRST_C + (number))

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

static const struct connection xe2_video_decode[] = {
    {0, SIGNAL_MEDIA_READS, 1, 0, 0},
    {1, SIGNAL_MEDIA_WRITES, 1, 0, 0},
    {2, SIGNAL_VIDEO_BUSY, 1, 0, 0},
    {3, SIGNAL_MEDIA_READS, 1, 0, 0},
    {4, SIGNAL_MEDIA_WRITES, 1, 0, 0},
    {5, SIGNAL_ZERO, 1, 0, 0},
    {6, SIGNAL_ZERO, 1, 0, 0},
    {7, SIGNAL_ZERO, 1, 0, 0},
    {0},
};

static const struct connection xe2_video_enhance[] = {
    {0, SIGNAL_ZERO, 1, 0, 0},
    {1, SIGNAL_ZERO, 1, 0, 0},
    {2, SIGNAL_ZERO, 1, 0, 0},
    {3, SIGNAL_ZERO, 1, 0, 0},
    {4, SIGNAL_ZERO, 1, 0, 0},
    {5, SIGNAL_ZERO, 1, 0, 0},
    {0},
};

static const struct connection xe2_render[] = {
    {0, SIGNAL_CS_THREADS, 1, 3, 0},
    {5, SIGNAL_TEXEL_QUADS, 1, 0, 0},
    {6, SIGNAL_TEXEL_QUADS, 1, 0, 0},
    {7, SIGNAL_SEND, 1, 0, 0},
    {14, SIGNAL_OCCUPANCY, 1, 0, 0},
    {15, SIGNAL_EU_ACTIVE, 1, 0, 0},
    {16, SIGNAL_MEMORY_READS, 192, 0, 0},
    {17, SIGNAL_MEMORY_WRITES, 192, 0, 0},
    {18, SIGNAL_SLM_READS, 64, 0, 0},
    {19, SIGNAL_SLM_WRITES, 64, 0, 0},
    {20, SIGNAL_EU_STALL, 1, 0, 0},
    {21, SIGNAL_TEXEL_QUADS, 1, 4, 0},
    {24, SIGNAL_EU_ACTIVE, 1, 0, 0},
    {25, SIGNAL_FPU0, 1, 0, 0},
    {26, SIGNAL_FPU1, 1, 0, 0},
    {30, SIGNAL_SHADER_ACCESSES, 3, 2, 0},
    {31, SIGNAL_SHADER_ACCESSES, 1, 0, 0},
    {32, SIGNAL_BUSY, 1, 0, 0},
    {33, SIGNAL_VS_THREADS, 16, 0, 0},
    {34, SIGNAL_PIXEL_QUADS, 4, 0, 0},
    {35, SIGNAL_PIXEL_QUADS, 1, 0, 0},
    {36, SIGNAL_PIXEL_QUADS, 3, 0, 0},
    {37, SIGNAL_MEMORY_READS, 3, 0, 0},
    {38, SIGNAL_MEMORY_WRITES, 3, 0, 0},
    {39, SIGNAL_ZERO, 1, 0, 0},
    {40, SIGNAL_BUSY, 1, 0, 0},
    {41, SIGNAL_ZERO, 1, 0, 0},
    {57, SIGNAL_MEMORY_READS, 64, 0, 0},
    {58, SIGNAL_MEMORY_WRITES, 64, 0, 0},
    {0},
};

static const struct connection xe2_compute[] = {
    {0, SIGNAL_CS_THREADS, 1, 3, 0},
    {4, SIGNAL_EU_ACTIVE, 1, 0, 0},
    {5, SIGNAL_FPU0, 1, 0, 0},
    {6, SIGNAL_FPU1, 1, 0, 0},
    {8, SIGNAL_OCCUPANCY, 1, 0, 0},
    {9, SIGNAL_SHADER_ACCESSES, 1, 0, 0},
    {10, SIGNAL_SHADER_ACCESSES, 3, 2, 0},
    {13, SIGNAL_FPU_BOTH, 1, 0, 0},
    {21, SIGNAL_EU_ACTIVE, 1, 0, 0},
    {23, SIGNAL_EU_STALL, 1, 0, 0},
    {25, SIGNAL_FPU_BOTH, 1, 0, 0},
    {28, SIGNAL_SLM_READS, 64, 0, 0},
    {29, SIGNAL_SLM_WRITES, 64, 0, 0},
    {30, SIGNAL_MEMORY_READS, 192, 0, 0},
    {31, SIGNAL_MEMORY_WRITES, 192, 0, 0},
    {32, SIGNAL_BUSY, 1, 0, 0},
    {36, SIGNAL_MEMORY_READS, 1, 0, 0},
    {37, SIGNAL_MEMORY_READS, 2, 0, 0},
    {38, SIGNAL_MEMORY_READS, 3, 0, 0},
    {39, SIGNAL_MEMORY_WRITES, 3, 0, 0},
    {43, SIGNAL_MEMORY_READS, 64, 0, 0},
    {44, SIGNAL_MEMORY_WRITES, 64, 0, 0},
    {45, SIGNAL_MEMORY_READS, 2, 0, 0},
    {46, SIGNAL_MEMORY_WRITES, 2, 0, 0},
    {49, SIGNAL_ZERO, 1, 0, 0},
    {51, SIGNAL_ZERO, 1, 0, 0},
    {53, SIGNAL_BUSY, 1, 0, 0},
    {0},
};

static const struct {
    uint32_t fingerprint;
    const struct connection *connections;
} sets[] = {
    {0x8037bfaf, skl_render},        /* RenderBasic */
    {0x40506ec7, skl_compute},       /* ComputeBasic */
    {0x843f052c, tgl_render},        /* RenderBasic */
    {0x9d28d752, tgl_compute},       /* ComputeBasic */
    {0x5c722170, dg2_render},        /* RenderBasic */
    {0x63177018, mtl_render},        /* RenderBasic */
    {0x762c9118, mtl_video_boxes},   /* MediaSet1 */
    {0x9bd729e3, mtl_video_engines}, /* MediaSet2 */
    {0xe6789cd4, xe2_render},        /* Lunar Lake's RenderBasic */
    {0x7fa89b4b, xe2_render},        /* Battlemage's */
    {0x97d85cf5, xe2_compute},       /* Lunar Lake's ComputeBasic */
    {0x1202bd8c, xe2_compute},       /* Battlemage's */
    {0x63085ee6, xe2_video_decode},  /* Lunar Lake's MediaSet1 */
    {0xb64b2c58, xe2_video_decode},  /* Battlemage's */
    {0x5255db75, xe2_video_enhance}, /* MediaSet2 of both */
};

const struct connection *known_set_connections(uint32_t fingerprint)
{
    for (size_t i = 0; i < LENGTH(sets); i++)
        if (sets[i].fingerprint == fingerprint)
            return sets[i].connections;
    return NULL;
}
