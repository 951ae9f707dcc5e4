#include "analysis/caveats.h"

#include <inttypes.h>

#include "analysis/usage/usage.h"
#include "base/text.h"
#include "rows/traits.h"

/* A desktop's compositor idles below this. */
#define NOTICEABLE_PERCENT 1.0
enum { NAMED_PROCESSES_MAX = 3 };

static const char *const bounded_metrics[] = {"GpuBusy", "EuActive", "EuStall"};

static void warn_of_impossible(struct warnings *warnings, const struct row *total)
{
    for (size_t i = 0; i < LENGTH(bounded_metrics); i++) {
        double percent = value_as_real(row_value(total, bounded_metrics[i]));
        if (percent > POSSIBLE_PERCENT_MAX)
            warnings_add(warnings, WARN_IMPOSSIBLE_VALUE,
                         "%s is %.0f%%, which cannot be: the recording is damaged, or the metric "
                         "set or --platform does not fit the GPU",
                         bounded_metrics[i], percent);
    }
}

static void warn_of_bystanders(struct warnings *warnings, const struct reading *usage)
{
    char names[256] = "";
    size_t count = 0;
    ARRAY_FOREACH (process, &usage->processes) {
        if (process->profiled || process_busiest(process) < NOTICEABLE_PERCENT)
            continue;
        if (count++ < NAMED_PROCESSES_MAX)
            text_append(names, sizeof names, "%s%s (pid %" PRIu32 ", %.0f%%)",
                        count > 1 ? ", " : "", process->name, process->pid,
                        process_busiest(process));
    }
    if (count > NAMED_PROCESSES_MAX)
        text_append(names, sizeof names, " and %zu more", count - NAMED_PROCESSES_MAX);
    if (count)
        warnings_add(warnings, WARN_OTHER_PROCESSES,
                     "other processes used the GPU meanwhile, and the figures, which are "
                     "device-wide, include their work: %s",
                     names);
}

static void warn_of_turns(struct warnings *warnings, const struct row *total)
{
    size_t sets = 0, unseen = 0;
    for (size_t i = 0; i < total->table->column_count; i++)
        if (column_is_coverage(&total->table->columns[i])) {
            sets++;
            unseen += value_as_real(total->values[i]) == 0;
        }
    if (sets)
        warnings_add(warnings, WARN_SCALED,
                     "%zu sets took turns%s, so counts are scaled, which is right only for steady "
                     "work; stat -r gives each set whole runs",
                     sets, unseen ? ", and the run was too short for all to have one" : "");
}

void caveats_add(struct result *result, const struct row *total)
{
    warn_of_impossible(&result->warnings, total);
    warn_of_turns(&result->warnings, total);
    if (*result->command && total->usage) {
        warn_of_bystanders(&result->warnings, total->usage);
        result->others_percent = value_real(usage_of_others(total->usage));
    }
}
