#include "output/span_choice.h"

#include "output/phrases.h"

/* A pipe has room for all, but nobody reads a line of fifty metrics that they did not ask for. */
enum { HEADLINES_SHOWN = 7, NARROW_HEADING = 10 };

static void choose(struct column_choice *choice, ptrdiff_t column)
{
    if (column >= 0 && choice->count < LENGTH(choice->numbers))
        choice->numbers[choice->count++] = (size_t)column;
}

static void choose_named(struct column_choice *choice, const struct result *result,
                         const char *const *names)
{
    for (; *names; names++)
        choose(choice, column_find(result->columns, result->column_count, *names));
}

static void choose_headlines(struct column_choice *choice, const struct result *result, bool wide)
{
    size_t headlines[HEADLINES_MAX], count = headline_columns(result, headlines);
    for (size_t i = 0; i < MIN(count, HEADLINES_SHOWN); i++)
        if ((strlen(result->columns[headlines[i]].name) > NARROW_HEADING) == wide)
            choose(choice, (ptrdiff_t)headlines[i]);
}

struct column_choice span_choice(const struct result *result)
{
    static const char *const total[] = {"TotalTime", NULL};
    static const char *const usual[] = {"MedianTime", "Bandwidth", "Bytes", "DeviceTime", NULL};
    static const char *const extremes[] = {"MinTime", "MaxTime", "Failed", NULL};
    struct column_choice choice = {0};
    choose_named(&choice, result, total);
    /* They are there only because the user asked to record them. */
    for (size_t i = 0; i < result->column_count; i++)
        if (strcmp(result->columns[i].group, SPAN_COUNTER_GROUP) == 0)
            choose(&choice, (ptrdiff_t)i);
    choose_named(&choice, result, usual);
    choose_headlines(&choice, result, false);
    choose_named(&choice, result, extremes);
    choose_headlines(&choice, result, true);
    return choice;
}

bool spans_show_samples(const struct result *result)
{
    return *result->set && (result->by == BY_KERNEL || result->by == BY_REGION);
}
