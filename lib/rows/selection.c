#include "rows/selection.h"

#include <fnmatch.h>

#include "base/suggest.h"

static bool is_picked(const selection *picked, size_t column)
{
    ARRAY_FOREACH (index, picked)
        if (*index == column)
            return true;
    return false;
}

static bool pick_matches(selection *picked, const struct column *columns, size_t count,
                         const char *pattern, struct error *error)
{
    bool matched = false;
    for (size_t i = 0; i < count; i++) {
        if (fnmatch(pattern, columns[i].name, FNM_CASEFOLD) != 0)
            continue;
        matched = true;
        if (!is_picked(picked, i) && !array_extend(picked, &i, 1))
            return fail_no_memory(error);
    }
    if (matched)
        return true;
    struct suggestions suggestions = {.wrong = pattern};
    for (size_t i = 0; i < count; i++)
        suggestions_offer(&suggestions, columns[i].name);
    return fail_input(error, "no metric here matches '%s'%s", pattern,
                      suggestions.count ? suggestions_text(&suggestions)
                                        : "; leave out -c to see them all");
}

bool selection_make(selection *picked, const struct column *columns, size_t column_count,
                    struct metric_choice choice, struct error *error)
{
    error_set(error, ERROR_INPUT, "-c names no metric; give names such as GpuUtilization,Eu*");
    for (size_t i = 0; i < choice.list_count; i++) {
        char *list = strdup(choice.lists[i]), *position = NULL;
        bool matched = list || fail_no_memory(error);
        for (char *rest = list, *pattern; matched && (pattern = strtok_r(rest, ", ", &position));
             rest = NULL)
            matched = pick_matches(picked, columns, column_count, pattern, error) ||
                      (choice.is_lenient && error->kind == ERROR_INPUT);
        free(list);
        if (!matched)
            return false;
    }
    return picked->count > 0;
}
