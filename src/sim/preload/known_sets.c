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
