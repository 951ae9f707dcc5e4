#include <stdio.h>

#include "base/text.h"
#include "metrics/evaluator.h"
#include "metrics/registers.h"
#include "unit.h"

static struct error error;

static struct gpu full_gpu(const char *name)
{
    const struct platform *platform = platform_by_name(name, &error);
    REQUIRE(platform);
    struct gpu gpu = {.platform = platform, .report_clock_hz = 19200000};
    topology_fill(&gpu.topology, platform->typical_slices, platform->typical_subslices,
                  platform->typical_eus);
    return gpu;
}

static struct metric_set *parse(const char *elements)
{
    char xml[8192];
    snprintf(xml, sizeof xml, "<set symbol_name='S'>\n%s</set>", elements);
    struct metric_set *set = metric_set_parse(xml, strlen(xml), "s.xml", &error);
    REQUIRE(set);
    return set;
}

/* The value of the first column, with B0 and B1 as given. */
static struct value evaluate_on(const struct gpu *gpu, const char *type, const char *equation,
                                uint64_t b0, uint64_t b1)
{
    char counter[512];
    snprintf(counter, sizeof counter, "<counter symbol_name='M' data_type='%s' equation='%s'/>",
             type, equation);
    struct metric_set *set = parse(counter);
    const struct oa_layout *layout = oa_layout_for(gpu->platform, OA_UNIT_RENDER);
    struct evaluator *evaluator = evaluator_new(set, gpu, layout, &error);
    REQUIRE(evaluator);
    struct counter_sums sums = {0};
    int slot = MAX(oa_layout_slot(layout, BANK_B, 0), 0);
    sums.slots[slot] = b0;
    sums.slots[slot + 1] = b1;
    sums.slots[1] = 1; /* clocks and time, lest the common names force a run in full */
    sums.slots[SLOT_TIME] = 1;
    struct value values[8];
    evaluator_run(evaluator, &sums, values);
    evaluator_free(evaluator);
    metric_set_free(set);
    return values[0];
}

static struct value evaluate(const char *type, const char *equation, uint64_t b0, uint64_t b1)
{
    struct gpu gpu = full_gpu("tgl");
    return evaluate_on(&gpu, type, equation, b0, b1);
}

static bool is_integer(struct value value, uint64_t expected)
{
    return value.kind == VALUE_INTEGER && value.integer == expected;
}

