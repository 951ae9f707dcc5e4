/* diff as one header line, then one line a metric. Unknown is an empty field. */
#include "base/decimal.h"
#include "output/gate/formats.h"
#include "output/gate/wording.h"

static void put_text(FILE *out, const char *text)
{
    bool is_formula = strspn(text + strspn(text, " "), "=+-@") > 0;
    fputs(is_formula ? "\"'" : "\"", out);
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

/* True when either side is; unknown when one does not say. */
static const char *simulated_field(const struct comparison *comparison)
{
    enum simulated before = comparison->before->run.result.gpu.simulated,
                   after = comparison->after->run.result.gpu.simulated;
    if (before == SIMULATED_YES || after == SIMULATED_YES)
        return "true";
    return before == SIMULATED_NO && after == SIMULATED_NO ? "false" : "";
}

bool diff_write_csv(FILE *out, const struct comparison *comparison, struct error *error)
{
    (void)error;
    fprintf(out,
            "%smetric,unit,old,old_stddev,old_runs,new,new_stddev,new_runs,change,change_percent,"
            "p_value,status,simulated,old_uncertainty,new_uncertainty\n",
            comparison_is_named(comparison) ? "name," : "");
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
        fprintf(out, "%s,%s,", change_kind_names[change->kind], simulated_field(comparison));
        put_value(out, uncertainty_of(change->before));
        put_field(out, uncertainty_of(change->after), '\n');
    }
    return true;
}
