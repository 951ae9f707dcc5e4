#include "rows/ranking.h"

#include <fnmatch.h>

#include "base/suggest.h"
#include "rows/elision.h"

static struct ranking *ranking_of(struct row_sink *sink)
{
    return CONTAINER_OF(sink, struct ranking, sink);
}

bool ranking_check_metric(const struct table *table, const char *metric, struct error *error)
{
    if (table_find(table, metric) >= 0)
        return true;
    struct suggestions suggestions = {.wrong = metric};
    for (size_t i = 0; i < table->column_count; i++)
        suggestions_offer(&suggestions, table->columns[i].name);
    return fail_input(
        error, "--sort: rows by %s have no metric '%s'%s", groupings[table->by].name, metric,
        suggestions.count ? suggestions_text(&suggestions) : "; -f csv shows those that they have");
}

static const struct result *retell(struct ranking *ranking, const struct result *result)
{
    ranking->told = *result;
    ranking->told.choice = ranking->choice;
    ranking->told.hidden_rows = ranking->rows - ranking->shown;
    ranking->told.names = &ranking->names;
    /* A selection of windows is a list, and makes no chart. */
    if (result->timeline == result->table)
        ranking->told.timeline = NULL;
    return &ranking->told;
}

/* The target begins late, so that it has written nothing if no row matches. */
static bool begin_target(struct ranking *ranking, const struct result *result, struct error *error)
{
    struct row_sink *target = ranking->target;
    bool had_begun = ranking->has_begun;
    ranking->has_begun = true;
    return had_begun || target->begin(target, retell(ranking, result), error);
}

static bool send_row(struct ranking *ranking, const struct result *result, const struct row *row,
                     struct error *error)
{
    ranking->shown += row->table == result->table;
    return begin_target(ranking, result, error) &&
           ranking->target->row(ranking->target, &ranking->told, row, error);
}

static bool take_begin(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct ranking *ranking = ranking_of(sink);
    if (!ranking->choice.sort)
        return true;
    ranking->column = (size_t)table_find(result->table, ranking->choice.sort);
    return ranking_check_metric(result->table, ranking->choice.sort, error);
}

static int first_to_last(const void *left, const void *right)
{
    const struct ranked_row *one = left, *other = right;
    return one->rank != other->rank ? COMPARE(one->rank, other->rank)
                                    : COMPARE(one->arrival, other->arrival);
}

static void keep_first(struct ranking *ranking, uint64_t count)
{
    array_sort(&ranking->kept, first_to_last);
    while (ranking->kept.count > count)
        free(ranking->kept.items[--ranking->kept.count].row);
}

static long double rank_of(struct value value, bool is_ascending)
{
    if (!value_known(value))
        return INFINITY;
    long double number = value.kind == VALUE_INTEGER ? (long double)value.integer : value.real;
    return is_ascending ? number : -number;
}

static bool keep_row(struct ranking *ranking, const struct row *row, struct error *error)
{
    uint64_t top = ranking->choice.top;
    struct ranked_row ranked = {
        .rank = rank_of(row->values[ranking->column], ranking->choice.is_ascending),
        .arrival = ranking->matches};
    if (ranking->kept.count / 2 >= top)
        keep_first(ranking, top);
    bool was_trimmed = ranking->kept.count + 1 < ranking->matches;
    if (was_trimmed && ranked.rank >= ranking->kept.items[top - 1].rank)
        return true;
    ranked.row = row_copy(row);
    if (ranked.row && array_extend(&ranking->kept, &ranked, 1))
        return true;
    free(ranked.row);
    return fail_no_memory(error);
}

/* A name of C++ may have brackets and stars of its own, so it is not always a glob. */
static bool is_picked(const char *pattern, const struct row *row)
{
    const char *name = key_value(row->keys.items);
    return !pattern || elision_matches(pattern, name) ||
           (name_is_glob(pattern) && fnmatch(pattern, name, FNM_CASEFOLD) == 0);
}

static bool take_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct ranking *ranking = ranking_of(sink);
    if (row->table != result->table)
        return send_row(ranking, result, row, error);
    ranking->rows++;
    const char *name = row_name(row);
    if (name && ranking->names.keys.count < ELISION_UNIQUE_MAX &&
        key_index_add(&ranking->names, name, strlen(name)) == KEY_ABSENT)
        return fail_no_memory(error);
    if (!is_picked(ranking->choice.only, row))
        return true;
    ranking->matches++;
    if (ranking->choice.sort)
        return keep_row(ranking, row, error);
    return ranking->matches > ranking->choice.top || send_row(ranking, result, row, error);
}

static bool take_mark(struct row_sink *sink, const struct result *result, const struct mark *mark,
                      struct error *error)
{
    struct ranking *ranking = ranking_of(sink);
    return begin_target(ranking, result, error) &&
           ranking->target->mark(ranking->target, &ranking->told, mark, error);
}

static bool take_end(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct ranking *ranking = ranking_of(sink);
    if (ranking->choice.only && !ranking->matches)
        return fail_measure(
            error, "--only '%s' matches no %s; it must cover the whole name, as '*part*' does",
            ranking->choice.only, groupings[result->table->by].name);
    keep_first(ranking, ranking->choice.top);
    retell(ranking, result);
    ARRAY_FOREACH (ranked, &ranking->kept)
        if (!send_row(ranking, result, ranked->row, error))
            return false;
    return begin_target(ranking, result, error) &&
           ranking->target->end(ranking->target, retell(ranking, result), error);
}

struct row_sink *ranking_sink(struct ranking *ranking, struct row_choice choice,
                              struct row_sink *target)
{
    choice.top = choice.top ? choice.top : TOP_ALL;
    *ranking = (struct ranking){
        {take_begin, take_row, take_mark, take_end, target->wants}, target, .choice = choice};
    return row_choice_is_any(&choice) ? &ranking->sink : target;
}

void ranking_free(struct ranking *ranking)
{
    ARRAY_FOREACH (ranked, &ranking->kept)
        free(ranked->row);
    array_free(&ranking->kept);
    key_index_free(&ranking->names);
}
