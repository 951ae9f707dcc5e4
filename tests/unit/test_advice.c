#include <stdio.h>

#include "analysis/advice.h"
#include "base/text.h"
#include "metrics/catalogue.h"
#include "metrics/evaluator.h"
#include "metrics/set_xml.h"
#include "unit.h"

#define CATALOGUE SHARED_DATA "catalogue"

static struct error error;

struct estimate {
    double value, doubt;
};

/* What limits a kernel on NVIDIA's Basic set, with its busy time withheld; "" for nothing. */
static const char *limit(struct estimate matrix, struct estimate memory, struct estimate occupancy)
{
    static const struct column columns[] = {
        COLUMN("", "MatrixOfPeak", "", "percent", ""),
        COLUMN("", "MemoryOfPeak", "", "percent", ""),
        COLUMN("", "SmOccupancy", "", "percent", ""),
        COLUMN("", "SmActive", "", "percent", ""),
        COLUMN("", "GpuUtilization", "", "percent", ""),
    };
    const struct estimate estimates[] = {matrix, memory, occupancy, {98, 1}, {NAN, NAN}};
    struct value values[LENGTH(columns)], doubts[LENGTH(columns)];
    for (size_t i = 0; i < LENGTH(columns); i++) {
        values[i] = value_real(estimates[i].value);
        doubts[i] = value_real(estimates[i].doubt);
    }
    struct table table = {BY_KERNEL, .columns = columns, .column_count = LENGTH(columns)};
    const char *code =
        advice_limit(&(struct result){.table = &table},
                     &(struct row){&table, .values = values, .uncertainties = doubts});
    return code ? code : "";
}

TEST(an_estimate_is_judged_only_by_rules_that_its_whole_interval_meets)
{
    static const struct {
        struct estimate matrix, memory, occupancy;
        const char *code;
    } kernels[] = {
        {{80, 5}, {40, 5}, {14, 1}, "tensor-bound"},
        {{0, 1}, {88, 5}, {60, 5}, "memory-bound"},
        {{0, 1}, {104, 6}, {60, 5}, "memory-bound"},
        {{20, 2}, {7, 2}, {12, 1}, "tensor-starved"},
        {{0, 1}, {7, 2}, {12, 1}, "low-occupancy"},
        {{0, 1}, {40, 5}, {50, 5}, "mixed"},
        /* A unit near its peak is a finding whatever the others do. */
        {{30, 40}, {88, 5}, {60, 5}, "memory-bound"},
        {{NAN, NAN}, {88, 5}, {60, 5}, "memory-bound"},
        /* What may be a limit is neither named nor ruled out. */
        {{63, 5}, {40, 5}, {14, 1}, ""},
        {{0, 1}, {57, 5}, {12, 1}, ""},
        {{0, 1}, {NAN, NAN}, {12, 1}, ""},
        {{0, 1}, {88, NAN}, {60, 5}, ""},
        {{0, 1}, {7, 2}, {19, 3}, ""},
        {{NAN, NAN}, {NAN, NAN}, {NAN, NAN}, ""},
    };
    for (size_t i = 0; i < LENGTH(kernels); i++)
        CU_ASSERT_STRING_EQUAL(limit(kernels[i].matrix, kernels[i].memory, kernels[i].occupancy),
                               kernels[i].code);
}

enum { SETS_MAX = 256, TRIALS = 200, LIMIT_WIDTH = 14 };

/* Which set's verdict names which, on one GPU. */
struct graph {
    struct result result;
    uint64_t seed;
    size_t count, edges;
    char names[SETS_MAX][64];
    bool exists[SETS_MAX], leads[SETS_MAX][SETS_MAX];
};

static size_t node_of(struct graph *graph, const char *name)
{
    for (size_t i = 0; i < graph->count; i++)
        if (strcmp(graph->names[i], name) == 0)
            return i;
    REQUIRE(graph->count < SETS_MAX);
    TEXT_SET(graph->names[graph->count], name);
    return graph->count++;
}

