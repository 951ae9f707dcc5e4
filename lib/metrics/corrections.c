#include "metrics/corrections.h"

#include "base/embed.h"
#include "base/tsv.h"

EMBED_TEXT(corrections_table, "metrics/corrections.tsv");

enum { METRIC, ATTRIBUTE, PUBLISHED, RIGHT, NEEDS };

/* An attribute that was wrapped in its file has a run of spaces there. */
static bool have_same_words(const char *left, const char *right)
{
    for (;;) {
        left += strspn(left, " ");
        right += strspn(right, " ");
        size_t length = strcspn(left, " ");
        if (length != strcspn(right, " ") || memcmp(left, right, length) != 0)
            return false;
        if (length == 0)
            return true;
        left += length;
        right += length;
    }
}

static bool apply_row(struct metric_set *set, char *const *fields)
{
    if (*fields[NEEDS] && !metric_set_find(set, fields[NEEDS]))
        return true;
    ARRAY_FOREACH (metric, &set->metrics) {
        const char **text = strcmp(fields[ATTRIBUTE], "equation") == 0
                                ? &metric->equation
                                : &metric->column.description;
        if (strcmp(metric->column.name, fields[METRIC]) == 0 &&
            have_same_words(*text, fields[PUBLISHED]))
            return (*text = metric_set_keep(set, fields[RIGHT])) != NULL;
    }
    return true;
}

bool corrections_apply(struct metric_set *set, struct error *error)
{
    struct tsv_row row;
    for (const char *cursor = corrections_table; tsv_next(&cursor, &row);)
        if (!apply_row(set, row.fields))
            return fail_no_memory(error);
    return true;
}
