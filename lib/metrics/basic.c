#include "metrics/basic.h"

#include "base/embed.h"
#include "metrics/set_xml.h"

EMBED_TEXT(basic_set_xml, "metrics/basic.xml");

/* What basic.xml calls the chips of version 12.0 that have whole EU events. */
enum { WHOLE_EU_EVENTS_VERSION = 1202 };

enum { FIRST_FLEXIBLE_COUNTER = 7, LAST_FLEXIBLE_COUNTER = 20 };

bool basic_set_exists(const struct platform *platform)
{
    return platform->generation >= GENERATION_8 && platform->generation < GENERATION_XE3P;
}

struct metric_set *basic_set_load(const struct platform *platform, struct error *error)
{
    struct set_filter filter = {.generation = platform ? platform->generation : 0};
    if (platform && platform->has_whole_eu_events)
        filter.generation = WHOLE_EU_EVENTS_VERSION;
    set_list sets = {0};
    sets_read_text(basic_set_xml, strlen(basic_set_xml), "built in", &filter, &sets, error);
    return set_list_take(&sets, 0);
}

/* In basic.xml, the equation of a metric that reads A or PEC counters starts with one of them. */
static bool is_fixed_function(const struct metric *metric, enum oa_unit unit)
{
    if (strncmp(metric->equation, "A ", 2) != 0)
        return strncmp(metric->equation, "PEC ", 4) != 0;
    unsigned long counter = strtoul(metric->equation + 2, NULL, 10);
    return unit == OA_UNIT_RENDER &&
           (counter < FIRST_FLEXIBLE_COUNTER || counter > LAST_FLEXIBLE_COUNTER);
}

struct metric_set *basic_set_stand_in(const struct platform *platform, enum oa_unit unit,
                                      const char *name, const char *guid, struct error *error)
{
    struct metric_set *set = basic_set_load(platform, error);
    if (!set)
        return NULL;
    size_t kept = 0;
    ARRAY_FOREACH (metric, &set->metrics)
        if (is_fixed_function(metric, unit))
            set->metrics.items[kept++] = *metric;
    set->metrics.count = kept;
    ARRAY_FOREACH (block, &set->blocks)
        array_free(&block->writes);
    array_free(&set->blocks);
    set->unit = unit;
    set->title = set->name = metric_set_keep(set, name);
    set->guid = metric_set_keep(set, guid);
    if (set->name && set->guid ? set_write_definition(set, error) : fail_no_memory(error))
        return set;
    metric_set_free(set);
    return NULL;
}
