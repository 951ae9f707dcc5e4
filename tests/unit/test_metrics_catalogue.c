#include <glob.h>
#include <stdio.h>

#include "metrics/basic.h"
#include "metrics/catalogue.h"
#include "metrics/evaluator.h"
#include "metrics/registers.h"
#include "metrics/set_xml.h"
#include "unit.h"

#define CATALOGUE SHARED_DATA "catalogue"

static struct error error;

struct outcome {
    size_t count;
    struct column columns[SET_METRICS_MAX];
    struct value values[SET_METRICS_MAX];
    struct evaluator *evaluator; /* owns some of the columns' text */
};

/* Runs the set on a full part, with the same seeded counters each time. */
static struct outcome *evaluate(const struct metric_set *set, const struct platform *platform,
                                struct register_config *config)
{
    struct gpu gpu = {.platform = platform,
                      .report_clock_hz = 19200000,
                      .revision = 7,
                      .cores_per_slice = 4,
                      .l3_banks = 8,
                      .l3_bank_mask = 0xff,
                      .compute_engines = 1,
                      .memory_bandwidth = 100000000000};
    topology_fill(&gpu.topology, platform->typical_slices, platform->typical_subslices,
                  platform->typical_eus);
    struct outcome *outcome = malloc(sizeof *outcome);
    REQUIRE(outcome);
    outcome->evaluator = evaluator_new(set, &gpu, oa_layout_for(platform, set->unit), &error);
    if (!outcome->evaluator || (config && !register_config_build(config, set, &gpu, &error))) {
        puts(error.message);
        REQUIRE(false);
    }
    const struct column *columns = evaluator_columns(outcome->evaluator, &outcome->count);
    memcpy(outcome->columns, columns, outcome->count * sizeof *columns);
    struct counter_sums sums;
    uint64_t seed = 1;
    for (size_t i = 0; i < SLOTS_MAX; i++)
        sums.slots[i] = 1000000 + unit_random(&seed) % 1000000000;
    evaluator_run(outcome->evaluator, &sums, outcome->values);
    return outcome;
}

static void outcome_free(struct outcome *outcome)
{
    evaluator_free(outcome->evaluator);
    free(outcome);
}

static struct value value_of(const struct outcome *outcome, const char *name)
{
    for (size_t i = 0; i < outcome->count; i++)
        if (strcmp(outcome->columns[i].name, name) == 0)
            return outcome->values[i];
    return value_unknown();
}

static void check_set(const struct metric_set *set)
{
    const struct platform *platform = platform_by_name(set->chipset, &error);
    REQUIRE(platform);
    struct register_config config;
    struct outcome *outcome = evaluate(set, platform, &config);
    CU_ASSERT(value_known(value_of(outcome, "GpuTime")));
    for (size_t i = 0; i < outcome->count; i++) {
        if (value_known(outcome->values[i]))
            continue;
        /* Only Xe2's counts of units that the kernel does not report may leave a gap. */
        const struct metric *metric = metric_set_find(set, outcome->columns[i].name);
        REQUIRE(metric);
        CU_ASSERT(strstr(metric->equation, "PipeTotalCount") ||
                  strstr(metric->equation, "$SqidiTotalCount") ||
                  strstr(metric->equation, "$L3NodeTotalCount"));
    }
    outcome_free(outcome);
    register_config_free(&config);
}

static size_t check_folder(const char *pattern)
{
    glob_t files;
    REQUIRE(glob(pattern, 0, NULL, &files) == 0);
    set_list sets = {0};
    for (size_t i = 0; i < files.gl_pathc; i++)
        CU_ASSERT(sets_read_file(files.gl_pathv[i], &(struct set_filter){.takes_all = true}, &sets,
                                 &error));
    globfree(&files);
    ARRAY_FOREACH (set, &sets)
        check_set(*set);
    size_t count = sets.count;
    set_list_free(&sets);
    return count;
}

TEST(every_set_of_intels_loads_and_evaluates)
{
    if (!unit_has_data(CATALOGUE))
        return;
    CU_ASSERT(check_folder(CATALOGUE "/i915/*.xml") == 810);
    CU_ASSERT(check_folder(CATALOGUE "/xe/*.xml") == 64);
}

TEST(a_set_sought_by_name_is_the_one_that_a_full_read_gives)
{
    if (!unit_has_data(CATALOGUE))
        return;
    const char *path = CATALOGUE "/i915/oa-mtlgt2.xml";
    set_list all = {0};
    REQUIRE(sets_read_file(path, &(struct set_filter){.takes_all = true}, &all, &error));
    ARRAY_FOREACH (expected, &all) {
        set_list found = {0};
        sets_read_file(path, &(struct set_filter){.name = (*expected)->name}, &found, &error);
        REQUIRE(found.count == 1);
        CU_ASSERT(found.items[0]->line == (*expected)->line);
        CU_ASSERT_STRING_EQUAL(found.items[0]->definition, (*expected)->definition);
        set_list_free(&found);
    }
    set_list_free(&all);
}

static bool writes(const struct register_config *config, size_t list, struct register_write wanted)
{
    ARRAY_FOREACH (write, &config->lists[list])
        if (write->address == wanted.address && write->value == wanted.value)
            return true;
    return false;
}

