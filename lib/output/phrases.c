#include "output/phrases.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/text.h"
#include "base/unit.h"
#include "rows/span_metrics.h"

enum { NAME_COLUMNS_MAX = 60 };

struct phrase phrase_device(const struct gpu *gpu)
{
    const char *details[] = {gpu->address, gpu->driver,
                             gpu->simulated == SIMULATED_YES ? "simulated" : ""};
    struct phrase phrase = {""};
    bool has_details = false;
    PHRASE_ADD(phrase, "%s", gpu->name);
    for (size_t i = 0; i < LENGTH(details); i++) {
        if (*details[i])
            PHRASE_ADD(phrase, "%s%s", has_details ? ", " : *gpu->name ? " (" : "(", details[i]);
        has_details |= *details[i] != '\0';
    }
    PHRASE_ADD(phrase, "%s", has_details ? ")" : "");
    return phrase;
}

const char *phrase_short_address(const struct gpu *gpu)
{
    static const char usual_domain[] = "0000:";
    size_t length = strlen(usual_domain);
    return gpu->address + (strncmp(gpu->address, usual_domain, length) == 0 ? length : 0);
}

struct phrase phrase_coverage(const struct row *row)
{
    struct phrase phrase = {""};
    for (size_t i = 0; i < row->table->column_count; i++) {
        const char *name = row->table->columns[i].name;
        if (column_is_coverage(&row->table->columns[i]) && value_known(row->values[i]))
            PHRASE_ADD(phrase, "%s%.*s %.1f%%", *phrase.text ? ", " : "",
                       (int)(strlen(name) - strlen(COVERAGE_SUFFIX)), name,
                       value_as_real(row->values[i]));
    }
    PHRASE_ADD(phrase, "%s", *phrase.text ? " of the time" : "");
    return phrase;
}

struct phrase phrase_capture(const struct result *result)
{
    const struct capture_totals *capture = &result->capture;
    struct quantity duration = quantity_duration(capture->duration_ns),
                    measured = quantity_duration(capture->measured_ns);
    struct phrase phrase = {""};
    if (result->run_count)
        PHRASE_ADD(phrase, "%zu run%s, in all ", result->run_count, text_plural(result->run_count));
    PHRASE_ADD(phrase, "%s%s", duration.text,
               capture->is_of_spans_alone ? " from the first event to the last" : "");
    if (strcmp(duration.text, measured.text) != 0)
        PHRASE_ADD(phrase, ", of which %s measured", measured.text);
    if (capture->reports)
        PHRASE_ADD(phrase, "; %" PRIu64 " report%s", capture->reports,
                   text_plural(capture->reports));
    if (capture->reports && result->period_ns > 0)
        PHRASE_ADD(phrase, ", period %s", quantity_duration(result->period_ns).text);
    if (capture->losses.buffers)
        PHRASE_ADD(phrase, "; %" PRIu64 " buffer%s lost", capture->losses.buffers,
                   text_plural(capture->losses.buffers));
    if (capture->losses.reports)
        PHRASE_ADD(phrase, "; reports lost %" PRIu64 " time%s", capture->losses.reports,
                   text_plural(capture->losses.reports));
    PHRASE_ADD(phrase, "%s", capture->complete ? "" : "; incomplete");
    return phrase;
}

struct quantity phrase_rate(const struct result *result, const struct row *row, size_t index)
{
    const struct column *column = &row->table->columns[index];
    const struct unit *unit = unit_find(column->unit);
    /* Frames have Fps, which leaves out the time before the first. */
    bool has_rate = value_as_real(row->values[index]) > 0 && result_has_rates(result, row) &&
                    strcmp(column->group, FRAME_GROUP) != 0;
    return has_rate ? quantity_rate(row->values[index], unit, row->measured_ns)
                    : (struct quantity){""};
}

/* Without a table to look it up in, it need only differ from the verdict's other kernels. */
static struct short_text name_kernel(const struct verdict *verdict, const char *kernel,
                                     const struct elisions *names)
{
    struct elisions own = {0};
    if (!names || key_index_find(&names->names, kernel, strlen(kernel)) == KEY_ABSENT) {
        /* Should memory run out, the name is merely cut. */
        for (size_t i = 0; i < verdict->count; i++)
            elisions_add(&own, verdict->findings[i].kernel);
        elisions_settle(&own, NAME_COLUMNS_MAX);
        names = &own;
    }
    struct short_text shown = text_shorten(elisions_find(names, kernel), SIZE_MAX);
    elisions_free(&own);
    return shown;
}

