#include "rows/run.h"

void *run_keep(struct run *run, const void *source, size_t size)
{
    void **block = array_append(&run->blocks);
    if (!block || !(*block = calloc(1, size + 1)))
        return NULL;
    return source ? memcpy(*block, source, size) : *block;
}

static const struct table *keep_table(struct run *run, struct table table)
{
    struct column *columns = run_keep(run, table.columns, table.column_count * sizeof *columns);
    for (struct column *column = columns; columns && column < columns + table.column_count;
         column++) {
        const char **texts[] = {&column->name,  &column->title, &column->description,
                                &column->group, &column->unit,  &column->alias_of};
        for (size_t i = 0; i < LENGTH(texts); i++)
            if (*texts[i] && !(*texts[i] = run_keep(run, *texts[i], strlen(*texts[i]))))
                return NULL;
    }
    table.columns = columns;
    return columns ? run_keep(run, &table, sizeof table) : NULL;
}

static struct row *keep_row(struct run *run, const struct row *row)
{
    void **block = array_append(&run->blocks);
    struct row *copy = block ? *block = row_copy(row) : NULL;
    if (copy && run->result.table)
        copy->table = run->result.table;
    return copy;
}

bool run_add(struct run *run, const struct row *row, struct error *error)
{
    const struct row *copy = keep_row(run, row);
    return (copy && array_extend(&run->rows, copy, 1)) || fail_no_memory(error);
}

static bool take_begin(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct run *run = CONTAINER_OF(sink, struct run, sink);
    return (run->result.table = keep_table(run, *result->table)) || fail_no_memory(error);
}

static bool take_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    (void)result;
    return run_add(CONTAINER_OF(sink, struct run, sink), row, error);
}

static const struct row *keep_with_table(struct run *run, const struct row *row)
{
    struct row *copy = keep_row(run, row);
    return copy && (copy->table = keep_table(run, *row->table)) ? copy : NULL;
}

static bool take_end(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct run *run = CONTAINER_OF(sink, struct run, sink);
    const struct table *table = run->result.table;
    run->result = *result;
    run->result.table = table;
    run->result.timeline = result->timeline ? table : NULL;
    return ((run->result.total = keep_with_table(run, result->total)) &&
            (!result->judged || (run->result.judged = keep_with_table(run, result->judged)))) ||
           fail_no_memory(error);
}

struct row_sink *run_sink(struct run *run)
{
    run->sink = (struct row_sink){.begin = take_begin, .row = take_row, .end = take_end};
    return &run->sink;
}

bool run_replay(const struct run *runs, size_t count, struct row_sink *sink, struct error *error)
{
    bool replayed = true;
    for (const struct run *run = runs; run < runs + count; run++)
        replayed = replayed && sink->begin(sink, &run->result, error);
    for (const struct run *run = runs; run < runs + count; run++) {
        ARRAY_FOREACH (row, &run->rows)
            replayed = replayed && sink->row(sink, &run->result, row, error);
        replayed = replayed && sink->end(sink, &run->result, error);
    }
    return replayed;
}

static struct row_sink *sink_for(struct row_sink *sink, const struct result *result)
{
    return &CONTAINER_OF(sink, struct gpu_runs, sink)->runs.items[result->gpu_number].sink;
}

static bool begin_of_gpu(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct run *run = array_append(&CONTAINER_OF(sink, struct gpu_runs, sink)->runs);
    return run ? take_begin(run_sink(run), result, error) : fail_no_memory(error);
}

static bool row_of_gpu(struct row_sink *sink, const struct result *result, const struct row *row,
                       struct error *error)
{
    return take_row(sink_for(sink, result), result, row, error);
}

static bool end_of_gpu(struct row_sink *sink, const struct result *result, struct error *error)
{
    return take_end(sink_for(sink, result), result, error);
}

struct row_sink *gpu_runs_sink(struct gpu_runs *runs)
{
    runs->sink = (struct row_sink){.begin = begin_of_gpu, .row = row_of_gpu, .end = end_of_gpu};
    return &runs->sink;
}

void run_list_free(run_list *runs)
{
    ARRAY_FOREACH (run, runs)
        run_free(run);
    array_free(runs);
}

void run_free(struct run *run)
{
    ARRAY_FOREACH (block, &run->blocks)
        free(*block);
    array_free(&run->blocks);
    array_free(&run->rows);
}
