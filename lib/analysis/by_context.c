/* A row for each hardware context, in order of first sight; with -i, for each in each window. */
#include "analysis/grouper.h"

/* Context words hold at most 21 bits of id, and real GPUs see a few hundred. */
enum { CONTEXTS_MAX = 65536 };

struct by_context {
    struct grouper grouper;
    int64_t window_ns; /* a time in the window that is being added up */
    struct key_index contexts;
    tally_list tallies;
    size_t current;
};

static struct by_context *self(struct grouper *grouper)
{
    return CONTAINER_OF(grouper, struct by_context, grouper);
}

static bool send_window(struct grouper *grouper, int64_t end_ns, struct error *error)
{
    struct by_context *groups = self(grouper);
    size_t sets = grouper->outlet->plan.tally_count;
    for (size_t i = 0; i < groups->tallies.count / sets; i++) {
        struct row row;
        if (!row_maker_fill(
                grouper->maker,
                &(struct row_sums){.counters.tallies = &groups->tallies.items[i * sets]}, &row,
                error))
            return false;
        if (grouper->table->interval_ns) {
            row.start_ns = window_start(grouper, groups->window_ns);
            row.end_ns = MIN(window_end(grouper, groups->window_ns), end_ns);
        }
        uint32_t context;
        memcpy(&context, groups->contexts.keys.items[i].bytes, sizeof context);
        row.keys = (struct keys){{context_key(context)}, 1};
        if (!outlet_send(grouper->outlet, &row, error))
            return false;
    }
    groups->tallies.count = 0;
    key_index_free(&groups->contexts);
    return true;
}

static bool take_interval(struct grouper *grouper, const struct interval *interval,
                          struct error *error)
{
    struct by_context *groups = self(grouper);
    int64_t zero_ns = grouper->outlet->result.zero_ns;
    if (interval->start_ns - zero_ns >= window_end(grouper, groups->window_ns) &&
        !send_window(grouper, INT64_MAX, error))
        return false;
    groups->window_ns = interval->start_ns - zero_ns;
    groups->current =
        key_index_add(&groups->contexts, &interval->context, sizeof interval->context);
    struct tally *tallies = groups->current == KEY_ABSENT
                                ? NULL
                                : tally_list_group(&groups->tallies, groups->current,
                                                   grouper->outlet->plan.tally_count);
    if (!tallies)
        return fail_no_memory(error);
    if (groups->current >= CONTEXTS_MAX)
        return fail_input(error,
                          "it has more than %d contexts; divide it with -i, or --from and --to",
                          CONTEXTS_MAX);
    tally_add(&tallies[interval->stream], interval, zero_ns);
    return true;
}

/* A loss goes with the context that was running. */
static bool take_loss(struct grouper *grouper, int64_t ns, struct losses losses,
                      struct error *error)
{
    (void)ns, (void)error;
    struct by_context *groups = self(grouper);
    size_t first = groups->current * grouper->outlet->plan.tally_count;
    if (first < groups->tallies.count)
        losses_add(&groups->tallies.items[first].losses, losses);
    return true;
}

static void release(struct grouper *grouper)
{
    struct by_context *groups = self(grouper);
    key_index_free(&groups->contexts);
    array_free(&groups->tallies);
}

const struct grouper_kind by_context = {sizeof(struct by_context), .join_until = window_end,
                                        .interval = take_interval, .loss = take_loss,
                                        .finish = send_window,     .free = release};