struct phrase phrase_finding(const struct verdict *verdict, const struct finding *finding,
                             const struct elisions *names)
{
    struct phrase phrase = {""};
    if (*finding->kernel)
        PHRASE_ADD(phrase, "Kernel %s, ", name_kernel(verdict, finding->kernel, names).text);
    if (finding->frame)
        PHRASE_ADD(phrase, "Frame %" PRIu32 ", ", finding->frame);
    PHRASE_ADD(phrase, "%s%s%s", finding->title, *finding->figures ? ": " : "", finding->figures);
    phrase.text[0] = (char)toupper((unsigned char)phrase.text[0]);
    return phrase;
}

struct phrase phrase_advice(const struct finding *finding)
{
    struct phrase phrase = {""};
    PHRASE_ADD(phrase, "%s", finding->advice);
    if (*finding->next_set)
        PHRASE_ADD(phrase, " Record next with -m %s.", finding->next_set);
    return phrase;
}

struct phrase phrase_row_count(const struct row *row)
{
    struct phrase phrase = {""};
    double count = row_exact_count(row);
    PHRASE_ADD(phrase, count < 1 ? "%.2g" : count == round(count) ? "%.0f" : "%.2f", count);
    return phrase;
}

struct phrase phrase_row_spread(const struct row *row, size_t column)
{
    struct phrase phrase = {""};
    double deviation = row->spreads ? value_as_real(row->spreads[column]) : NAN;
    double percent = 100 * deviation / fabs(value_as_real(row->values[column]));
    if (isfinite(percent))
        PHRASE_ADD(phrase, "+-%.1f%%", percent);
    return phrase;
}

struct phrase phrase_hidden_rows(const struct result *result)
{
    const struct row_choice *choice = &result->choice;
    struct phrase phrase = {""};
    if (!result->hidden_rows)
        return phrase;
    PHRASE_ADD(phrase, "%" PRIu64 " more row%s left out by %s", result->hidden_rows,
               result->hidden_rows == 1 ? " is" : "s are", choice->only ? "--only" : "");
    if (choice->top != TOP_ALL)
        PHRASE_ADD(phrase, "%s--top %" PRIu64, choice->only ? " and " : "", choice->top);
    PHRASE_ADD(phrase, "%s", choice->only ? "" : "; --top all shows every row");
    return phrase;
}

const char *phrase_power_note(const struct result *result, const struct row *row)
{
    bool has_oa = *result->set && result->gpu.vendor_id == PCI_VENDOR_INTEL;
    for (size_t i = 0; has_oa && i < row->table->column_count; i++) {
        enum unit_kind kind = unit_find(row->table->columns[i].unit)->kind;
        if ((kind == UNIT_POWER || kind == UNIT_ENERGY) && value_known(row->values[i]))
            return "an open OA stream keeps the GPU out of RC6 and raises idle power; --no-oa "
                   "measures without it";
    }
    return "";
}

bool column_is_absent(const struct row *row, size_t column)
{
    static const char *const of_some_gpus[] = {
        "GpuAsleep",      "GpuFanSpeed",   "GpuMediaFrequency",
        "GpuMemoryTotal", "GpuMemoryUsed", "GpuTemperature",
        "PackageEnergy",  "PackagePower",  "GpuRequestedFrequency"};
    if (row->table->columns_were_chosen || value_known(row->values[column]))
        return false;
    if (strcmp(row->table->columns[column].group, FRAME_GROUP) == 0)
        return value_as_real(row_value(row, frame_metrics[FRAMES_COUNT].name)) == 0;
    for (size_t i = 0; i < LENGTH(of_some_gpus); i++)
        if (strcmp(row->table->columns[column].name, of_some_gpus[i]) == 0)
            return true;
    return false;
}

size_t column_in_place(const struct table *table, size_t place)
{
    ptrdiff_t leader = table_find(table, LEADING_METRIC);
    if (table->columns_were_chosen || (ptrdiff_t)place > leader)
        return place;
    return place ? place - 1 : (size_t)leader;
}
