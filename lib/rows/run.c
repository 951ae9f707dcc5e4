#include "rows/run.h"

void *run_keep(struct run *run, const void *source, size_t size)
{
    void **block = array_append(&run->blocks);
    if (!block || !(*block = calloc(1, size + 1)))
        return NULL;
    return source ? memcpy(*block, source, size) : *block;
}

/* Replaces a borrowed pointer, unless it is NULL, with one to a copy. */
#define KEEP(run, pointer, size) (!(pointer) || ((pointer) = run_keep(run, pointer, size)))

static bool keep_text(struct run *run, const char **text)
{
    return KEEP(run, *text, strlen(*text));
}

static bool keep_columns(struct run *run, const struct result *result)
{
    struct column *columns = run_keep(run, result->columns, result->column_count * sizeof *columns);
    for (struct column *column = columns; columns && column < columns + result->column_count;
         column++) {
        const char **texts[] = {&column->name,  &column->title, &column->description,
                                &column->group, &column->unit,  &column->alias_of};
        for (size_t i = 0; i < LENGTH(texts); i++)
            if (!keep_text(run, texts[i]))
                return false;
    }
    run->result.columns = columns;
    return columns != NULL;
}

static bool keep_usage(struct run *run, struct row *row)
{
    struct reading *usage = run_keep(run, row->usage, sizeof *usage);
    row->usage = usage;
    return usage && KEEP(run, usage->processes.items,
                         usage->processes.count * sizeof *usage->processes.items);
}

static bool keep_row(struct run *run, struct row *row, size_t column_count)
{
    size_t size = column_count * sizeof *row->values;
    return keep_text(run, &row->name) && keep_text(run, &row->part.region) &&
           KEEP(run, row->values, size) && KEEP(run, row->spreads, size) &&
           KEEP(run, row->probe, sizeof *row->probe) && (!row->usage || keep_usage(run, row));
}

static bool take_begin(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct run *run = CONTAINER_OF(sink, struct run, sink);
    run->result = *result;
    return keep_columns(run, result) || fail_no_memory(error);
}

static bool take_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct run *run = CONTAINER_OF(sink, struct run, sink);
    struct row copy = *row;
    return (keep_row(run, &copy, result->column_count) && array_extend(&run->rows, &copy, 1)) ||
           fail_no_memory(error);
}

static bool take_end(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct run *run = CONTAINER_OF(sink, struct run, sink);
    const struct column *columns = run->result.columns;
    struct row *total = run_keep(run, result->total, sizeof *total);
    run->result = *result;
    run->result.columns = columns;
    run->result.total = total;
    run->result.spans = NULL;
    return (total && keep_row(run, total, result->column_count)) || fail_no_memory(error);
}

struct row_sink *run_sink(struct run *run)
{
    run->sink = (struct row_sink){.begin = take_begin, .row = take_row, .end = take_end};
    return &run->sink;
}

bool run_replay(const struct run *run, struct row_sink *sink, struct error *error)
{
    if (!sink->begin(sink, &run->result, error))
        return false;
    ARRAY_FOREACH (row, &run->rows)
        if (!sink->row(sink, &run->result, row, error))
            return false;
    return sink->end(sink, &run->result, error);
}

void run_free(struct run *run)
{
    ARRAY_FOREACH (block, &run->blocks)
        free(*block);
    array_free(&run->blocks);
    array_free(&run->rows);
}
