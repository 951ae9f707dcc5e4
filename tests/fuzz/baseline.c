/* A run's JSON, through its reader, a gate against itself, and a trend over three of it. */
#include "fuzz.h"
#include "output/gate/formats.h"

enum { TREND_RUNS = 3 };

static const char rules[] = "GpuBusyTime <= baseline + 5%\nkernel:* TotalTime <= baseline + 5%\n"
                            "region:* Count >= 1\nFps >= 30\n";

static bool judge(struct gate *gate, const char *text, size_t size, FILE *out, struct error *error)
{
    return evidence_read_json(&gate->runs, "run", text, size, NULL, true, error) &&
           evidence_read_json(&gate->baselines, "baseline", text, size, NULL, true, error) &&
           rule_list_add(&gate->rules, rules, error) && gate_judge(gate, error) &&
           check_write_table(out, gate, error) && check_write_json(out, gate, error);
}

static void follow(const struct evidence *evidence, FILE *out)
{
    struct error error;
    struct lineup lineup = {0};
    struct trend trend = {0};
    for (size_t i = 0; i < TREND_RUNS; i++)
        PROMISE(array_extend(&lineup.runs, &evidence, 1));
    if (trend_make(&trend, &lineup, NULL, 0, &error))
        PROMISE(trend_write_table(out, &trend, &error) && trend_write_page(out, &trend, &error));
    trend_free(&trend);
    lineup_free(&lineup);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {0};
    struct gate gate = {0};
    FILE *nowhere = fopen("/dev/null", "w");
    PROMISE(nowhere);
    if (judge(&gate, (const char *)data, size, nowhere, &error))
        follow(gate.runs.items, nowhere);
    else
        PROMISE(error.kind != ERROR_NONE && *error.message);
    gate_free(&gate);
    fclose(nowhere);
    return 0;
}
