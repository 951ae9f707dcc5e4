/* Joins intervals into marks: each context's turn on the GPU, and the holes between. */
#include "analysis/grouper.h"
#include "counters/context.h"

struct turn {
    struct grouper grouper;
    bool is_open;
    int64_t start_ns, end_ns;
    uint32_t context;
};

static bool end_turn(struct grouper *grouper, int64_t ns, struct error *error)
{
    (void)ns;
    const struct turn *turn = CONTAINER_OF(grouper, struct turn, grouper);
    struct key context = context_key(turn->context);
    struct mark mark = {turn->context == CONTEXT_IDLE ? MARK_IDLE : MARK_CONTEXT, turn->start_ns,
                        turn->end_ns, .name = context.word};
    return !turn->is_open || !grouper->outlet->plan.has_contexts ||
           outlet_mark(grouper->outlet, &mark, error);
}

static bool take_interval(struct grouper *grouper, const struct interval *interval,
                          struct error *error)
{
    struct turn *turn = CONTAINER_OF(grouper, struct turn, grouper);
    int64_t zero_ns = grouper->outlet->result.zero_ns, start_ns = interval->start_ns - zero_ns;
    bool follows_hole = turn->is_open && turn->end_ns < start_ns;
    if (!turn->is_open || follows_hole || turn->context != interval->context) {
        struct mark hole = {MARK_HOLE, turn->end_ns, start_ns, .name = "no data"};
        if (!end_turn(grouper, start_ns, error) ||
            (follows_hole && !outlet_mark(grouper->outlet, &hole, error)))
            return false;
        *turn = (struct turn){*grouper, true, start_ns, .context = interval->context};
    }
    turn->end_ns = interval->end_ns - zero_ns;
    return true;
}

const struct grouper_kind context_marks = {sizeof(struct turn), .interval = take_interval,
                                           .finish = end_turn};
