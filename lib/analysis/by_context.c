/* A row for each hardware context, in order of first sight; with -i, for each in each window. */
#include "analysis/window.h"

/* Context words hold at most 21 bits of id, and real GPUs see a few hundred. */
enum { CONTEXTS_MAX = 65536 };

struct by_context {
    struct grouper grouper;
    int64_t window_ns; /* a time in the window that is being added up */
    struct key_index contexts;
    ARRAY(struct tally) tallies;
    size_t current;
};

static struct by_context *self(struct grouper *grouper)
{
    return CONTAINER_OF(grouper, struct by_context, grouper);
}

static bool send_window(struct grouper *grouper, int64_t end_ns, struct error *error)
{
    struct by_context *groups = self(grouper);
    struct row_outlet *outlet = grouper->outlet;
    for (size_t i = 0; i < groups->tallies.count; i++) {
        struct row row;
        if (!row_maker_fill(&outlet->maker, &groups->tallies.items[i], NULL, &row, error))
            return false;
        if (outlet->result.interval_ns) {
            row.start_ns = window_start(outlet, groups->window_ns);
            row.end_ns = MIN(window_end(outlet, groups->window_ns), end_ns);
        }
        row.has_context = true;
        memcpy(&row.context, groups->contexts.keys.items[i].bytes, sizeof row.context);
        if (!row_outlet_send(outlet, &row, error))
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
    if (interval->start_ns - zero_ns >= window_end(grouper->outlet, groups->window_ns) &&
        !send_window(grouper, INT64_MAX, error))
        return false;
    groups->window_ns = interval->start_ns - zero_ns;
    groups->current =
        key_index_add(&groups->contexts, &interval->context, sizeof interval->context);
    if (groups->current == KEY_ABSENT ||
        (groups->current == groups->tallies.count && !array_append(&groups->tallies)))
        return fail_no_memory(error);
    if (groups->current >= CONTEXTS_MAX)
        return fail_input(error,
                          "it has more than %d contexts; divide it with -i, or --from and --to",
                          CONTEXTS_MAX);
    tally_add(&groups->tallies.items[groups->current], interval, zero_ns);
    return true;
}

/* A loss goes with the context that was running. */
static bool take_loss(struct grouper *grouper, int64_t ns, struct losses losses,
                      struct error *error)
{
    (void)ns, (void)error;
    struct by_context *groups = self(grouper);
    if (groups->current < groups->tallies.count)
        losses_add(&groups->tallies.items[groups->current].losses, losses);
    return true;
}

static void release(struct grouper *grouper)
{
    struct by_context *groups = self(grouper);
    key_index_free(&groups->contexts);
    array_free(&groups->tallies);
    free(groups);
}

static const struct grouper_ops ops = {.join_until = join_within_window,
                                       .interval = take_interval,
                                       .loss = take_loss,
                                       .finish = send_window,
                                       .free = release};

struct grouper *by_context_new(struct row_outlet *outlet)
{
    struct by_context *groups = calloc(1, sizeof *groups);
    if (!groups)
        return NULL;
    groups->grouper = (struct grouper){&ops, outlet};
    return &groups->grouper;
}
