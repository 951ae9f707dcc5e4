#include "gpuprof/doctor/invariants.h"

#include "base/clock.h"
#include "known-kernels/known_kernels.h"
#include "unit.h"

static const struct column columns[] = {
    {"GpuTime", "", "", "", "ns", NULL, false},
    {"AvgGpuCoreFrequency", "", "", "", "hz", NULL, false},
    {"GpuUtilization", "", "", "", "percent", NULL, false},
};

/* Appends a letter for each check: P, F or S. */
static void add_letters(char *letters, const struct invariant_check *checks,
                        const struct trial *trial)
{
    for (letters += strlen(letters); checks->name; checks++)
        *letters++ = "PFS"[invariant_check(checks, trial).outcome];
    *letters = '\0';
}

/* Of a capture that was to last a second. */
static const char *judge(uint64_t time_ms, uint64_t mhz, double busy, int64_t first_sample_ms,
                         uint64_t reports)
{
    static char letters[16];
    static struct run run;
    static const struct table table = {.columns = columns, .column_count = LENGTH(columns)};
    const struct value values[] = {value_integer(time_ms * 1000000), value_integer(mhz * 1000000),
                                   value_real(busy)};
    run.result = (struct result){
        .gpu = {.min_frequency_hz = 300000000, .max_frequency_hz = 1300000000},
        .period_ns = NS_PER_MS,
        .zero_ns = first_sample_ms * NS_PER_MS,
        .table = &table,
        .capture = {.reports = reports, .measured_ns = (int64_t)time_ms * NS_PER_MS},
        .total = &(struct row){&table, .values = values},
    };
    const struct trial trial = {&run, 0, 10 * NS_PER_MS, NS_PER_S, 1020 * NS_PER_MS};
    *letters = '\0';
    add_letters(letters, timing_checks, &trial);
    add_letters(letters, plausibility_checks, &trial);
    run.result.total = NULL;
    return letters;
}

TEST(each_invariant_catches_its_own_fault)
{
    CU_ASSERT_STRING_EQUAL(judge(1005, 1200, 95, 2, 1005), "PPPPPP");
    CU_ASSERT_STRING_EQUAL(judge(502, 2400, 95, 2, 1005), "FPPPFP"); /* time halved, as by IGT */
    CU_ASSERT_STRING_EQUAL(judge(1005, 1200, 95, -5000, 1005), "PFPPPP");
    CU_ASSERT_STRING_EQUAL(judge(1005, 1200, 95, 2, 502), "PPFPPP");
    CU_ASSERT_STRING_EQUAL(judge(1005, 100, 95, 2, 1005), "PPPPFP");
    CU_ASSERT_STRING_EQUAL(judge(1005, 100, 5, 2, 1005), "PPPPPP");
    CU_ASSERT_STRING_EQUAL(judge(1005, 1200, 999, 2, 1005), "PPPPPF");
    CU_ASSERT_STRING_EQUAL(judge(1005, 1200, NAN, 2, 1005), "PPPPPS");
}

/* What a GPU counted, as parts of the truth. Each kernel took 400 ms of a capture of 2 s. */
struct counted {
    double busy_in_kernel, busy_in_all, units, read, written;
    double others_percent;
};

static const char *judge_kernels(struct counted counted)
{
    static const struct column kernel_columns[] = {
        {.name = "GpuBusyTime"},        {.name = "TotalTime"}, {.name = "Count"},
        {.name = "EuActive"},           {.name = "EuStall"},   {.name = "MemoryBytesRead"},
        {.name = "MemoryBytesWritten"},
    };
    const double ns = 400e6, launches = 10, bytes = launches * KNOWN_COPY_BYTES;
    const struct value total[LENGTH(kernel_columns)] = {value_real(2 * ns * counted.busy_in_all)};
    const struct value values[] = {
        value_real(ns * counted.busy_in_kernel),
        value_real(ns),
        value_real(launches),
        value_real(90 * counted.units),
        value_real(9 * counted.units),
        value_real(bytes * counted.read),
        value_real(bytes * counted.written),
    };
    const struct table table = {.columns = kernel_columns, .column_count = LENGTH(kernel_columns)};
    struct row rows[] = {{&table, {{{"name", .text = KNOWN_SPIN}}, 1}, .values = values},
                         {&table, {{{"name", .text = KNOWN_COPY}}, 1}, .values = values}};
    const struct run run = {
        .result = {.table = &table,
                   .others_percent = value_real(counted.others_percent),
                   .total = &(struct row){&table, .values = total, .measured_ns = 2 * NS_PER_S}},
        .rows = {.items = rows, .count = LENGTH(rows)},
    };
    static char letters[16];
    *letters = '\0';
    add_letters(letters, known_kernel_checks, &(struct trial){.run = &run});
    return letters;
}

TEST(the_known_kernels_catch_each_wrong_counter)
{
    const struct {
        struct counted counted;
        const char *letters;
    } cases[] = {
        {{1, 1, 1, 1, 1, 0}, "PPPPPP"},
        {{0.99, 1.2, 1, 1.05, 0.95, 8}, "PPPPPP"}, /* beside a compositor */
        {{0.5, 0.5, 1, 1, 1, 0}, "PFPPPP"},        /* the report clock taken for twice as fast */
        {{1, 1.49, 1, 1, 1, 0}, "PPFPPP"},         /* a share of cycles taken for one of time */
        {{1, 1, 0.5, 1, 1, 0}, "PPPFPP"},          /* half of the GPU turned off */
        {{1, 1, 2, 1, 1, 0}, "PPPFPP"},            /* half of its EUs overlooked */
        {{1, 1, 1, 0.5, 2, 0}, "PPPPFF"},
        {{1, 1, 1, NAN, NAN, NAN}, "PPPPSS"},
        {{1, 2, 1, 3, 3, 60}, "PSSSSS"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        CU_ASSERT_STRING_EQUAL(judge_kernels(cases[i].counted), cases[i].letters);
}
