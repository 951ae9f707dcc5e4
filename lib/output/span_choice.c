#include "output/span_choice.h"

#include "rows/traits.h"

/* A pipe has room for all, but nobody reads a line of fifty metrics that they did not ask for. */
enum { HEADLINES_SHOWN = 7, NARROW_HEADING = 10 };

static void choose_band(struct column_choice *choice, const struct table *table, enum band band)
{
    choice->count += table_band(table, band, choice->numbers + choice->count);
}

static void choose_headlines(struct column_choice *choice, const struct table *table, bool wide)
{
    size_t headlines[BAND_SIZE_MAX], count = table_band(table, BAND_HEADLINE, headlines);
    for (size_t i = 0; i < MIN(count, HEADLINES_SHOWN); i++)
        if ((strlen(table->columns[headlines[i]].name) > NARROW_HEADING) == wide)
            choice->numbers[choice->count++] = headlines[i];
}

struct column_choice span_choice(const struct table *table)
{
    struct column_choice choice = {0};
    choose_band(&choice, table, BAND_SPAN_FIRST);
    /* They are there only because the user asked to record them. */
    for (size_t i = 0; i < table->column_count && choice.count <= COUNTER_COLUMNS_MAX; i++)
        if (strcmp(table->columns[i].group, SPAN_COUNTER_GROUP) == 0)
            choice.numbers[choice.count++] = i;
    choose_band(&choice, table, BAND_SPAN_USUAL);
    choose_headlines(&choice, table, false);
    choose_band(&choice, table, BAND_SPAN_RARE);
    choose_headlines(&choice, table, true);
    return choice;
}

bool spans_show_samples(const struct result *result)
{
    enum grouping by = result->table->by;
    return *result->set && grouping_is_by_span(by) && !groupings[by].lacks_counters;
}