static void check_start_triggers(const struct register_config *config,
                                 const struct platform *platform)
{
    uint32_t first = platform->generation < GENERATION_12 ? 0x2714 : 0xd904;
    CU_ASSERT(writes(config, REGISTERS_BOOLEAN, (struct register_write){first, 1 << 23}));
    CU_ASSERT(writes(config, REGISTERS_BOOLEAN, (struct register_write){first + 16, 1 << 23}));
}

static void compare_with_intels(const struct platform *platform)
{
    struct catalogue_query query = {.folder = CATALOGUE, .platform = platform};
    bool follows_compute =
        platform->generation == GENERATION_PONTE_VECCHIO || platform->generation >= GENERATION_XE2;
    struct metric_set *sets[] = {
        catalogue_load(&query, "basic", &error),
        catalogue_load(&query, follows_compute ? "ComputeBasic" : "RenderBasic", &error)};
    REQUIRE(sets[0] && sets[1]);
    struct register_config configs[2];
    struct outcome *ours = evaluate(sets[0], platform, &configs[0]);
    struct outcome *intels = evaluate(sets[1], platform, &configs[1]);
    size_t compared = 0;
    for (size_t i = 0; i < ours->count; i++) {
        struct value expected = value_of(intels, ours->columns[i].name);
        compared += value_known(expected);
        CU_ASSERT(!value_known(expected) ||
                  value_as_real(expected) == value_as_real(ours->values[i]));
    }
    CU_ASSERT(compared >= 8);
    /* 0xe65c selects only A19 and A20, which Basic does not read. */
    ARRAY_FOREACH (write, &configs[1].lists[REGISTERS_FLEX])
        CU_ASSERT(write->address == 0xe65c || writes(&configs[0], REGISTERS_FLEX, *write));
    if (platform->generation < GENERATION_XE2)
        check_start_triggers(&configs[0], platform);
    else
        ARRAY_FOREACH (write, &configs[0].lists[REGISTERS_BOOLEAN])
            CU_ASSERT(writes(&configs[1], REGISTERS_BOOLEAN, *write));
    outcome_free(ours);
    outcome_free(intels);
    for (size_t i = 0; i < LENGTH(sets); i++) {
        register_config_free(&configs[i]);
        metric_set_free(sets[i]);
    }
}

TEST(basic_agrees_with_intels_set_on_every_platform)
{
    if (!unit_has_data(CATALOGUE))
        return;
    const struct platform *platform;
    for (size_t i = 0; (platform = platform_at(i)); i++)
        if (basic_set_exists(platform) && *platform->catalogue && !platform->has_whole_eu_events)
            compare_with_intels(platform);
}

TEST(a_definition_reads_back_the_same)
{
    const struct platform *platform;
    for (size_t i = 0; (platform = platform_at(i)); i++) {
        struct metric_set *set = basic_set_load(platform, &error);
        REQUIRE(set);
        struct metric_set *again =
            metric_set_parse(set->definition, strlen(set->definition), "recording", &error);
        REQUIRE(again);
        CU_ASSERT(again->metrics.count == set->metrics.count);
        CU_ASSERT_STRING_EQUAL(again->definition, set->definition);
        metric_set_free(set);
        metric_set_free(again);
    }
}

TEST(a_missing_set_leaves_only_what_no_set_can_change)
{
    static const struct {
        const char *platform;
        enum oa_unit unit;
        bool has_clocks, has_busy;
    } cases[] = {{"tgl", OA_UNIT_RENDER, true, true},
                 {"mtl", OA_UNIT_MEDIA, true, false},
                 {"lnl", OA_UNIT_RENDER, true, false},
                 {"hsw", OA_UNIT_RENDER, false, false}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const struct platform *platform = platform_by_name(cases[i].platform, &error);
        struct catalogue_query query = {.folder = "tests", .platform = platform};
        struct warnings warnings = {0};
        struct metric_set *set = catalogue_load_recorded(
            &query, "Other", "guid", oa_layout_for(platform, cases[i].unit), &warnings, &error);
        REQUIRE(set && warnings.count == 1);
        CU_ASSERT_PTR_NOT_NULL(strstr(warnings.items[0].message, "gpuprof-fetch-catalogue"));
        CU_ASSERT_STRING_EQUAL(set->name, "Other");
        struct outcome *outcome = evaluate(set, platform, NULL);
        CU_ASSERT(value_known(value_of(outcome, "GpuTime")));
        CU_ASSERT(value_known(value_of(outcome, "GpuCoreClocks")) == cases[i].has_clocks);
        CU_ASSERT(value_known(value_of(outcome, "GpuBusy")) == cases[i].has_busy);
        CU_ASSERT_FALSE(value_known(value_of(outcome, "EuActive")));
        outcome_free(outcome);
        metric_set_free(set);
    }
}

TEST(a_recorded_set_of_another_version_is_used_with_a_warning)
{
    const struct platform *platform = platform_by_name("tgl", &error);
    struct warnings warnings = {0};
    struct metric_set *set = catalogue_load_recorded(
        &(struct catalogue_query){.folder = "tests", .platform = platform}, "Basic", "other",
        oa_layout_for(platform, OA_UNIT_RENDER), &warnings, &error);
    REQUIRE(set);
    CU_ASSERT(metric_set_find(set, "EuActive") && warnings_find(&warnings, WARN_SET_DIFFERS));
    metric_set_free(set);
}
