#include "analysis/repeats.h"

#include "analysis/advice.h"
#include "analysis/usage/usage.h"
#include "rows/gpu_work.h"
#include "rows/sample.h"

/* One row of each run that has it. */
typedef ARRAY(const struct row *) matched_rows;

/* The mean of such rows. It must stay in place. */
struct mean {
    struct row row;
    struct value *values; /* the means, then the spreads and the uncertainties */
    struct usage usage;
};

/* Rounding a larger mean changes it by less than the digits in which a fraction is printed. */
#define ROUNDED_FROM 1e6

static struct value mean_value(double mean, bool of_integers, const struct column *column)
{
    /* A fraction of a nanosecond says nothing, but a fraction of a launch does. */
    bool is_rounded = unit_find(column->unit)->kind == UNIT_DURATION || mean >= ROUNDED_FROM ||
                      fabs(mean - round(mean)) < 1 / ROUNDED_FROM;
    return of_integers && is_rounded ? value_rounded(mean) : value_real(mean);
}

/* What a fit gets wrong it gets wrong in every run, so repeats do not make that smaller. */
static void average_column(const struct averaging *how, const matched_rows *rows,
                           const struct table *table, size_t number, struct value *values)
{
    const struct column *column = &table->columns[number];
    struct sample sample = {0};
    bool of_integers = true;
    double margins = 0;
    ARRAY_FOREACH (match, rows) {
        ptrdiff_t own = table_find((*match)->table, column->name);
        struct value value = own < 0 ? value_unknown() : (*match)->values[own];
        if (how->are_sets && !value_known(value))
            continue;
        sample_add(&sample, value_as_real(value));
        of_integers &= value.kind == VALUE_INTEGER;
        margins += own < 0                   ? NAN
                   : (*match)->uncertainties ? value_as_real((*match)->uncertainties[own])
                                             : 0;
    }
    struct moments figure =
        sample_figure(sample, column, how->are_sets ? 0 : how->count - rows->count);
    bool is_known = sample.moments.count && !isnan(sample.moments.mean);
    values[number] = mean_value(is_known ? figure.mean : NAN, of_integers, column);
    values[table->column_count + number] = value_real(moments_deviation(figure));
    values[2 * table->column_count + number] = value_real(margins / (double)sample.moments.count);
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

static bool average_usage(const struct averaging *how, struct mean *made, struct error *error)
{
    struct usage *usage = &made->usage;
    struct reading *summary = &usage->summary;
    made->row.usage = usage->readings ? summary : NULL;
    bool summarised = usage_summarise(usage, error);
    /* Each run has processes of its own, and they are listed with it. */
    summary->processes.count = 0;
    for (size_t i = 0; i < summary->engine_count; i++) {
        struct value *percent = &summary->engines[i].busy_percent;
        /* As for a metric, the mean of the other runs would pass for that of all. */
        if (!how->are_sets && usage->engine_busy[i].known_ns < usage->covered_ns)
            *percent = value_unknown();
        summary->credited_ns[i] =
            value_as_real(*percent) / 100 * (double)(made->row.end_ns - made->row.start_ns);
    }
    return summarised;
}

static bool average_row(const struct averaging *how, const struct table *table,
                        const matched_rows *rows, struct mean *made, struct error *error)
{
    struct value *values = made->values = calloc(3 * table->column_count + 1, sizeof *values);
    if (!values)
        return fail_no_memory(error);
    struct value *uncertainties = values + 2 * table->column_count;
    struct row *mean = &made->row;
    *mean = (struct row){table, .values = values,
                         .spreads = how->are_sets ? NULL : values + table->column_count};
    ARRAY_FOREACH (match, rows) {
        mean->keys = (*match)->keys;
        mean->parent = match == rows->items ? (*match)->parent : mean->parent;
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
        if (!add_usage(&made->usage, *match, error))
            return false;
    }
    size_t runs = MAX(how->are_sets ? rows->count : how->count, 1), having = MAX(rows->count, 1);
    mean->mean_count = (double)mean->count / (double)runs;
    /* What happened in any run is not rounded down to never. */
    mean->count = MAX((mean->count + runs / 2) / runs, mean->count > 0);
    mean->samples = MAX((mean->samples + runs / 2) / runs, mean->samples > 0);
    mean->start_ns /= (int64_t)having;
    mean->end_ns /= (int64_t)having;
    mean->measured_ns /= (int64_t)runs;
    for (size_t i = 0; i < table->column_count; i++)
        average_column(how, rows, table, i, values);
    return average_usage(how, made, error);
}

static void mean_free(struct mean *mean)
{
    usage_free(&mean->usage);
    free(mean->values);
}

struct matches {
    struct key_index names;
    ARRAY(matched_rows) by_name;
    matched_rows totals, judged;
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
    return array_extend(&matches->totals, &run->result.total, 1) &&
           (!run->result.judged || array_extend(&matches->judged, &run->result.judged, 1));
}

/* A frame is one of a single run. */
static void drop_hitches(struct verdict *verdict)
{
    size_t kept = 0;
    for (size_t i = 0; i < verdict->count; i++)
        if (!verdict->findings[i].frame)
            memmove(&verdict->findings[kept++], &verdict->findings[i], sizeof *verdict->findings);
    verdict->count = kept;
}

static struct result add_results(const struct run *runs, size_t count)
{
    struct result sum = runs[0].result;
    if (count > 1)
        drop_hitches(&sum.verdict);
    for (const struct run *run = runs + 1; run < runs + count; run++) {
        const struct capture_totals *capture = &run->result.capture;
        sum.capture.reports += capture->reports;
        sum.capture.duration_ns += capture->duration_ns;
        sum.capture.measured_ns += capture->measured_ns;
        sum.capture.complete &= capture->complete;
        losses_add(&sum.capture.losses, capture->losses);
        result_keep_worst(&sum, run->result.others_percent, run->result.gpu_work_ns);
        warnings_add_all(&sum.warnings, &run->result.warnings);
    }
    return sum;
}

static bool send_row(const struct averaging *how, const matched_rows *rows, struct result *result,
                     struct row_sink *sink, struct error *error)
{
    struct mean mean = {0};
    if (rows->count < how->count)
        warnings_add(&result->warnings, WARN_UNEVEN_RUNS,
                     "some rows are missing from some runs, which %s",
                     how->are_sets ? "leaves those sets' metrics unknown for them"
                                   : "count as 0 of their counts and sums");
    bool sent = average_row(how, how->rows, rows, &mean, error) &&
                sink->row(sink, result, &mean.row, error);
    mean_free(&mean);
    return sent;
}

static bool send_end(const struct averaging *how, const struct matches *matches,
                     struct result *result, struct row_sink *sink, struct error *error)
{
    struct mean total = {0}, judged = {0};
    result->total = &total.row;
    result->judged = how->judged ? &judged.row : NULL;
    bool sent = average_row(how, how->total, &matches->totals, &total, error) &&
                (!how->judged || average_row(how, how->judged, &matches->judged, &judged, error));
    if (sent && how->judged)
        advice_judge_again(result, &judged.row);
    sent = sent && sink->end(sink, result, error);
    result->total = result->judged = NULL;
    mean_free(&total);
    mean_free(&judged);
    return sent;
}

bool repeats_combine(struct run *mean, const struct averaging *how, struct error *error)
{
    struct result result = add_results(how->runs, how->count);
    result.table = how->rows;
    result.runs = how->are_sets ? NULL : how->runs;
    result.run_count = how->are_sets ? 0 : how->count;
    struct row_sink *sink = run_sink(mean);
    struct matches matches = {0};
    bool averaged = sink->begin(sink, &result, error);
    for (size_t i = 0; averaged && i < how->count; i++)
        averaged = match_run(&matches, &how->runs[i]) || fail_no_memory(error);
    ARRAY_FOREACH (rows, &matches.by_name) {
        averaged = averaged && send_row(how, rows, &result, sink, error);
        array_free(rows);
    }
    averaged = averaged && send_end(how, &matches, &result, sink, error);
    key_index_free(&matches.names);
    array_free(&matches.by_name);
    array_free(&matches.totals);
    array_free(&matches.judged);
    return averaged;
}

static const struct table *wider(const struct table *table, const struct row *row)
{
    return row && (!table || row->table->column_count > table->column_count) ? row->table : table;
}

bool repeats_average(struct run *mean, const struct run *runs, size_t count, struct error *error)
{
    struct averaging how = {runs, count, runs->result.table, .total = runs->result.total->table};
    /* A run with no events lacks their columns. */
    for (const struct run *run = runs; run < runs + count; run++) {
        how.rows = wider(how.rows, &(struct row){.table = run->result.table});
        how.total = wider(how.total, run->result.total);
        how.judged = wider(how.judged, run->result.judged);
    }
    return repeats_combine(mean, &how, error);
}
