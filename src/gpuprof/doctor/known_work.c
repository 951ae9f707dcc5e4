/* Holds the counters against kernels whose time the driver tells, and whose bytes their source. */
#include "base/text.h"
#include "gpuprof/doctor/invariants.h"
#include "known-kernels/known_kernels.h"

/* Wide enough for caches and for launches, and far too narrow for a factor of two. */
#define TIME_TOLERANCE 0.05
#define BYTES_TOLERANCE 0.1
#define UNITS_LEAST_PERCENT 80.0
/* The counters are the whole GPU's. A desktop's compositor stays below this. */
#define OTHERS_MOST_PERCENT 10.0

static const struct row *kernel_row(const struct trial *trial, const char *kernel)
{
    ARRAY_FOREACH (row, &trial->run->rows)
        if (strcmp(row_name(row), kernel) == 0)
            return row;
    return NULL;
}

static double figure(const struct row *row, const char *metric)
{
    return row ? value_as_real(row_value(row, metric)) : NAN;
}

static double others_percent(const struct trial *trial)
{
    return fmax(0, value_as_real(trial->run->result.others_percent));
}

static enum check_result check_tracing(const struct trial *trial, struct invariant *invariant)
{
    const struct row *spin = kernel_row(trial, KNOWN_SPIN), *copy = kernel_row(trial, KNOWN_COPY);
    SAY(invariant, "%.0f launches of " KNOWN_SPIN ", %.0f of " KNOWN_COPY,
        spin ? row_exact_count(spin) : 0, copy ? row_exact_count(copy) : 0);
    return passes_if(spin && copy);
}

static bool can_judge(const struct trial *trial, double counted, struct invariant *invariant)
{
    if (others_percent(trial) > OTHERS_MOST_PERCENT)
        SAY(invariant, "other processes kept the GPU %.0f%% busy; end them", others_percent(trial));
    else if (isnan(counted))
        SAY(invariant, "%s gave no such figure", trial->run->result.set);
    return !*invariant->figures;
}

static enum check_result check_busy_time(const struct trial *trial, struct invariant *invariant)
{
    const struct row *spin = kernel_row(trial, KNOWN_SPIN);
    double busy_ns = figure(spin, "GpuBusyTime"), ns = figure(spin, "TotalTime");
    if (!can_judge(trial, busy_ns, invariant))
        return CHECK_SKIP;
    SAY(invariant, "%.1f ms; OpenCL timed %.1f ms", busy_ns / 1e6, ns / 1e6);
    return passes_if(fabs(busy_ns - ns) <= TIME_TOLERANCE * ns);
}

static enum check_result check_rest(const struct trial *trial, struct invariant *invariant)
{
    const struct row *total = trial->run->result.total;
    double busy_ns = figure(total, "GpuBusyTime"), kernels_ns = 0;
    if (!can_judge(trial, busy_ns, invariant))
        return CHECK_SKIP;
    ARRAY_FOREACH (row, &trial->run->rows)
        kernels_ns += figure(row, "TotalTime");
    double ns = (double)total->measured_ns;
    SAY(invariant, "busy for %.1f ms of %.1f; all kernels took %.1f ms", busy_ns / 1e6, ns / 1e6,
        kernels_ns / 1e6);
    return passes_if(busy_ns - kernels_ns <= (TIME_TOLERANCE + others_percent(trial) / 100) * ns);
}

/* An EU that holds a thread is either active or stalled. */
static enum check_result check_units(const struct trial *trial, struct invariant *invariant)
{
    const struct row *spin = kernel_row(trial, KNOWN_SPIN);
    double percent =
        fmax(figure(spin, "EuActive") + figure(spin, "EuStall"), figure(spin, "SmActive"));
    if (!can_judge(trial, percent, invariant))
        return CHECK_SKIP;
    SAY(invariant, "%.0f%% of them held threads", percent);
    return passes_if(percent >= UNITS_LEAST_PERCENT && percent <= POSSIBLE_PERCENT_MAX);
}

static enum check_result check_bytes(const struct trial *trial, const char *metric,
                                     struct invariant *invariant)
{
    const struct row *copy = kernel_row(trial, KNOWN_COPY);
    double counted = figure(copy, metric);
    if (!can_judge(trial, counted, invariant))
        return CHECK_SKIP;
    double known = figure(copy, "Count") * KNOWN_COPY_BYTES;
    SAY(invariant, "%.2f GB; the kernel moved %.2f GB", counted / 1e9, known / 1e9);
    return passes_if(fabs(counted - known) <= BYTES_TOLERANCE * known);
}

static enum check_result check_reads(const struct trial *trial, struct invariant *invariant)
{
    return check_bytes(trial, "MemoryBytesRead", invariant);
}

static enum check_result check_writes(const struct trial *trial, struct invariant *invariant)
{
    return check_bytes(trial, "MemoryBytesWritten", invariant);
}

const struct invariant_check known_kernel_checks[] = {
    {"kernels are traced", check_tracing},
    {"a kernel is busy time", check_busy_time},
    {"rest is not", check_rest},
    {"all units work", check_units},
    {"bytes read", check_reads},
    {"bytes written", check_writes},
    {0},
};
