#include "analysis/slicer.h"

static bool send_slice(struct row_outlet *outlet, const struct slice *slice, struct error *error)
{
    if (!slice->is_hole && !outlet->has_contexts)
        return true;
    return row_outlet_begin(outlet, error) &&
           outlet->sink->slice(outlet->sink, &outlet->result, slice, error);
}

bool slicer_take(struct slicer *slicer, struct row_outlet *outlet, const struct interval *interval,
                 struct error *error)
{
    int64_t zero_ns = outlet->result.zero_ns;
    struct slice next = {.start_ns = interval->start_ns - zero_ns,
                         .end_ns = interval->end_ns - zero_ns,
                         .context = interval->context};
    struct slice hole = {.start_ns = slicer->open.end_ns, .end_ns = next.start_ns, .is_hole = true};
    bool follows_hole = slicer->is_open && hole.start_ns < hole.end_ns;
    if (slicer->is_open && !follows_hole && slicer->open.context == next.context)
        next.start_ns = slicer->open.start_ns;
    else if (!slicer_finish(slicer, outlet, error) ||
             (follows_hole && !send_slice(outlet, &hole, error)))
        return false;
    *slicer = (struct slicer){.is_open = true, .open = next};
    return true;
}

bool slicer_finish(struct slicer *slicer, struct row_outlet *outlet, struct error *error)
{
    return !slicer->is_open || send_slice(outlet, &slicer->open, error);
}
