#include "metrics/variables.h"

#include <ctype.h>

#include "base/array.h"
#include "base/bytes.h"
#include "platform/memory_units.h"

enum { USUAL_CORES_PER_SLICE = 4, XE3_CORES_PER_SLICE = 6 };

/* The topology with its true slices. A core is a subslice, a dual subslice or an Xe core. */
struct shape {
    uint64_t cores[TOPOLOGY_SUBSLICES_MAX]; /* a mask for each slice */
    uint64_t slice_mask;                    /* 0 when the slices are unknown */
    uint64_t core_mask;                     /* all slices', side by side */
    uint32_t core_count, eu_count;
};

static unsigned int generation_of(const struct gpu *gpu)
{
    return gpu->platform ? gpu->platform->generation : 0;
}

/* The room that Intel's equations give each slice in $SubsliceMask. */
static unsigned int mask_bits_per_slice(unsigned int generation)
{
    if (generation >= GENERATION_11)
        return 8;
    return generation >= GENERATION_8 ? 3 : 2;
}

static void regroup_slices(struct shape *shape, const struct gpu *gpu)
{
    uint32_t per_slice = gpu->cores_per_slice;
    if (!per_slice && generation_of(gpu) < GENERATION_XE3P)
        per_slice =
            generation_of(gpu) < GENERATION_XE3 ? USUAL_CORES_PER_SLICE : XE3_CORES_PER_SLICE;
    memset(shape->cores, 0, sizeof shape->cores);
    for (size_t slice = 0; per_slice && slice * per_slice < TOPOLOGY_SUBSLICES_MAX; slice++)
        shape->cores[slice] = shape->core_mask >> slice * per_slice & low_bits(per_slice);
}

static struct shape shape_of(const struct gpu *gpu)
{
    const struct topology *topology = &gpu->topology;
    struct shape shape = {.eu_count = topology_eu_count(topology)};
    for (unsigned int slice = 0; slice < TOPOLOGY_SLICES_MAX; slice++) {
        shape.cores[slice] = topology_subslice_mask(topology, slice);
        shape.core_mask |= shape.cores[slice] << slice * mask_bits_per_slice(generation_of(gpu));
        shape.core_count += (uint32_t)__builtin_popcountll(shape.cores[slice]);
    }
    if (generation_of(gpu) >= GENERATION_DG2)
        regroup_slices(&shape, gpu);
    for (size_t slice = 0; slice < LENGTH(shape.cores); slice++)
        shape.slice_mask |= (uint64_t)(shape.cores[slice] != 0) << slice;
    return shape;
}

// clang-format off
enum fact {
    EU_COUNT, CORE_COUNT, SLICE_COUNT, EUS_PER_CORE, THREADS_PER_EU, SLICE_MASK, CORE_MASK,
    REPORT_CLOCK, MIN_FREQUENCY, MAX_FREQUENCY, L3_BANKS, COPY_ENGINES, COMPUTE_ENGINES,
    L3_NODES, SQIDIS, GEOMETRY_PIPES, PIXEL_PIPES, MEMORY_BANDWIDTH,
    NOT_REPORTED, /* by either kernel driver */
    REVISION, QUERY_MODE, /* for these, 0 is a value */
    FACT_COUNT
};
// clang-format on

static const struct {
    const char *name;
    enum fact fact;
} variables[] = {
    {"EuCoresTotalCount", EU_COUNT},
    {"VectorEngineTotalCount", EU_COUNT},
    {"EuSubslicesTotalCount", CORE_COUNT},
    {"EuDualSubslicesTotalCount", CORE_COUNT},
    {"XeCoreTotalCount", CORE_COUNT},
    {"EuSlicesTotalCount", SLICE_COUNT},
    {"SliceTotalCount", SLICE_COUNT},
    {"VectorEnginePerXeCoreCount", EUS_PER_CORE},
    {"EuThreadsCount", THREADS_PER_EU},
    {"VectorEngineThreadsCount", THREADS_PER_EU},
    {"SliceMask", SLICE_MASK},
    {"GtSliceMask", SLICE_MASK},
    {"SubsliceMask", CORE_MASK},
    {"GtSubsliceMask", CORE_MASK},
    {"DualSubsliceMask", CORE_MASK},
    {"GtDualSubsliceMask", CORE_MASK},
    {"XeCoreMask", CORE_MASK},
    {"GtXeCoreMask", CORE_MASK},
    {"GpuTimestampFrequency", REPORT_CLOCK},
    {"GpuMinFrequency", MIN_FREQUENCY},
    {"GpuMaxFrequency", MAX_FREQUENCY},
    {"GpuPeakMemoryBandwidth", MEMORY_BANDWIDTH},
    {"L3BankTotalCount", L3_BANKS},
    {"CopyEngineTotalCount", COPY_ENGINES},
    {"ComputeEngineTotalCount", COMPUTE_ENGINES},
    {"SkuRevisionId", REVISION},
    {"QueryMode", QUERY_MODE},
    {"L3NodeTotalCount", L3_NODES},
    {"SqidiTotalCount", SQIDIS},
    {"GeometryPipeTotalCount", GEOMETRY_PIPES},
    {"DepthPipeTotalCount", PIXEL_PIPES},
    {"ColorPipeTotalCount", PIXEL_PIPES},
    /* IGT counts cores for this one and Mesa EUs; which is right is not known. */
    {"EuDualSubslicesSlice0123Count", NOT_REPORTED},
};

