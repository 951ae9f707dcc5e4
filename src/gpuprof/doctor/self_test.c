/* Captures for a moment and prints how the invariants fared, with all that a bug report needs. */
#include <inttypes.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/companion.h"
#include "base/text.h"
#include "base/unit.h"
#include "gpuprof/capture/measure.h"
#include "gpuprof/capture/signals.h"
#include "gpuprof/doctor/doctor.h"
#include "gpuprof/doctor/invariants.h"
#include "known-kernels/known_kernels.h"
#include "output/phrases.h"

#define TRIAL_NS NS_PER_S

static const struct {
    const char *word;
    enum style style;
} outcomes[] = {[CHECK_PASS] = {"PASS", STYLE_GOOD},
                [CHECK_FAIL] = {"FAIL", STYLE_BAD},
                [CHECK_SKIP] = {"SKIP", STYLE_DIM}};

struct self_test {
    const struct terminal *terminal;
    struct run timed_run, kernel_run;
    struct trial timed, kernels;
    const char *no_kernels; /* why the known kernels did not run; NULL when they did */
    struct findings *findings;
};

static void print_facts(FILE *out, const struct gpu *gpu)
{
    struct utsname system;
    uname(&system);
    fprintf(out, "gpuprof %s on %s %s\n%s\n", GPUPROF_VERSION, system.sysname, system.release,
            phrase_device(gpu).text);
    fprintf(out, "PCI id %04" PRIx32 ":%04" PRIx32 ", revision %" PRIu32, gpu->vendor_id,
            gpu->pci_id, gpu->revision);
    if (gpu->platform)
        fprintf(out, ", %s with %" PRIu32 " EUs", gpu->platform->name,
                topology_eu_count(&gpu->topology));
    fprintf(out, "\nreport clock %" PRIu64 " Hz, engine clock %" PRIu64 " Hz\n",
            gpu->report_clock_hz, gpu->engine_clock_hz);
}

static void print_capture(FILE *out, const char *title, const struct result *result)
{
    fprintf(out, "\n%s: %s for %s\n", title, result->set, phrase_capture(result).text);
    size_t headlines[BAND_SIZE_MAX];
    for (size_t i = 0, count = table_band(result->total->table, BAND_HEADLINE, headlines);
         i < count; i++) {
        const struct column *column = &result->total->table->columns[headlines[i]];
        fprintf(out, "      %-25s%s\n", column->name,
                quantity_text(result->total->values[headlines[i]], unit_find(column->unit)).text);
    }
}

static void print_invariant(struct self_test *test, struct invariant invariant)
{
    terminal_print(test->terminal, outcomes[invariant.outcome].style, "%s",
                   outcomes[invariant.outcome].word);
    fprintf(test->terminal->out, "  %-25s%s\n", invariant.name, invariant.figures);
    test->findings->any_failed |= invariant.outcome == CHECK_FAIL;
}

static void print_checks(struct self_test *test, const struct invariant_check *checks,
                         const struct trial *trial)
{
    for (; checks->name; checks++)
        print_invariant(test, invariant_check(checks, trial));
}

static void print_block(struct self_test *test)
{
    FILE *out = test->terminal->out;
    fputs("Self-test. Paste this block into a bug report:\n```\n", out);
    print_facts(out, &test->timed_run.result.gpu);
    print_capture(out, "As it is", &test->timed_run.result);
    print_checks(test, timing_checks, &test->timed);
    print_checks(test, plausibility_checks, &test->timed);
    if (test->no_kernels) {
        struct invariant skipped = {.name = "known kernels", .outcome = CHECK_SKIP};
        TEXT_SET(skipped.figures, test->no_kernels);
        print_invariant(test, skipped);
    } else {
        print_capture(out, "With known kernels", &test->kernel_run.result);
        print_checks(test, plausibility_checks, &test->kernels);
        print_checks(test, known_kernel_checks, &test->kernels);
    }
    fputs("```\n", out);
}

static bool measure_trial(struct measurement *measurement, const char *save, struct run *run,
                          struct trial *trial, struct error *error)
{
    struct recording_file file = {0};
    measurement->save = save ? &file : NULL;
    bool measured =
        (!save ||
         recording_file_plan(&file, save, measurement->capture, measurement->command, error)) &&
        measure(measurement, run_sink(run), error) &&
        (!measurement->outcome.interrupted || fail_measure(error, "it was interrupted"));
    measurement->save = NULL;
    output_file_close(&file.output);
    *trial = (struct trial){run, measurement->starting_ns, measurement->started_ns,
                            measurement->capture->duration_ns, measurement->ended_ns};
    return measured;
}

static bool opencl_offers(char *program, char *address)
{
    struct child child = {0};
    struct error ignored;
    int status;
    char *const words[] = {program, address, KNOWN_KERNELS_FIND, NULL};
    return child_start(&child,
                       &(struct launch){.words = words, .environment = &(environment_list){0}},
                       &ignored) &&
           waitpid(child.pid, &status, 0) > 0 && status == 0;
}

static bool measure_kernels(struct self_test *test, struct capture_options options, char *address,
                            const char *save, struct error *error)
{
    char program[PATH_MAX];
    if (!companion_find(KNOWN_KERNELS_PROGRAM, program, error))
        test->no_kernels = "this gpuprof was built without OpenCL";
    else if (!opencl_offers(program, address))
        test->no_kernels = "OpenCL does not offer this GPU; install its OpenCL driver";
    if (test->no_kernels)
        return true;
    tracing_ask(&options.sources.tracing, "opencl");
    options.sources.no_monitor = false; /* it tells whether the GPU was ours alone */
    struct measurement measurement = {
        .capture = &options,
        .analysis = {.by = BY_KERNEL, .may_have_no_rows = true},
        .command = (char *const[]){program, address, KNOWN_KERNELS_RUN, NULL},
    };
    return measure_trial(&measurement, save, &test->kernel_run, &test->kernels, error) &&
           (measurement.outcome.status == 0 ||
            fail_measure(error, "the known kernels ended with status %d",
                         measurement.outcome.status));
}

bool doctor_self_test(const struct terminal *terminal, const struct device *device,
                      const struct capture_options *options, const char *save,
                      struct findings *findings, struct error *error)
{
    struct self_test test = {.terminal = terminal, .findings = findings};
    struct capture_options timed = *options;
    timed.duration_ns = TRIAL_NS;
    bool measured =
        signals_catch(error) &&
        measure_kernels(&test, *options, (char *)device->gpu.address, save, error) &&
        measure_trial(&(struct measurement){.capture = &timed}, test.no_kernels ? save : NULL,
                      &test.timed_run, &test.timed, error);
    if (measured)
        print_block(&test);
    run_free(&test.timed_run);
    run_free(&test.kernel_run);
    return measured;
}
