#include "metrics/metric_set.h"

#include "base/text.h"

const char *metric_set_keep(struct metric_set *set, const char *text)
{
    char **kept = array_append(&set->strings);
    return kept ? (*kept = text_clean_copy(text)) : NULL;
}

const struct metric *metric_set_find(const struct metric_set *set, const char *name)
{
    ARRAY_FOREACH (metric, &set->metrics)
        if (strcasecmp(metric->column.name, name) == 0)
            return metric;
    return NULL;
}

void metric_set_free(struct metric_set *set)
{
    if (!set)
        return;
    ARRAY_FOREACH (block, &set->blocks)
        array_free(&block->writes);
    ARRAY_FOREACH (string, &set->strings)
        free(*string);
    array_free(&set->metrics);
    array_free(&set->blocks);
    array_free(&set->strings);
    free(set->definition);
    free(set);
}
