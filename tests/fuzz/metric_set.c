/* A catalogue's XML, through the loader, the equations and the register lists. */
#include "fuzz.h"
#include "metrics/evaluator.h"
#include "metrics/registers.h"

static void evaluate(const struct metric_set *set, const struct gpu *gpu)
{
    struct error error;
    struct evaluator *evaluator =
        evaluator_new(set, gpu, oa_layout_for(gpu->platform, OA_UNIT_RENDER), &error);
    if (!evaluator)
        return;
    size_t count;
    evaluator_columns(evaluator, &count);
    struct value *values = calloc(count + 1, sizeof *values);
    PROMISE(values);
    static const int fillings[] = {0x00, 0x01, 0xff};
    for (size_t i = 0; i < LENGTH(fillings); i++) {
        struct counter_sums sums;
        memset(&sums, fillings[i], sizeof sums);
        evaluator_run(evaluator, &sums, values);
        for (size_t column = 0; column < count; column++)
            PROMISE(values[column].kind != VALUE_REAL || isfinite(values[column].real));
    }
    free(values);
    evaluator_free(evaluator);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct metric_set *set = metric_set_parse((const char *)data, size, "input", &error);
    if (!set)
        return 0;
    struct gpu gpu = {.platform = platform_by_pci_id(0x9a49),
                      .report_clock_hz = 19200000,
                      .topology = {1, 2, 16, {{0xffff, 0xff}}}};
    evaluate(set, &gpu);
    struct register_config config = {0};
    register_config_build(&config, set, &gpu, &error);
    register_config_free(&config);

    /* What a recording stores of a set must give that set again. */
    struct metric_set *stored =
        metric_set_parse(set->definition, strlen(set->definition), "stored", &error);
    PROMISE(stored && stored->metrics.count == set->metrics.count &&
            strcmp(stored->definition, set->definition) == 0);
    metric_set_free(stored);
    metric_set_free(set);
    return 0;
}
