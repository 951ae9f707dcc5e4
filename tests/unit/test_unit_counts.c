#include "base/array.h"
#include "metrics/variables.h"
#include "recording/header.h"
#include "unit.h"

enum { UNKNOWN = -1 };

static int64_t count(const struct gpu *gpu, const char *variable)
{
    struct number number;
    REQUIRE(variable_value(variable, gpu, &number));
    return number.is_real ? UNKNOWN : (int64_t)number.integer;
}

static struct gpu part(uint32_t pci_id, unsigned int cores)
{
    struct gpu gpu = {.pci_id = pci_id, .platform = platform_by_pci_id(pci_id)};
    topology_fill(&gpu.topology, 1, cores, 8);
    return gpu;
}

static struct gpu read_header(const char *json)
{
    struct recording_header header = {0};
    struct error error;
    REQUIRE(recording_header_from_json(&header, (const uint8_t *)json, strlen(json), &error));
    return header.streams->gpu;
}

TEST(memory_units_follow_the_l3_bank_mask)
{
    static const struct {
        uint32_t pci_id;
        uint64_t mask;
        int64_t nodes, sqidis, copy_engines;
    } cases[] = {
        {0xe20b, 0xffffff, 6, 6, 3},
        {0xe20c, 0xff0fff, 5, 5, 3},
        {0xe223, 0x77777777, 8, 8, 4},
        {0x64a0, 0xff, 2, 2, 1},
        {0x64a0, 0xf0f0, 2, 2, 2},
        {0xb080, 0xf, 1, 1, 1},
        {0xb0a0, 0xf, 1, 2, 1},
        {0xfd80, 0, UNKNOWN, 2, UNKNOWN},
        {0xe20b, 0, UNKNOWN, UNKNOWN, UNKNOWN},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct gpu gpu = part(cases[i].pci_id, 8);
        gpu.l3_bank_mask = cases[i].mask;
        CU_ASSERT(count(&gpu, "L3NodeTotalCount") == cases[i].nodes);
        CU_ASSERT(count(&gpu, "SqidiTotalCount") == cases[i].sqidis);
        CU_ASSERT(count(&gpu, "CopyEngineTotalCount") == cases[i].copy_engines);
    }
}

TEST(pipes_follow_the_slices)
{
    static const struct {
        uint32_t pci_id, cores;
        int64_t slices;
    } cases[] = {{0xe20b, 20, 5}, {0xe20c, 18, 5}, {0x64a0, 8, 2}, {0xb080, 12, 2}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct gpu gpu = part(cases[i].pci_id, cases[i].cores);
        CU_ASSERT(count(&gpu, "GeometryPipeTotalCount") == cases[i].slices);
        CU_ASSERT(count(&gpu, "DepthPipeTotalCount") == 2 * cases[i].slices);
        CU_ASSERT(count(&gpu, "ColorPipeTotalCount") == 2 * cases[i].slices);
    }
}

TEST(intel_gives_these_rules_only_from_xe2_on)
{
    struct gpu gpu = part(0x56a0, 32);
    gpu.l3_bank_mask = 0xffffffff;
    CU_ASSERT(count(&gpu, "L3NodeTotalCount") == UNKNOWN);
    CU_ASSERT(count(&gpu, "DepthPipeTotalCount") == UNKNOWN);
}

TEST(a_recording_keeps_the_mask)
{
    struct recording_header header = {.streams[0].gpu = part(0xe223, 32)};
    header.streams->gpu.l3_bank_mask = 0xf000000000007777;
    char *json = recording_header_to_json(&header);
    REQUIRE(json);
    CU_ASSERT(read_header(json).l3_bank_mask == header.streams->gpu.l3_bank_mask);
    free(json);
}

TEST(a_count_of_banks_settles_the_nodes_only_of_a_full_die)
{
    static const struct {
        const char *json;
        int64_t nodes;
    } cases[] = {
        {"{\"format\":1,\"platform\":\"bmg\",\"pci_id\":57867,\"l3_banks\":24}", 6},
        {"{\"format\":1,\"platform\":\"lnl\",\"pci_id\":25760,\"l3_banks\":8}", 2},
        {"{\"format\":1,\"platform\":\"bmg\",\"pci_id\":57867,\"l3_banks\":12}", UNKNOWN},
        {"{\"format\":1,\"platform\":\"bmg\",\"pci_id\":57891,\"l3_banks\":24}", UNKNOWN},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct gpu gpu = read_header(cases[i].json);
        CU_ASSERT(count(&gpu, "L3NodeTotalCount") == cases[i].nodes);
    }
}
