#include "metrics/named_counters.h"

#include "base/embed.h"

EMBED_TEXT(nvidia_sets_xml, "metrics/nvidia.xml");

#define BUILT_IN_ORIGIN "built in"

bool names_counter(const char *word)
{
    return word[0] != '$' && strstr(word, "__");
}

/* Steps to the next word and gives its length; 0 at the end. */
static size_t next_word(const char **cursor, size_t last_length)
{
    *cursor += last_length;
    *cursor += strspn(*cursor, " ");
    return strcspn(*cursor, " ");
}

int named_counter_index(const char *list, const char *name)
{
    int index = 0;
    for (size_t length = 0; (length = next_word(&list, length)); index++)
        if (length == strlen(name) && memcmp(list, name, length) == 0)
            return index;
    return -1;
}

static bool add_name(struct named_counters *counters, const char *name, struct error *error)
{
    for (size_t i = 0; i < counters->count; i++)
        if (strcmp(counters->names[i], name) == 0)
            return true;
    if (counters->count == NAMED_COUNTERS_MAX)
        return fail_input(error, "a set may name at most %d counters", NAMED_COUNTERS_MAX);
    memcpy(counters->names[counters->count++], name, strlen(name) + 1);
    return true;
}

static bool add_names(struct named_counters *counters, const char *equation, struct error *error)
{
    for (size_t length = 0; (length = next_word(&equation, length));) {
        char word[sizeof *counters->names] = "";
        if (length >= sizeof word)
            return fail_input(error, "a word may have at most %d characters", SET_NAME_LENGTH_MAX);
        memcpy(word, equation, length);
        if (names_counter(word) && !add_name(counters, word, error))
            return false;
    }
    return true;
}

bool named_counters_find(const struct metric_set *set, struct named_counters *counters,
                         struct error *error)
{
    counters->count = 0;
    ARRAY_FOREACH (metric, &set->metrics)
        if (!add_names(counters, metric->equation, error))
            return fail_within(error, "%s:%lu: %s", set->origin, metric->line, metric->column.name);
    return true;
}

bool named_sets_exist(const char *driver)
{
    return driver && strcmp(driver, NVIDIA_DRIVER) == 0;
}

bool named_sets_read(const char *name, set_list *sets, struct error *error)
{
    const struct set_filter filter = {.name = name, .takes_all = !name};
    return sets_read_text(nvidia_sets_xml, strlen(nvidia_sets_xml), BUILT_IN_ORIGIN, &filter, sets,
                          error);
}

bool named_set_is_built_in(const struct metric_set *set)
{
    return strcmp(set->origin, BUILT_IN_ORIGIN) == 0;
}
