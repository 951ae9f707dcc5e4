#include "base/array.h"
#include "platform/gpu.h"
#include "unit.h"

static struct error error;

TEST(platforms_are_found_by_id_name_and_family)
{
    const struct platform *tiger_lake = platform_by_pci_id(0x9a49);
    REQUIRE(tiger_lake);
    CU_ASSERT_STRING_EQUAL(tiger_lake->catalogue, "tglgt2");
    static const char *const names[] = {"tglgt2", "TGL", "Tiger Lake", "tiger-lake gt2"};
    for (size_t i = 0; i < LENGTH(names); i++)
        CU_ASSERT_PTR_EQUAL(platform_by_name(names[i], &error), tiger_lake);
    CU_ASSERT_STRING_EQUAL(platform_by_pci_id(0x1902)->catalogue, "");
    CU_ASSERT_STRING_EQUAL(platform_by_pci_id(0xfd81)->name, "ptl");
    CU_ASSERT_STRING_EQUAL(platform_by_pci_id(0x7d40)->catalogue, "mtlgt2");
    CU_ASSERT(platform_by_pci_id(0xd744)->borrows_sets && !tiger_lake->borrows_sets);
    CU_ASSERT_PTR_NULL(platform_by_pci_id(0));
    CU_ASSERT_PTR_NULL(platform_by_name("", &error));
    CU_ASSERT_PTR_NULL(platform_by_name("tigerlak", &error));
    CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "tigerlake"));

    const struct platform *platform;
    for (size_t i = 0; (platform = platform_at(i)); i++)
        CU_ASSERT_PTR_EQUAL(platform_by_name(platform->name, &error), platform);
}

TEST(a_topology_reads_back_and_is_refused_when_cut)
{
    struct topology written, read;
    topology_fill(&written, 3, 4, 8);
    written.eu_masks[1][2] = 0;
    written.eu_masks[2][3] = 0x7f;
    uint8_t bytes[TOPOLOGY_ENCODED_MAX];
    size_t size = topology_encode(&written, bytes);
    CU_ASSERT(topology_parse(&read, bytes, size, &error));
    CU_ASSERT(memcmp(&read, &written, sizeof read) == 0);
    CU_ASSERT(topology_eu_count(&read) == 87);
    while (size--)
        CU_ASSERT(!topology_parse(&read, bytes, size, &error) && !topology_eu_count(&read));
}

TEST(xe_perf_recorders_short_topology_is_read)
{
    /* It claims 5 slices but holds one, and gives EUs to the absent cores 2 and 3. */
    static const uint8_t bytes[] = {0, 0, 5, 0, 4, 0, 8, 0,    1,    0,    1,
                                    0, 2, 0, 1, 0, 1, 3, 0xff, 0xff, 0xff, 0xff};
    struct topology topology;
    CU_ASSERT(topology_parse(&topology, bytes, sizeof bytes, &error));
    CU_ASSERT(topology_eu_count(&topology) == 16);
}