static void judge_at_random(struct graph *graph, size_t from, const struct table *table)
{
    static struct value values[2 * SET_METRICS_MAX];
    struct result *result = &graph->result;
    for (size_t i = 0; i < table->column_count; i++) {
        uint64_t number = unit_random(&graph->seed) % 128;
        values[i] = value_integer(number < 100 ? number : number % 2 * 100);
    }
    struct row row = {table, .keys = {{{"name", .text = "k"}}, 1}, .values = values};
    result->table = table;
    result->verdict = (struct verdict){0};
    result->gpu.memory_bandwidth = unit_random(&graph->seed) % 2;
    const char *code = advice_limit(result, &row);
    CU_ASSERT(!code || strlen(code) <= LIMIT_WIDTH);
    advice_judge_kernel(result, &row, 0);
    advice_judge(result, &row);
    for (size_t i = 0; i < result->verdict.count; i++) {
        const char *next = result->verdict.findings[i].next_set;
        if (*next)
            graph->leads[from][node_of(graph, next)] = true;
        graph->edges += *next != '\0';
    }
}

static bool add_set(void *context, const struct metric_set *set, struct error *failure)
{
    struct graph *graph = context;
    const struct gpu *gpu = &graph->result.gpu;
    const struct oa_layout *layout = gpu->platform ? oa_layout_for(gpu->platform, set->unit)
                                                   : oa_layout_for_totals(NAMED_COUNTERS_MAX);
    if (!layout)
        return true;
    struct evaluator *evaluator = evaluator_new(set, gpu, layout, failure);
    if (!evaluator)
        return false;
    struct table table = {0};
    table.columns = evaluator_columns(evaluator, &table.column_count);
    size_t from = node_of(graph, set->name);
    graph->exists[from] = true;
    TEXT_SET(graph->result.set, set->name);
    for (size_t trial = 0; trial < TRIALS; trial++)
        judge_at_random(graph, from, &table);
    evaluator_free(evaluator);
    return true;
}

static bool has_cycle(struct graph *graph)
{
    for (size_t via = 0; via < graph->count; via++)
        for (size_t from = 0; from < graph->count; from++)
            for (size_t to = 0; graph->leads[from][via] && to < graph->count; to++)
                graph->leads[from][to] |= graph->leads[via][to];
    for (size_t i = 0; i < graph->count; i++)
        if (graph->leads[i][i])
            return true;
    return false;
}

/* NULL stands for NVIDIA. */
static void check_advice_on(const struct platform *platform)
{
    static struct graph graph;
    graph = (struct graph){.result.gpu.platform = platform, .seed = 1};
    if (platform)
        topology_fill(&graph.result.gpu.topology, platform->typical_slices,
                      platform->typical_subslices, platform->typical_eus);
    struct catalogue_query query = {CATALOGUE, platform, platform ? NULL : NVIDIA_DRIVER};
    REQUIRE(catalogue_visit(&query, add_set, &graph, &error));
    CU_ASSERT(!has_cycle(&graph));
    CU_ASSERT((graph.edges > 0) == (!platform || *platform->catalogue));
    /* The test data lacks most of Alchemist's sets. */
    bool has_all_sets = !platform || platform->generation != GENERATION_DG2;
    for (size_t i = 0; has_all_sets && i < graph.count; i++)
        if (!graph.exists[i]) {
            printf("%s lacks %s\n", platform ? platform->name : "NVIDIA", graph.names[i]);
            CU_FAIL(a set that is named does not exist);
        }
}

TEST(on_every_gpu_the_next_set_exists_and_never_leads_back)
{
    if (!unit_has_data(CATALOGUE))
        return;
    check_advice_on(NULL);
    for (size_t i = 0; platform_at(i); i++)
        if (!platform_at(i)->is_unsupported)
            check_advice_on(platform_at(i));
}
