#include "analysis/repeats.h"

#include "analysis/advice.h"
#include "analysis/usage/usage.h"
#include "rows/gpu_work.h"
#include "rows/sample.h"

/* One row of each run that has it. */
typedef ARRAY(const struct row *) matched_rows;

/* Rounding a larger mean changes it by less than the digits in which a fraction is printed. */
#define ROUNDED_FROM 1e6

static struct value mean_value(double mean, bool of_integers, const struct column *column)
{
    /* A fraction of a nanosecond says nothing, but a fraction of a launch does. */
    bool is_rounded = unit_find(column->unit)->kind == UNIT_DURATION || mean >= ROUNDED_FROM ||
                      fabs(mean - round(mean)) < 1 / ROUNDED_FROM;
    return of_integers && is_rounded ? value_rounded(mean) : value_real(mean);
}

static void average_column(const matched_rows *rows, size_t run_count, const struct column *column,
                           struct value *combined, struct value *spread)
{
    struct sample sample = {0};
    bool of_integers = true;
    ARRAY_FOREACH (match, rows) {
        struct value value = row_value(*match, column->name);
        sample_add(&sample, value_as_real(value));
        of_integers &= value.kind == VALUE_INTEGER;
    }
    struct moments figure = sample_figure(sample, column, run_count - rows->count);
    *combined = mean_value(isnan(sample.moments.mean) ? NAN : figure.mean, of_integers, column);
    *spread = value_real(moments_deviation(figure));
}

/* What a fit gets wrong it gets wrong in every run, so repeats do not make that smaller. */
static struct value mean_uncertainty(const matched_rows *rows, const struct column *column)
{
    double sum = 0;
    ARRAY_FOREACH (match, rows) {
        ptrdiff_t own = table_find((*match)->table, column->name);
        sum += own < 0                   ? NAN
               : (*match)->uncertainties ? value_as_real((*match)->uncertainties[own])
                                         : 0;
    }
    return value_real(sum / (double)rows->count);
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

/* `values` has room for the means, the spreads and the uncertainties. */
static bool average_row(const struct result *result, const struct table *table,
                        const matched_rows *rows, struct value *values, struct usage *usage,
                        struct row *mean, struct error *error)
{
    struct value *spreads = values + table->column_count,
                 *uncertainties = spreads + table->column_count;
    *mean = (struct row){table, .values = values, .spreads = spreads};
    ARRAY_FOREACH (match, rows) {
        mean->keys = (*match)->keys;
        mean->limit =
            match == rows->items || mean->limit == (*match)->limit ? (*match)->limit : NULL;
        mean->uncertainties = (*match)->uncertainties ? uncertainties : mean->uncertainties;
        mean->count += (*match)->count;
        mean->flags |= (*match)->flags;
        mean->start_ns += (*match)->start_ns;
        mean->end_ns += (*match)->end_ns;
        mean->measured_ns += (*match)->measured_ns;
        mean->samples += (*match)->samples;
        losses_add(&mean->losses, (*match)->losses);
        if (!add_usage(usage, *match, error))
            return false;
    }
    size_t runs = MAX(result->run_count, 1), having = MAX(rows->count, 1);
    mean->mean_count = (double)mean->count / (double)runs;
    /* What happened in any run is not rounded down to never. */
    mean->count = MAX((mean->count + runs / 2) / runs, mean->count > 0);
    mean->samples = MAX((mean->samples + runs / 2) / runs, mean->samples > 0);
    mean->start_ns /= (int64_t)having;
    mean->end_ns /= (int64_t)having;
    mean->measured_ns /= (int64_t)runs;
    for (size_t i = 0; i < table->column_count; i++) {
        average_column(rows, runs, &table->columns[i], &values[i], &spreads[i]);
        uncertainties[i] = mean_uncertainty(rows, &table->columns[i]);
    }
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
    const struct table *table = is_total ? result->total->table : result->table;
    struct value *values = calloc(3 * table->column_count + 1, sizeof *values);
    struct usage usage = {0};
    struct row mean;
    bool sent = values ? average_row(result, table, rows, values, &usage, &mean, error)
                       : fail_no_memory(error);
    if (sent && is_total) {
        result->total = &mean;
        /* With -c the runs were judged on metrics that are gone now, so the first verdict stays.
         * So does that on a working stretch, of which there is no mean. */
        if (!result->table->columns_were_chosen && result->table->by == BY_TOTAL &&
            !result->verdict.is_of_stretch)
            advice_judge(result, &mean);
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
        struct keys_label label = keys_label(&row->keys);
        size_t number = key_index_add(&matches->names, label.text, strlen(label.text));
        if (number == KEY_ABSENT ||
            (number >= matches->by_name.count && !array_append(&matches->by_name)))
            return false;
        if (!array_extend(&matches->by_name.items[number], &row, 1))
            return false;
    }
    return array_extend(&matches->totals, &run->result.total, 1);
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
        result_keep_worst(&sum, run->result.others_percent, run->result.gpu_work_ns);
        /* A run with no events lacks their columns. */
        if (run->result.table->column_count > sum.table->column_count)
            sum.table = run->result.table;
        if (run->result.total->table->column_count > sum.total->table->column_count)
            sum.total = run->result.total;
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
                "some rows are missing from some runs, which count as 0 of their counts and sums");
        averaged = averaged && send_mean(sink, &result, rows, false, error);
        array_free(rows);
    }
    averaged = averaged && send_mean(sink, &result, &matches.totals, true, error);
    key_index_free(&matches.names);
    array_free(&matches.by_name);
    array_free(&matches.totals);
    return averaged;
}
