/* The in-kernel timestamps of each probed kernel: spread, stragglers, balance and steps. */
#include <inttypes.h>

#include "base/text.h"
#include "base/unit.h"
#include "output/table/table.h"

enum { EXTREME_UNITS_SHOWN = 4, LINE_SIZE = 1024 };

static struct quantity count_text(uint64_t count)
{
    return quantity_text(value_integer(count), unit_find("cycles"));
}

static void add_count(struct grid *grid, uint64_t count)
{
    grid_add(grid, STYLE_PLAIN, "%s", count_text(count).text);
}

/* Fills two cells. */
static void add_share(struct grid *grid, const struct terminal *terminal, uint64_t part,
                      uint64_t whole)
{
    struct value percent = value_real(100 * (double)part / (double)whole);
    grid_add(grid, STYLE_PLAIN, "%s", quantity_text(percent, unit_find("percent")).text);
    grid_add(grid, STYLE_ACCENT, "%s", table_bar(terminal, percent).text);
}

static void print_heading(const struct terminal *terminal, const char *text)
{
    fputc('\n', terminal->out);
    terminal_paragraph(terminal, STYLE_BOLD, 0, text);
}

static bool print_histogram(const struct terminal *terminal, const struct probe_profile *profile,
                            struct error *error)
{
    static const struct grid_column columns[] = {
        {"From", GRID_QUANTITY, GRID_KEEP},
        {"To", GRID_QUANTITY, GRID_KEEP},
        {"Work-groups", GRID_RIGHT, GRID_KEEP},
        {"Share", GRID_QUANTITY, GRID_DROP},
        {"", GRID_LEFT, GRID_DROP},
    };
    const struct probe_spread *all = &profile->durations;
    char heading[LINE_SIZE] = "";
    text_append(heading, sizeof heading, "Ticks of a work-group: min %s, median %s, max %s",
                count_text(all->min).text, count_text(all->median).text, count_text(all->max).text);
    print_heading(terminal, heading);
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    for (size_t i = 0; i < profile->bin_count; i++) {
        const struct probe_bin *bin = &profile->bins[i];
        add_count(&grid, bin->first);
        add_count(&grid, bin->last);
        grid_add(&grid, STYLE_PLAIN, "%" PRIu64, bin->groups);
        add_share(&grid, terminal, bin->groups, all->count);
    }
    return grid_print(&grid, terminal, error);
}

static void add_ends(struct grid *grid, const struct probe_ends *ends)
{
    if (*ends->from)
        grid_add(grid, STYLE_PLAIN, "%s -> %s", ends->from, ends->to);
    else
        grid_add(grid, STYLE_PLAIN, "-");
}

static bool print_stragglers(const struct terminal *terminal, const struct probe_profile *profile,
                             struct error *error)
{
    static const struct grid_column columns[] = {
        {"Work-group", GRID_LEFT, GRID_KEEP}, {"Launches", GRID_RIGHT, GRID_KEEP},
        {"At least", GRID_RIGHT, GRID_KEEP},  {"Ticks", GRID_QUANTITY, GRID_DROP},
        {"Unit", GRID_RIGHT, GRID_DROP},      {"Lost between", GRID_LEFT, GRID_CUT},
    };
    char heading[LINE_SIZE] = "";
    text_append(heading, sizeof heading,
                "Stragglers: %" PRIu64 " took %d or more times the median of their launch",
                profile->stragglers, PROBE_STRAGGLER_FACTOR);
    print_heading(terminal, heading);
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    for (size_t i = 0; i < profile->offender_count; i++) {
        const struct probe_straggler *mildest = &profile->offenders[i].mildest;
        grid_add(&grid, STYLE_WARNING, "%" PRIu64 ",%" PRIu64 ",%" PRIu64, mildest->group[0],
                 mildest->group[1], mildest->group[2]);
        grid_add(&grid, STYLE_PLAIN, "%" PRIu64 " of %" PRIu64, profile->offenders[i].launches,
                 profile->launches);
        grid_add(&grid, STYLE_PLAIN, "%.1fx", probe_slowdown(mildest));
        add_count(&grid, mildest->ticks);
        grid_add(&grid, STYLE_PLAIN, "%" PRIu64, mildest->unit);
        add_ends(&grid, &mildest->lost_in);
    }
    return profile->offender_count == 0 || grid_print(&grid, terminal, error);
}

static int busiest_first(const void *left, const void *right)
{
    const struct probe_unit *one = left, *other = right;
    return one->ticks != other->ticks ? COMPARE(other->ticks, one->ticks)
                                      : COMPARE(one->id, other->id);
}