TEST(integers_truncate_stop_at_zero_and_never_overflow)
{
    static const struct {
        const char *equation;
        uint64_t b0, b1, expected;
    } cases[] = {
        {"B 0 READ B 1 READ UDIV", 7, 2, 3},
        {"B 0 READ B 1 READ USUB", 2, 7, 0},
        {"B 0 READ 1000000000 UMUL B 1 READ UDIV", 36000000000000, 30000000000000, 1200000000},
        {"B 0 READ B 1 READ UADD 2 UDIV", UINT64_MAX, UINT64_MAX, UINT64_MAX},
        {"B 0 READ 1 100 &lt;&lt; UADD 99 >>", 5, 0, 2},
        {"B 0 READ B 1 READ FDIV 100 UMUL", 1, 8, 12},
        {"B 0 READ B 1 READ FSUB 100 UMUL", 1, 8, 0},
        {"B 0 READ 2.9 UDIV", 10, 0, 5},
        {"b 0 read  0x0f and  B 1 READ umin", 0xfc, 99, 12},
        {"B 0 READ 3 UGTE B 1 READ 3 ULT &amp;&amp;", 3, 2, 1},
        {"010", 0, 0, 10},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        CU_ASSERT(is_integer(evaluate("uint64", cases[i].equation, cases[i].b0, cases[i].b1),
                             cases[i].expected));
    CU_ASSERT(evaluate("uint64", "B 0 READ 4 UMUL", UINT64_C(1) << 63, 0).real == 0x1p65);
}

TEST(a_division_by_zero_stays_unknown_through_every_operator)
{
    static const char *const divisions[] = {"UDIV", "FDIV"};
    static const char *const sequels[] = {"%s",        "%s 0 UMUL", "%s 5 FMAX", "5 %s FMAX",
                                          "%s 5 FMIN", "1 %s FDIV", "%s 0 AND",  "%s 1 UMIN"};
    for (size_t i = 0; i < LENGTH(divisions) * LENGTH(sequels); i++) {
        const char *sequel = sequels[i / 2];
        int before = (int)strcspn(sequel, "%");
        char equation[128];
        snprintf(equation, sizeof equation, "%.*sB 0 READ B 1 READ %s%s", before, sequel,
                 divisions[i % 2], sequel + before + 2);
        CU_ASSERT_FALSE(value_known(evaluate("float", equation, 5, 0)));
        CU_ASSERT_FALSE(value_known(evaluate("uint64", equation, 5, 0)));
        CU_ASSERT(value_known(evaluate("float", equation, 5, 1)));
    }
}

/* Counters take the 64-bit path; the same numbers as constants are folded in full. */
TEST(the_quick_path_agrees_with_full_arithmetic)
{
    static const char *const operators[] = {"UADD", "USUB", "UMUL", "UDIV", "UMIN", "AND",
                                            ">>",   "FADD", "FSUB", "FMUL", "FDIV", "FMAX"};
    uint64_t seed = 5;
    for (size_t round = 0; round < 600; round++) {
        unsigned long long x = unit_random(&seed), y = unit_random(&seed);
        x >>= unit_random(&seed) % 64;
        y >>= unit_random(&seed) % 64;
        const char *first = operators[unit_random(&seed) % LENGTH(operators)];
        const char *second = operators[unit_random(&seed) % LENGTH(operators)];
        const char *type = round % 2 ? "float" : "uint64";
        char counted[128], folded[128];
        snprintf(counted, sizeof counted, "B 0 READ B 1 READ %s B 1 READ %s", first, second);
        snprintf(folded, sizeof folded, "%llu %llu %s %llu %s", x, y, first, y, second);
        struct value quick = evaluate(type, counted, x, y), full = evaluate(type, folded, 0, 0);
        CU_ASSERT(quick.kind == full.kind && (!value_known(full) || quick.integer == full.integer));
    }
}

static bool variable_is(const struct gpu *gpu, const char *name, uint64_t expected)
{
    return is_integer(evaluate_on(gpu, "uint64", name, 0, 0), expected);
}

TEST(slices_are_regrouped_where_the_kernel_hides_them)
{
    struct gpu gpu = full_gpu("dg2");
    memset(gpu.topology.eu_masks[0], 0, 5 * sizeof gpu.topology.eu_masks[0][0]);
    CU_ASSERT(variable_is(&gpu, "$SliceMask", 0xfe));
    CU_ASSERT(variable_is(&gpu, "$SliceTotalCount", 7));
    CU_ASSERT(variable_is(&gpu, "$GtSlice0", 0));
    CU_ASSERT(variable_is(&gpu, "$GtSlice1XeCore0", 0));
    CU_ASSERT(variable_is(&gpu, "$GtSlice1XeCore1", 1));
    CU_ASSERT(variable_is(&gpu, "$GtXeCore4", 0));
    CU_ASSERT(variable_is(&gpu, "$GtXeCore5", 1));
    CU_ASSERT(variable_is(&gpu, "$XeCoreMask 1 AND", 0));
    CU_ASSERT(variable_is(&gpu, "$VectorEnginePerXeCoreCount", 16));
    gpu = full_gpu("sklgt3");
    CU_ASSERT(variable_is(&gpu, "$SubsliceMask", 0x3f));
}

TEST(a_fact_that_the_gpu_does_not_supply_is_unknown)
{
    struct gpu gpu = full_gpu("bmg");
    CU_ASSERT(variable_is(&gpu, "$VectorEngineThreadsCount", 8));
    CU_ASSERT_FALSE(value_known(evaluate_on(&gpu, "uint64", "$SqidiTotalCount 0 UMUL", 0, 0)));
    CU_ASSERT_FALSE(value_known(evaluate_on(&gpu, "uint64", "$L3BankTotalCount", 0, 0)));
    gpu.l3_banks = 18;
    CU_ASSERT(variable_is(&gpu, "$L3BankTotalCount", 18));
    gpu.topology = (struct topology){0};
    CU_ASSERT_FALSE(value_known(evaluate_on(&gpu, "uint64", "$GtXeCore0", 0, 0)));
}

TEST(a_chain_of_references_is_refused_in_either_order)
{
    struct gpu gpu = full_gpu("tgl");
    for (int step = -1; step <= 1; step += 2) {
        char elements[8000] = "<counter symbol_name='M0' equation='1'/>"
                              "<counter symbol_name='M99' equation='1'/>";
        for (int i = 1; i < 99; i++)
            text_append(elements, sizeof elements, "<counter symbol_name='M%d' equation='$M%d'/>\n",
                        i, i + step);
        struct metric_set *set = parse(elements);
        CU_ASSERT_PTR_NULL(
            evaluator_new(set, &gpu, oa_layout_for(gpu.platform, OA_UNIT_RENDER), &error));
        CU_ASSERT(strstr(error.message, "s.xml:") && strstr(error.message, "too deep"));
        metric_set_free(set);
    }
}

TEST(the_uuid_follows_the_registers_that_apply)
{
    struct metric_set *set =
        parse("<register_config type='NOA'><register address='0x9888' value='1'/></register_config>"
              "<register_config type='NOA' availability='$SliceMask 2 AND'>"
              "<register address='0x9888' value='2'/></register_config>");
    struct gpu gpus[] = {full_gpu("sklgt2"), full_gpu("sklgt3"), full_gpu("sklgt4")};
    struct register_config configs[LENGTH(gpus)];
    for (size_t i = 0; i < LENGTH(gpus); i++)
        REQUIRE(register_config_build(&configs[i], set, &gpus[i], &error));
    CU_ASSERT(configs[0].lists[REGISTERS_MUX].count == 1);
    CU_ASSERT(configs[1].lists[REGISTERS_MUX].count == 2);
    CU_ASSERT(strlen(configs[0].uuid) == UUID_LENGTH);
    CU_ASSERT_STRING_NOT_EQUAL(configs[0].uuid, configs[1].uuid);
    CU_ASSERT_STRING_EQUAL(configs[1].uuid, configs[2].uuid);
    for (size_t i = 0; i < LENGTH(gpus); i++)
        register_config_free(&configs[i]);
    gpus[0].topology = (struct topology){0};
    CU_ASSERT_FALSE(register_config_build(&configs[0], set, &gpus[0], &error));
    metric_set_free(set);
}
