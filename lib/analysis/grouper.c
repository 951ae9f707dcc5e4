#include "analysis/grouper.h"

#include "counters/context.h"

struct range outlet_range(const struct outlet *outlet)
{
    struct range range;
    if (!outlet->from_ns)
        range.from_ns = INT64_MIN;
    else if (__builtin_add_overflow(outlet->result.zero_ns, outlet->from_ns, &range.from_ns))
        range.from_ns = INT64_MAX;
    if (__builtin_add_overflow(outlet->result.zero_ns, outlet->to_ns, &range.to_ns))
        range.to_ns = INT64_MAX;
    return range;
}

const struct value *outlet_frame_values(const struct outlet *outlet,
                                        const struct value values[FRAME_METRIC_COUNT])
{
    return span_survey_sees(&outlet->survey, SPAN_FRAME) ? values : NULL;
}

bool outlet_begin(struct outlet *outlet, struct error *error)
{
    bool had_begun = outlet->has_begun;
    outlet->has_begun = true;
    return had_begun || !outlet->sink->begin ||
           outlet->sink->begin(outlet->sink, &outlet->result, error);
}

bool outlet_send(struct outlet *outlet, const struct row *row, struct error *error)
{
    struct row dated;
    if (outlet->wall_steps->count) {
        dated = *row;
        dated.start_shift_ns =
            wall_shift_at(outlet->wall_steps, outlet->result.zero_ns + row->start_ns);
        dated.end_shift_ns =
            wall_shift_at(outlet->wall_steps, outlet->result.zero_ns + row->end_ns);
        row = &dated;
    }
    return long_lists_check(error) && outlet_begin(outlet, error) &&
           (!outlet->sink->row || outlet->sink->row(outlet->sink, &outlet->result, row, error));
}

bool outlet_mark(struct outlet *outlet, const struct mark *mark, struct error *error)
{
    return !(outlet->sink->wants.marks >> mark->kind & 1) ||
           (long_lists_check(error) && outlet_begin(outlet, error) &&
            outlet->sink->mark(outlet->sink, &outlet->result, mark, error));
}

int64_t window_start(const struct grouper *grouper, int64_t ns)
{
    int64_t length = grouper->table->interval_ns;
    return MAX(length ? ns - ns % length : 0, grouper->outlet->from_ns);
}

int64_t window_end(const struct grouper *grouper, int64_t ns)
{
    int64_t length = grouper->table->interval_ns;
    return length ? ns - ns % length + length : INT64_MAX;
}

struct key context_key(uint32_t context)
{
    if (context == CONTEXT_IDLE)
        return (struct key){"context", .word = "idle"};
    if (context == CONTEXT_UNKNOWN)
        return (struct key){"context", .word = "unknown"};
    /* By hand, since a per-report export does this for every row. */
    struct key key = {"context", .word = "0x"};
    char *end = key.word + strlen("0x");
    for (int shift = (31 - __builtin_clz(context | 1)) / 4 * 4; shift >= 0; shift -= 4)
        *end++ = "0123456789abcdef"[context >> shift & 0xf];
    return key;
}
