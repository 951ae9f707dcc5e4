#include "rows/ranking.h"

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
    struct gpu_ranking *own = &ranking->gpus.items[result->gpu_number];
    own->told = *result;
    own->told.choice = ranking->choice;
    own->told.hidden_rows = own->rows - own->shown;
    own->told.names = &own->names;
    /* A selection of windows is a list, and makes no chart. */
    if (result->timeline == result->table)
        own->told.timeline = NULL;
    return &own->told;
}

/* The target begins late, so that it has written nothing if no row matches. */
static bool begin_target(struct ranking *ranking, struct error *error)
{
    if (ranking->has_begun)
        return true;
    struct row_sink *target = ranking->target;
    ranking->has_begun = true;
    ARRAY_FOREACH (gpu, &ranking->gpus)
        if (!target->begin(target, &gpu->told, error))
            return false;
    ARRAY_FOREACH (gpu, &ranking->gpus)
        if (gpu->total && !target->end(target, &gpu->told, error))
            return false;
    return true;
}

static bool send_row(struct ranking *ranking, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct gpu_ranking *own = &ranking->gpus.items[result->gpu_number];
    if (row->table == result->table && own->shown++ == 0)
        retell(ranking, result);
    return begin_target(ranking, error) &&
           ranking->target->row(ranking->target, &own->told, row, error);
}

static bool take_begin(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct ranking *ranking = ranking_of(sink);
    const char *metric = ranking->choice.sort;
    /* All at once, since what is told points into them. */
    if (!array_reserve(&ranking->gpus, MAX(result->gpu_count, 1)))
        return fail_no_memory(error);
    struct gpu_ranking *own = array_append(&ranking->gpus);
    retell(ranking, result);
    own->column = metric ? table_find(result->table, metric) : -1;
    ranking->has_metric |= own->column >= 0;
    return !metric || ranking->has_metric || !result_is_of_last_gpu(result) ||
           ranking_check_metric(ranking->gpus.items->told.table, metric, error);
}

static int first_to_last(const void *left, const void *right)
{
    const struct ranked_row *one = left, *other = right;
    return one->rank != other->rank ? COMPARE(one->rank, other->rank)
                                    : COMPARE(one->arrival, other->arrival);
}

static void keep_first(struct gpu_ranking *ranking, uint64_t count)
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

static bool keep_row(struct gpu_ranking *ranking, const struct row_choice *choice,
                     const struct row *row, struct error *error)
{
    uint64_t top = choice->top;
    struct value value = ranking->column < 0 ? value_unknown() : row->values[ranking->column];
    struct ranked_row ranked = {.rank = rank_of(value, choice->is_ascending),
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

static bool take_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct ranking *ranking = ranking_of(sink);
    if (row->table != result->table)
        return send_row(ranking, result, row, error);
    struct gpu_ranking *own = &ranking->gpus.items[result->gpu_number];
    own->rows++;
    const char *name = row_name(row);
    if (name && own->names.keys.count < ELISION_UNIQUE_MAX &&
        key_index_add(&own->names, name, strlen(name)) == KEY_ABSENT)
        return fail_no_memory(error);
    if (ranking->choice.only && !name_matches(ranking->choice.only, key_value(row->keys.items)))
        return true;
    own->matches++;
    ranking->has_match = true;
    if (ranking->choice.sort)
        return keep_row(own, &ranking->choice, row, error);
    return own->matches > ranking->choice.top || send_row(ranking, result, row, error);
}

static bool take_mark(struct row_sink *sink, const struct result *result, const struct mark *mark,
                      struct error *error)
{
    struct ranking *ranking = ranking_of(sink);
    return begin_target(ranking, error) &&
           ranking->target->mark(ranking->target, &ranking->gpus.items[result->gpu_number].told,
                                 mark, error);
}

static bool put_off_end(struct gpu_ranking *own, struct error *error)
{
    own->told.total = own->total = row_copy(own->told.total);
    own->told.judged = NULL;
    return own->total || fail_no_memory(error);
}

static bool take_end(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct ranking *ranking = ranking_of(sink);
    struct gpu_ranking *own = &ranking->gpus.items[result->gpu_number];
    bool lacks_match = ranking->choice.only && !ranking->has_match;
    if (lacks_match && result_is_of_last_gpu(result))
        return fail_measure(
            error, "--only '%s' matches no %s; it must cover the whole name, as '*part*' does",
            ranking->choice.only, groupings[result->table->by].name);
    keep_first(own, ranking->choice.top);
    ARRAY_FOREACH (ranked, &own->kept)
        if (!send_row(ranking, result, ranked->row, error))
            return false;
    retell(ranking, result);
    if (lacks_match && !ranking->has_begun)
        return put_off_end(own, error);
    return begin_target(ranking, error) && ranking->target->end(ranking->target, &own->told, error);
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
    ARRAY_FOREACH (gpu, &ranking->gpus) {
        keep_first(gpu, 0);
        array_free(&gpu->kept);
        key_index_free(&gpu->names);
        free(gpu->total);
    }
    array_free(&ranking->gpus);
}