static struct number fact_value(enum fact fact, const struct gpu *gpu)
{
    struct shape shape = shape_of(gpu);
    uint32_t usual_threads = gpu->platform ? gpu->platform->threads_per_eu : 0;
    uint64_t slices = (uint64_t)__builtin_popcountll(shape.slice_mask);
    uint64_t geometry_pipes = generation_of(gpu) >= GENERATION_XE2 ? slices : 0;
    struct memory_units memory = memory_units_of(gpu);
    const uint64_t facts[FACT_COUNT] = {
        [EU_COUNT] = shape.eu_count,
        [CORE_COUNT] = shape.core_count,
        [SLICE_COUNT] = slices,
        [EUS_PER_CORE] = shape.core_count ? shape.eu_count / shape.core_count : 0,
        [THREADS_PER_EU] = gpu->threads_per_eu ? gpu->threads_per_eu : usual_threads,
        [SLICE_MASK] = shape.slice_mask,
        [CORE_MASK] = shape.core_mask,
        [REPORT_CLOCK] = gpu->report_clock_hz,
        [MIN_FREQUENCY] = gpu->min_frequency_hz,
        [MAX_FREQUENCY] = gpu->max_frequency_hz,
        [L3_BANKS] = gpu->l3_banks,
        [COPY_ENGINES] = memory.copy_engines,
        [COMPUTE_ENGINES] = gpu->compute_engines,
        [L3_NODES] = memory.l3_nodes,
        [SQIDIS] = memory.sqidis,
        [GEOMETRY_PIPES] = geometry_pipes,
        [PIXEL_PIPES] = 2 * geometry_pipes,
        [MEMORY_BANDWIDTH] = gpu->memory_bandwidth,
        [REVISION] = gpu->revision,
    };
    return facts[fact] || fact >= REVISION ? number_integer(facts[fact]) : number_unknown();
}

/* Steps over `word` and the number after it. */
static bool take_numbered(const char **text, const char *word, unsigned long *index)
{
    size_t length = strlen(word);
    if (strncasecmp(*text, word, length) != 0 || !isdigit((unsigned char)(*text)[length]))
        return false;
    char *end;
    *index = strtoul(*text + length, &end, 10);
    *text = end;
    return true;
}

static struct number bit_of(uint64_t mask, unsigned long bit, bool is_known)
{
    return is_known ? number_integer(bit < 64 && (mask >> bit & 1)) : number_unknown();
}

/* GtXeCoreN, GtSliceN, GtSliceNXeCoreM and GtSliceNDualSubsliceM: whether that unit is there. */
static bool presence_value(const char *name, const struct gpu *gpu, struct number *number)
{
    if (strncasecmp(name, "Gt", 2) != 0)
        return false;
    struct shape shape = shape_of(gpu);
    unsigned long slice, core;
    if (take_numbered(&name, "GtXeCore", &core))
        *number = bit_of(shape.core_mask, core, shape.core_mask);
    else if (!take_numbered(&name, "GtSlice", &slice))
        return false;
    else if (take_numbered(&name, "XeCore", &core) || take_numbered(&name, "DualSubslice", &core))
        *number =
            bit_of(slice < LENGTH(shape.cores) ? shape.cores[slice] : 0, core, shape.slice_mask);
    else
        *number = bit_of(shape.slice_mask, slice, shape.slice_mask);
    return *name == '\0';
}

bool variable_value(const char *name, const struct gpu *gpu, struct number *number)
{
    for (size_t i = 0; i < LENGTH(variables); i++)
        if (strcasecmp(variables[i].name, name) == 0) {
            *number = fact_value(variables[i].fact, gpu);
            return true;
        }
    return presence_value(name, gpu, number);
}

void variables_offer(struct suggestions *suggestions)
{
    for (size_t i = 0; i < LENGTH(variables); i++)
        suggestions_offer(suggestions, variables[i].name);
}
