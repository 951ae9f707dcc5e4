#include "gpuprof/doctor/invariants.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"

/* Far more than crystals differ, and far less than a wrong clock rate would. */
#define CLOCK_TOLERANCE 0.005
#define FREQUENCY_TOLERANCE 0.05
#define REPORTS_EXPECTED_SHARE 0.9
/* An idle GPU may stop its clock, so the lower limit binds only a busy one. */
#define BUSY_PERCENT 90.0

static double total_of(const struct trial *trial, const char *name)
{
    return value_as_real(row_value(trial->run->result.total, name));
}

static enum check_result check_time(const struct trial *trial, struct invariant *invariant)
{
    double gpu_ns = total_of(trial, "GpuTime");
    int64_t least_ns = trial->asked_ns - 2 * trial->run->result.period_ns,
            most_ns = trial->ended_ns - trial->starting_ns;
    if (isnan(gpu_ns))
        gpu_ns = (double)trial->run->result.capture.measured_ns;
    SAY(invariant, "%.1f ms; the CPU saw %.1f to %.1f ms", gpu_ns / 1e6, (double)least_ns / 1e6,
        (double)most_ns / 1e6);
    return passes_if(gpu_ns >= (double)least_ns * (1 - CLOCK_TOLERANCE) &&
                     gpu_ns <= (double)most_ns * (1 + CLOCK_TOLERANCE));
}

static enum check_result check_correlation(const struct trial *trial, struct invariant *invariant)
{
    int64_t first_ns = trial->run->result.zero_ns - trial->starting_ns,
            latest_ns = trial->started_ns - trial->starting_ns;
    SAY(invariant, "first sample at %.1f ms; starting took %.1f ms", (double)first_ns / 1e6,
        (double)latest_ns / 1e6);
    return passes_if(first_ns >= -NS_PER_MS && first_ns <= latest_ns + NS_PER_MS);
}

static enum check_result check_report_rate(const struct trial *trial, struct invariant *invariant)
{
    const struct result *result = &trial->run->result;
    double expected = (double)result->capture.measured_ns / (double)result->period_ns;
    SAY(invariant, "%" PRIu64 " reports; the timer alone gives %.0f", result->capture.reports,
        expected);
    return passes_if((double)result->capture.reports >= REPORTS_EXPECTED_SHARE * expected);
}

static enum check_result check_losses(const struct trial *trial, struct invariant *invariant)
{
    struct losses losses = trial->run->result.capture.losses;
    bool has_hole = warnings_find(&trial->run->result.warnings, WARN_LONG_INTERVAL);
    SAY(invariant, "%" PRIu64 " of reports, %" PRIu64 " of buffers%s", losses.reports,
        losses.buffers, has_hole ? ", and timestamps that leap" : "");
    return passes_if(!losses.reports && !losses.buffers && !has_hole);
}

static enum check_result check_frequency(const struct trial *trial, struct invariant *invariant)
{
    const struct gpu *gpu = &trial->run->result.gpu;
    double hz = total_of(trial, "AvgGpuCoreFrequency");
    if (isnan(hz) || !gpu->max_frequency_hz) {
        SAY(invariant, "the frequency or its limits are unknown");
        return CHECK_SKIP;
    }
    SAY(invariant, "%.0f MHz; the limits are %" PRIu64 " and %" PRIu64 " MHz", hz / 1e6,
        gpu->min_frequency_hz / 1000000, gpu->max_frequency_hz / 1000000);
    double least_hz =
        total_of(trial, "GpuUtilization") >= BUSY_PERCENT ? (double)gpu->min_frequency_hz : 0;
    return passes_if(hz >= least_hz * (1 - FREQUENCY_TOLERANCE) &&
                     hz <= (double)gpu->max_frequency_hz * (1 + FREQUENCY_TOLERANCE));
}

static enum check_result check_percentages(const struct trial *trial, struct invariant *invariant)
{
    const struct row *total = trial->run->result.total;
    size_t known = 0;
    for (size_t i = 0; i < total->table->column_count; i++) {
        double percent = value_as_real(total->values[i]);
        if (unit_find(total->table->columns[i].unit)->kind != UNIT_PERCENT || isnan(percent))
            continue;
        known++;
        if (percent < 0 || percent > POSSIBLE_PERCENT_MAX)
            SAY(invariant, "%s%s is %.0f%%", *invariant->figures ? ", " : "",
                total->table->columns[i].name, percent);
    }
    if (*invariant->figures)
        return CHECK_FAIL;
    SAY(invariant, "%zu metrics", known);
    return known ? CHECK_PASS : CHECK_SKIP;
}

const struct invariant_check timing_checks[] = {
    {"GPU time is CPU time", check_time},
    {"clocks correlate", check_correlation},
    {"period is kept", check_report_rate},
    {0},
};

const struct invariant_check plausibility_checks[] = {
    {"no losses", check_losses},
    {"frequency within limits", check_frequency},
    {"percentages in range", check_percentages},
    {0},
};

struct invariant invariant_check(const struct invariant_check *check, const struct trial *trial)
{
    struct invariant invariant = {.name = check->name};
    invariant.outcome = check->check(trial, &invariant);
    return invariant;
}
