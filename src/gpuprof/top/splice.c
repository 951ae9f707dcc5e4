#include "gpuprof/top/splice.h"

#include "output/formats.h"
#include "platform/address.h"

static struct splice *self(struct row_sink *sink)
{
    return CONTAINER_OF(sink, struct splice, sink);
}

bool splice_keeps_columns(const struct splice *splice)
{
    return splice->output->format == &csv_format;
}

static const struct result *restate(struct splice *splice, const struct result *result)
{
    if (!splice->is_live)
        return result;
    splice->result = *result;
    splice->result.zero_ns = splice->zero_ns;
    splice->result.wall_zero_ns = result->wall_zero_ns + (splice->zero_ns - result->zero_ns);
    /* The last GPU that is left still has its rows labelled. */
    splice->result.gpu_count = MAX(result->gpu_count, splice->had_several);
    return &splice->result;
}

static bool passed(struct splice *splice, bool has_succeeded)
{
    splice->has_failed |= !has_succeeded;
    return has_succeeded;
}

static bool begin(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct splice *splice = self(sink);
    struct row_sink *next = &splice->output->sink;
    if (splice->first)
        return true;
    splice->zero_ns = splice->has_begun ? splice->zero_ns : result->zero_ns;
    splice->has_begun = true;
    splice->had_several |= result->gpu_count > 0;
    return passed(splice, next->begin(next, restate(splice, result), error));
}

/* Puts the row among the GPUs and the columns of the first capture. Its table is NULL if none. */
static bool fit_to_first(struct splice *splice, struct row *row, struct error *error)
{
    const struct table *table = NULL;
    ARRAY_FOREACH (first, &splice->output->gpus)
        if (gpu_is_at(&first->gpu, splice->result.gpu.address)) {
            table = first->table;
            splice->result.gpu_number = (size_t)(first - splice->output->gpus.items);
        }
    splice->result.gpu_count = splice->had_several ? splice->output->gpus.count : 0;
    splice->result.table = splice->result.timeline = table;
    splice->values.count = 0;
    for (size_t i = 0; table && i < table->column_count; i++) {
        struct value value = row_value(row, table->columns[i].name);
        if (!array_extend(&splice->values, &value, 1))
            return fail_no_memory(error);
    }
    row->table = table;
    row->values = splice->values.items;
    return true;
}

static bool pass_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct splice *splice = self(sink);
    struct row_sink *next = &splice->output->sink;
    struct row moved = *row;
    int64_t shift_ns = splice->is_resumed ? result->zero_ns - splice->zero_ns : 0;
    moved.start_ns += shift_ns;
    moved.end_ns += shift_ns;
    result = restate(splice, result);
    return passed(splice, (!splice->first || fit_to_first(splice, &moved, error)) &&
                              (!moved.table || next->row(next, result, &moved, error)));
}

static bool pass_mark(struct row_sink *sink, const struct result *result, const struct mark *mark,
                      struct error *error)
{
    struct row_sink *next = &self(sink)->output->sink;
    return passed(self(sink), next->mark(next, result, mark, error));
}

static bool end(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct splice *splice = self(sink);
    struct row_sink *next = &splice->output->sink;
    return splice->first || passed(splice, next->end(next, restate(splice, result), error));
}

void splice_open(struct splice *splice, struct output *output, bool is_live)
{
    splice->sink = (struct row_sink){begin, pass_row, pass_mark, end, output->sink.wants};
    splice->output = output;
    splice->is_live = is_live;
    /* A live capture has no program, and to wait for its spans would hold back every row. */
    if (is_live)
        splice->sink.wants =
            (struct sink_wants){.marks = output->sink.wants.marks & MARKS_OF_COUNTERS};
}

bool splice_resume(struct splice *splice, struct analysis *ended, struct error *error)
{
    splice->is_resumed = true;
    if (splice_keeps_columns(splice) && !splice->first)
        splice->first = ended;
    else
        analysis_free(ended);
    return splice->first || output_resume(splice->output, error);
}

void splice_close(struct splice *splice)
{
    analysis_free(splice->first);
    array_free(&splice->values);
}
