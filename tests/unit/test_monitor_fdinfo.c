#include "source/monitor/fdinfo.h"
#include "unit.h"

static struct fdinfo parse(const char *text)
{
    struct fdinfo info;
    fdinfo_parse(&info, text, strlen(text));
    return info;
}

TEST(longer_prefixes_are_not_taken_for_shorter_ones)
{
    struct fdinfo info = parse("drm-driver:\txe\ndrm-client-id:\t7\ndrm-pdev:\t0000:03:00.0\n"
                               "drm-total-vram0:\t3 MiB\ndrm-cycles-vecs:\t10\n"
                               "drm-total-cycles-vecs:\t900\ndrm-engine-capacity-vecs:\t2\n");
    CU_ASSERT_STRING_EQUAL(info.driver, "xe");
    CU_ASSERT_STRING_EQUAL(info.address, "0000:03:00.0");
    CU_ASSERT(info.client_id.integer == 7 && info.engine_count == 1 && info.region_count == 1);
    const struct fdinfo_engine *engine = info.engines;
    CU_ASSERT_STRING_EQUAL(engine->name, "video-enhance");
    CU_ASSERT(engine->capacity == 2 && !value_known(engine->busy_ns));
    CU_ASSERT(engine->cycles.integer == 10 && engine->total_cycles.integer == 900);
}

TEST(memory_is_the_same_in_every_unit)
{
    const char *const lines[] = {"drm-resident-gtt:\t2097152", "drm-resident-gtt: 2048 KiB\r\n",
                                 "drm-resident-gtt:\t2 MiB \n"};
    for (size_t i = 0; i < LENGTH(lines); i++)
        CU_ASSERT(parse(lines[i]).memory[0].resident_bytes.integer == 2 << 20);
}

TEST(the_old_memory_key_stands_in_for_resident_and_never_adds_to_it)
{
    const char *const texts[] = {"drm-resident-vram:\t8 KiB\ndrm-memory-vram:\t9 KiB\n",
                                 "drm-memory-vram:\t9 KiB\ndrm-resident-vram:\t8 KiB\n",
                                 "drm-memory-vram:\t8 KiB\n"};
    for (size_t i = 0; i < LENGTH(texts); i++) {
        struct fdinfo info = parse(texts[i]);
        CU_ASSERT(info.region_count == 1 && info.memory[0].resident_bytes.integer == 8192);
        CU_ASSERT(!value_known(info.memory[0].total_bytes));
    }
}

TEST(malformed_amounts_are_unknown)
{
    struct fdinfo info = parse("drm-engine-a:\t-5 ns\ndrm-engine-b:\t5 furlongs\ndrm-engine-c:\n"
                               "drm-engine-d:\t99999999999999999999 ns\ndrm-engine-:\t1 ns\n"
                               "drm-total-e:\t18446744073709551615 MiB\ndrm-engine-f\n");
    CU_ASSERT(info.engine_count == 0 && info.region_count == 0);
    CU_ASSERT(parse("drm-engine-capacity-video:\t0\n").engines[0].capacity == 1);
}

TEST(any_bytes_stay_within_the_tables)
{
    static const char *const pieces[] = {
        "\ndrm-engine-", "\ndrm-total-", ": 1\n", "a", "\xff", "b"};
    uint64_t seed = 1;
    char text[8192], *end = text;
    while (end < text + sizeof text - 16)
        end = stpcpy(end, pieces[unit_random(&seed) % LENGTH(pieces)]);
    struct fdinfo info = parse(text);
    CU_ASSERT(info.engine_count == ENGINES_MAX && info.region_count == REGIONS_MAX);
    for (size_t i = 0; i < info.engine_count; i++)
        CU_ASSERT(!strchr(info.engines[i].name, '\xff'));
}

TEST(both_intel_drivers_give_the_same_classes_in_the_same_order)
{
    struct fdinfo xe = parse("drm-cycles-rcs: 0\ndrm-cycles-vcs: 0\ndrm-cycles-bcs: 0\n");
    struct fdinfo i915 =
        parse("drm-engine-render: 0 ns\ndrm-engine-copy: 0 ns\ndrm-engine-video: 0 ns\n");
    CU_ASSERT(xe.engine_count == 3 && i915.engine_count == 3);
    for (size_t i = 0; i < xe.engine_count; i++)
        CU_ASSERT_STRING_EQUAL(xe.engines[i].name, i915.engines[i].name);
}
