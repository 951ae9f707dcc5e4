/* diff as one header line, then one line a metric, or a metric and run. Unknown is an empty field.
 */
#include "output/csv.h"

#include "base/date.h"
#include "base/decimal.h"
#include "output/gate/formats.h"
#include "output/gate/wording.h"

static void put_text(FILE *out, const char *text)
{
    fputs(csv_opening(text), out);
    for (; *text; text++)
        fprintf(out, "%s%c", *text == '"' ? "\"" : "", *text);
    fputs("\",", out);
}

static void put_field(FILE *out, struct value value, char end)
{
    char digits[DECIMAL_SIZE];
    fprintf(out, "%.*s%c", (int)(decimal_value(digits, value) - digits), digits, end);
}

static void put_value(FILE *out, struct value value)
{
    put_field(out, value, ',');
}

static struct value uncertainty_of(struct moments moments)
{
    return value_real(moments.count ? moments.uncertainty : NAN);
}

static void put_side(FILE *out, struct moments moments)
{
    put_value(out, value_real(moments.count ? moments.mean : NAN));
    put_value(out, value_real(moments_deviation(moments)));
    put_value(out, value_integer(moments.count));
}

bool diff_write_csv(FILE *out, const struct comparison *comparison, struct error *error)
{
    (void)error;
    fprintf(out,
            "%smetric,unit,old,old_stddev,old_runs,new,new_stddev,new_runs,change,change_percent,"
            "p_value,status,simulated,old_uncertainty,new_uncertainty\n",
            lineup_is_named(comparison->lineup) ? "name," : "");
    ARRAY_FOREACH (change, &comparison->changes) {
        if (change->subject->name)
            put_text(out, change->subject->name);
        put_text(out, change->column->name);
        put_text(out, change->column->unit);
        put_side(out, change->before);
        put_side(out, change->after);
        put_value(out, change->difference);
        put_value(out, change_percent(change->before, change->after));
        put_value(out, change->p_value);
        fprintf(out, "%s,%s,", change_kind_names[change->kind],
                csv_simulated(lineup_simulated(comparison->lineup)));
        put_value(out, uncertainty_of(change->before));
        put_field(out, uncertainty_of(change->after), '\n');
    }
    return true;
}

static void put_point(FILE *out, const struct trend *trend, const struct metric_history *history,
                      size_t run)
{
    const struct evidence *evidence = trend->lineup->runs.items[run];
    const struct result *result = &evidence->run.result;
    const struct shift *shift = history_shift_at(history, run);
    if (history->name)
        put_text(out, history->name);
    put_text(out, history->column->name);
    put_text(out, history->column->unit);
    put_value(out, value_integer(run + 1));
    put_text(out, evidence->file_name);
    put_text(out, result->provenance.label);
    fprintf(out, "%s,", date_exact(result->wall_zero_ns).text);
    put_side(out, history->figures.items[run]);
    put_value(out, uncertainty_of(history->figures.items[run]));
    fprintf(out, "%s,", shift ? shift_kind_names[shift->kind] : "");
    put_value(out, shift ? change_percent(shift->step.before, shift->step.after) : value_unknown());
    put_text(out, trend->circumstances.items[run].doubt);
    put_text(out, trend->circumstances.items[run].novelty);
    fprintf(out, "%s\n", csv_simulated(result->gpu.simulated));
}

bool trend_write_csv(FILE *out, const struct trend *trend, struct error *error)
{
    (void)error;
    fprintf(out,
            "%smetric,unit,run,file,label,time,value,stddev,repeats,uncertainty,step,step_percent,"
            "doubt,novelty,simulated\n",
            lineup_is_named(trend->lineup) ? "name," : "");
    ARRAY_FOREACH (history, &trend->histories)
        for (size_t run = 0; run < history->figures.count; run++)
            put_point(out, trend, history, run);
    return true;
}
