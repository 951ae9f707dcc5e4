#include "analysis/repeats.h"

#include "analysis/advice.h"
#include "analysis/moments.h"
#include "analysis/usage.h"

/* One row of each run that has it. */
struct matched_row {
    const struct result *result;
    const struct row *row;
};

typedef ARRAY(struct matched_row) matched_rows;

bool repeats_can_average(enum grouping by, int64_t interval_ns)
{
    return by != BY_CONTEXT && by != BY_REPORT && !interval_ns;
}

static void average_column(const matched_rows *rows, const char *name, struct value *mean,
                           struct value *spread)
{
    struct moments moments = {0};
    bool is_whole = true;
    ARRAY_FOREACH (match, rows) {
        struct value value = row_value(match->result, match->row, name);
        moments_add(&moments, value_as_real(value));
        is_whole &= value.kind == VALUE_INTEGER;
    }
    *mean = is_whole ? value_rounded(moments.mean) : value_real(moments.mean);
    *spread = value_real(moments_deviation(moments));
}

static bool add_usage(struct usage *usage, const struct row *row, struct error *error)
{
    if (!row->usage)
        return true;
    struct reading whole = *row->usage;
    whole.start_ns = row->start_ns;
    whole.end_ns = row->end_ns;
    return usage_add(usage, &whole, INT64_MIN, INT64_MAX, error);
}

/* `values` has room for the means and then the spreads. */
static bool average_row(const struct result *result, const matched_rows *rows, struct value *values,
                        struct usage *usage, struct row *mean, struct error *error)
{
    *mean = (struct row){.values = values, .spreads = values + result->column_count};
    ARRAY_FOREACH (match, rows) {
        mean->name = match->row->name;
        mean->part = match->row->part;
        mean->count += match->row->count;
        mean->flags |= match->row->flags;
        mean->start_ns += match->row->start_ns;
        mean->end_ns += match->row->end_ns;
        mean->measured_ns += match->row->measured_ns;
        mean->samples += match->row->samples;
        losses_add(&mean->losses, match->row->losses);
        if (!add_usage(usage, match->row, error))
            return false;
    }
    size_t count = MAX(rows->count, 1);
    mean->count = (mean->count + count / 2) / count;
    mean->samples = (mean->samples + count / 2) / count;
    mean->start_ns /= (int64_t)count;
    mean->end_ns /= (int64_t)count;
    mean->measured_ns /= (int64_t)count;
    for (size_t i = 0; i < result->column_count; i++)
        average_column(rows, result->columns[i].name, &values[i],
                       &values[result->column_count + i]);
    /* Each run has processes of its own, and they are listed with it. */
    bool summarised = usage_summarise(usage, error);
    usage->summary.processes.count = 0;
    mean->usage = usage->readings ? &usage->summary : NULL;
    return summarised;
}

/* Sends the mean of `rows` to the sink: as a row, or as the total that ends it. */
static bool send_mean(struct row_sink *sink, struct result *result, const matched_rows *rows,
                      bool is_total, struct error *error)
{
    struct value *values = calloc(2 * result->column_count + 1, sizeof *values);
    struct usage usage = {0};
    struct row mean;
    bool sent =
        values ? average_row(result, rows, values, &usage, &mean, error) : fail_no_memory(error);
    if (sent && is_total) {
        /* With -c the runs were judged on metrics that are gone now, so the first verdict stays. */
        if (!result->columns_were_chosen && result->by == BY_TOTAL)
            advice_judge(result,
                         (struct metrics_view){result->columns, values, result->column_count});
        result->total = &mean;
        sent = sink->end(sink, result, error);
        result->total = NULL;
    } else if (sent) {
        sent = sink->row(sink, result, &mean, error);
    }
    usage_free(&usage);
    free(values);
    return sent;
}

struct matches {
    struct key_index names;
    ARRAY(matched_rows) by_name;
    matched_rows totals;
};

static bool match_run(struct matches *matches, const struct run *run)
{
    ARRAY_FOREACH (row, &run->rows) {
        const char *name = row->name ? row->name : "";
        size_t number = key_index_add(&matches->names, name, strlen(name));
        if (number == KEY_ABSENT ||
            (number >= matches->by_name.count && !array_append(&matches->by_name)))
            return false;
        struct matched_row match = {&run->result, row};
        if (!array_extend(&matches->by_name.items[number], &match, 1))
            return false;
    }
    struct matched_row total = {&run->result, run->result.total};
    return array_extend(&matches->totals, &total, 1);
}

static struct result add_results(const struct run *runs, size_t count)
{
    struct result sum = runs[0].result;
    sum.runs = runs;
    sum.run_count = count;
    for (const struct run *run = runs + 1; run < runs + count; run++) {
        const struct capture_totals *capture = &run->result.capture;
        sum.capture.reports += capture->reports;
        sum.capture.duration_ns += capture->duration_ns;
        sum.capture.measured_ns += capture->measured_ns;
        sum.capture.complete &= capture->complete;
        losses_add(&sum.capture.losses, capture->losses);
        warnings_add_all(&sum.warnings, &run->result.warnings);
    }
    return sum;
}

bool repeats_average(struct run *mean, const struct run *runs, size_t count, struct error *error)
{
    struct result result = add_results(runs, count);
    struct row_sink *sink = run_sink(mean);
    struct matches matches = {0};
    bool averaged = sink->begin(sink, &result, error);
    for (size_t i = 0; averaged && i < count; i++)
        averaged = match_run(&matches, &runs[i]) || fail_no_memory(error);
    ARRAY_FOREACH (rows, &matches.by_name) {
        if (averaged && rows->count < count)
            warnings_add(
                &result.warnings, WARN_UNEVEN_RUNS,
                "some rows are missing from some runs; their means are of the runs that have them");
        averaged = averaged && send_mean(sink, &result, rows, false, error);
        array_free(rows);
    }
    averaged = averaged && send_mean(sink, &result, &matches.totals, true, error);
    key_index_free(&matches.names);
    array_free(&matches.by_name);
    array_free(&matches.totals);
    return averaged;
}
