/* Captures for a moment and prints how the invariants fared, with all that a bug report needs. */
#include <inttypes.h>
#include <sys/utsname.h>

#include "analysis/run.h"
#include "base/clock.h"
#include "base/unit.h"
#include "gpuprof/capture/measure.h"
#include "gpuprof/doctor/doctor.h"
#include "gpuprof/doctor/invariants.h"
#include "output/phrases.h"

#define TRIAL_NS NS_PER_S

static const struct {
    const char *word;
    enum style style;
} outcomes[] = {[OUTCOME_PASS] = {"PASS", STYLE_GOOD},
                [OUTCOME_FAIL] = {"FAIL", STYLE_BAD},
                [OUTCOME_SKIP] = {"SKIP", STYLE_DIM}};

static void print_facts(FILE *stream, const struct result *result)
{
    const struct gpu *gpu = &result->gpu;
    struct utsname system;
    uname(&system);
    fprintf(stream, "gpuprof %s on %s %s\n%s\n", GPUPROF_VERSION, system.sysname, system.release,
            phrase_device(gpu).text);
    fprintf(stream, "PCI id %04" PRIx32 ":%04" PRIx32 ", revision %" PRIu32, gpu->vendor_id,
            gpu->pci_id, gpu->revision);
    if (gpu->platform)
        fprintf(stream, ", %s with %" PRIu32 " EUs", gpu->platform->name,
                topology_eu_count(&gpu->topology));
    fprintf(stream, "\nreport clock %" PRIu64 " Hz, engine clock %" PRIu64 " Hz\n",
            gpu->report_clock_hz, gpu->engine_clock_hz);
    fprintf(stream, "%s for %s\n", result->set, phrase_capture(result).text);
    size_t headlines[HEADLINES_MAX];
    for (size_t i = 0, count = headline_columns(result, headlines); i < count; i++) {
        const struct column *column = &result->columns[headlines[i]];
        fprintf(stream, "      %-25s%s\n", column->name,
                quantity_text(result->total->values[headlines[i]], unit_find(column->unit)).text);
    }
}

static bool print_block(const struct terminal *terminal, const struct trial *trial)
{
    struct invariant invariants[INVARIANT_COUNT];
    invariants_check(trial, invariants);
    bool has_passed = true;
    fputs("Self-test. Paste this block into a bug report:\n```\n", terminal->stream);
    print_facts(terminal->stream, trial->result);
    for (const struct invariant *invariant = invariants; invariant < invariants + INVARIANT_COUNT;
         invariant++) {
        terminal_print(terminal, outcomes[invariant->outcome].style, "%s",
                       outcomes[invariant->outcome].word);
        fprintf(terminal->stream, "  %-25s%s\n", invariant->name, invariant->figures);
        has_passed &= invariant->outcome != OUTCOME_FAIL;
    }
    fputs("```\n", terminal->stream);
    return has_passed;
}

bool doctor_self_test(const struct terminal *terminal, const struct capture_options *options,
                      bool *has_passed, struct error *error)
{
    struct capture_options timed = *options;
    timed.duration_ns = TRIAL_NS;
    struct measurement measurement = {.capture = &timed};
    struct run run = {0};
    bool measured = measure(&measurement, run_sink(&run), error) &&
                    (!measurement.outcome.interrupted || fail_measure(error, "it was interrupted"));
    if (measured)
        *has_passed = print_block(terminal, &(struct trial){&run.result, measurement.starting_ns,
                                                            measurement.started_ns, TRIAL_NS,
                                                            measurement.ended_ns});
    run_free(&run);
    return measured;
}
