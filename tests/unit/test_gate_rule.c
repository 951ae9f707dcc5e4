#include "gate/rule.h"
#include "unit.h"

static const struct column columns[] = {
    {.name = "GpuBusy", .unit = "percent"}, {.name = "GpuBusyTime", .unit = "ns"},
    {.name = "Bytes", .unit = "bytes"},     {.name = "Frequency", .unit = "mhz"},
    {.name = "Energy", .unit = "joules"},   {.name = "Threads", .unit = "threads"},
    {.name = "Unknown", .unit = "percent"},
};

static bool test_text(const char *text, enum rule_truth *truth, struct error *error)
{
    const struct value values[LENGTH(columns)] = {
        value_real(40),      value_integer(12000000), value_integer(1500000000),
        value_integer(1200), value_real(5),           value_integer(2500000),
    };
    struct rule rule;
    return rule_parse(&rule, text, strlen(text), error) &&
           rule_test(&rule, &(struct table){.columns = columns, .column_count = LENGTH(columns)},
                     values, truth, error);
}

TEST(limits_are_converted_to_the_metrics_unit)
{
    static const struct {
        const char *text;
        enum rule_truth truth;
    } cases[] = {
        {"GpuBusy >= 40", RULE_HOLDS},          {"GpuBusy > 40%", RULE_BROKEN},
        {"GpuBusyTime <= 12ms", RULE_HOLDS},    {"GpuBusyTime < 12ms", RULE_BROKEN},
        {"GpuBusyTime == 0.012 s", RULE_HOLDS}, {"GpuBusyTime <= 11999999", RULE_BROKEN},
        {"GpuBusyTime == 12000µs", RULE_HOLDS}, {"Bytes == 1.5GB", RULE_HOLDS},
        {"Bytes >= 1.5GiB", RULE_BROKEN},       {"Frequency == 1.2GHz", RULE_HOLDS},
        {"Energy == 5000mJ", RULE_HOLDS},       {"Threads == 2.5M", RULE_HOLDS},
        {"Threads > -1", RULE_HOLDS},           {"Unknown >= 0", RULE_UNKNOWN},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        enum rule_truth truth;
        struct error error;
        REQUIRE(test_text(cases[i].text, &truth, &error));
        CU_ASSERT_EQUAL(truth, cases[i].truth);
    }
}

TEST(spacing_and_letter_case_do_not_matter)
{
    static const char *const spellings[][2] = {
        {"\tA<=BASELINE+5 % # why\r", "A <= baseline + 5%"},
        {"A\u00a0≥ baseline − .5 MS", "A >= baseline - 0.5ms"},
        {"A < baseline", "A < baseline"},
        {"# why\nA < baseline # and\r\n + 5% # so\n", "A < baseline + 5%"},
        {"region:'' A > 1", "region:\"\" A > 1"},
        {"Kernel : ns::blur A>1e3", "kernel:ns::blur A > 1000"},
        {"region:'a \"b\" #<1>'A == 2", "region:\"a \"\"b\"\" #<1>\" A == 2"},
    };
    for (size_t i = 0; i < LENGTH(spellings); i++) {
        for (size_t form = 0; form < 2; form++) {
            struct rule rule;
            struct error error;
            REQUIRE(rule_parse(&rule, spellings[i][form], strlen(spellings[i][form]), &error));
            CU_ASSERT_STRING_EQUAL(rule_text(&rule).text, spellings[i][1]);
        }
    }
}

TEST(a_mistake_is_named_by_its_column)
{
    static const char *const mistakes[][2] = {
        {"", "column 1: expected a metric"},
        {"40 <= GpuBusy", "column 1: expected a metric"},
        {"GpuBusy => 40", "column 9: expected <="},
        {"GpuBusy >=", "column 11: expected a number"},
        {"GpuBusy >= nan", "column 12: expected a number"},
        {"GpuBusy >= 0x10", "column 12: expected a number"},
        {"GpuBusy >= 1e999", "column 12: this number is too large"},
        {"GpuBusy ≥ 1,5", "column 12: write numbers with one decimal point"},
        {"GpuBusy >= 40 or so", "column 15: expected a unit"},
        {"GpuBusy >= 40% #\nA > 1", "column 18: expected the end"},
        {"GpuBusy >= 40% 5", "column 16: expected the end"},
        {"GpuBusy >= baseline * 2", "column 21: expected + or -"},
        {"GpuBusy == baseline", "column 12: == takes a number"},
        {"shader:a GpuBusy > 1", "column 1: expected the scope"},
        {"kernel:\"a GpuBusy > 1", "column 8: this quote is never closed"},
        {"kernel:a b GpuBusy > 1", "column 12: expected <=, <, >=, > or == (quote"},
        {"GpuBusy >= 12ms", "column 12: 'ms' does not fit GpuBusy"},
        {"GpuBusyTime <= 5%", "use ns, us, ms, s, min, h or no unit"},
        {"GpuBussy > 1", "did you mean GpuBusy?"},
        {"GpuBusy > baseline", "only gpuprof check has a baseline"},
    };
    for (size_t i = 0; i < LENGTH(mistakes); i++) {
        enum rule_truth truth;
        struct error error;
        REQUIRE(!test_text(mistakes[i][0], &truth, &error));
        CU_ASSERT_EQUAL(error.kind, ERROR_INPUT);
        CU_ASSERT_PTR_NOT_NULL(strstr(error.message, mistakes[i][1]));
    }
}

TEST(a_rule_is_read_only_as_far_as_its_size)
{
    static char long_rule[RULE_SIZE_MAX + 1];
    struct rule rule;
    struct error error;
    REQUIRE(rule_parse(&rule, "A > 123", 5, &error));
    CU_ASSERT_EQUAL(rule.amount.number, 1);
    CU_ASSERT_FALSE(rule_parse(&rule, "A > 1\0 2", 8, &error));
    memset(long_rule, 'a', sizeof long_rule);
    CU_ASSERT_FALSE(rule_parse(&rule, long_rule, sizeof long_rule, &error));
    CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "at most 16384 bytes"));
}