static bool print_balance(const struct terminal *terminal, const struct probe_profile *profile,
                          struct error *error)
{
    static const struct grid_column columns[] = {
        {"Unit", GRID_LEFT, GRID_KEEP},      {"Work-groups", GRID_RIGHT, GRID_KEEP},
        {"Ticks", GRID_QUANTITY, GRID_KEEP}, {"Of busiest", GRID_QUANTITY, GRID_DROP},
        {"", GRID_LEFT, GRID_DROP},
    };
    size_t count = profile->unit_count;
    char heading[LINE_SIZE] = "";
    text_append(heading, sizeof heading, "Balance over %zu %s%s", count, profile->unit_kind,
                text_plural(count));
    if (count > 1 && value_known(profile->imbalance))
        text_append(heading, sizeof heading, ": the busiest had %.2f times the mean",
                    value_as_real(profile->imbalance));
    print_heading(terminal, heading);
    struct probe_unit units[PROBE_UNITS_MAX];
    qsort(memcpy(units, profile->units, sizeof units), count, sizeof *units, busiest_first);
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    for (size_t i = 0; i < count; i++) {
        if (i == EXTREME_UNITS_SHOWN && count - i > EXTREME_UNITS_SHOWN + 1) {
            grid_add_line(&grid, STYLE_DIM, "...");
            i = count - EXTREME_UNITS_SHOWN;
        }
        grid_add(&grid, STYLE_PLAIN, "%" PRIu64, units[i].id);
        grid_add(&grid, STYLE_PLAIN, "%" PRIu64, units[i].groups);
        add_count(&grid, units[i].ticks);
        add_share(&grid, terminal, units[i].ticks, units[0].ticks);
    }
    return grid_print(&grid, terminal, error);
}

static bool print_steps(const struct terminal *terminal, const struct probe_profile *profile,
                        struct error *error)
{
    static const struct grid_column columns[] = {
        {"Step", GRID_LEFT, GRID_CUT},        {"Work-groups", GRID_RIGHT, GRID_KEEP},
        {"Median", GRID_QUANTITY, GRID_KEEP}, {"Max", GRID_QUANTITY, GRID_KEEP},
        {"Share", GRID_QUANTITY, GRID_DROP},  {"", GRID_LEFT, GRID_DROP},
    };
    if (profile->step_count == 0)
        return true;
    print_heading(terminal, "Ticks between first arrivals at points");
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    for (size_t i = 0; i < profile->step_count; i++) {
        const struct probe_step *step = &profile->steps[i];
        add_ends(&grid, &step->ends);
        grid_add(&grid, STYLE_PLAIN, "%" PRIu64, step->ticks.count);
        add_count(&grid, step->ticks.median);
        add_count(&grid, step->ticks.max);
        add_share(&grid, terminal, step->ticks.sum, profile->durations.sum);
    }
    return grid_print(&grid, terminal, error);
}

/* `run` is 0 where there is only one. */
static bool print_probe(const struct terminal *terminal, const struct row *row, size_t run,
                        struct error *error)
{
    const struct probe_profile *profile = row->probe;
    char title[LINE_SIZE] = "";
    text_append(title, sizeof title, "Inside %s", elision_of(row_name(row), 120).text);
    if (run)
        text_append(title, sizeof title, ", run %zu", run);
    text_append(title, sizeof title, ": %" PRIu64 " of %" PRIu64 " launches probed",
                profile->launches, row->count);
    if (profile->launches)
        text_append(title, sizeof title, ", %" PRIu64 " of their %" PRIu64 " work-groups timed",
                    profile->durations.count, profile->groups);
    fputc('\n', terminal->out);
    terminal_paragraph(terminal, STYLE_ACCENT, 0, title);
    for (size_t i = 0; i < profile->note_count; i++)
        terminal_paragraph(terminal, STYLE_WARNING, 2, profile->notes[i]);
    if (profile->launches == 0)
        return true;
    char clock[LINE_SIZE] = "";
    text_append(clock, sizeof clock, "Ticks are those of the %s", profile->clock);
    terminal_paragraph(terminal, STYLE_DIM, 2, clock);
    return print_histogram(terminal, profile, error) &&
           print_stragglers(terminal, profile, error) && print_balance(terminal, profile, error) &&
           print_steps(terminal, profile, error);
}

bool table_print_probes(const struct run *probed, const struct terminal *terminal,
                        const struct result *result, struct error *error)
{
    ARRAY_FOREACH (row, &probed->rows)
        if (!print_probe(terminal, row, 0, error))
            return false;
    for (size_t i = 0; i < result->run_count; i++)
        ARRAY_FOREACH (row, &result->runs[i].rows)
            if (row->probe && !print_probe(terminal, row, i + 1, error))
                return false;
    return true;
}
