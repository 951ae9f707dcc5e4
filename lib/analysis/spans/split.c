#include "analysis/spans/split.h"

#include <inttypes.h>
#include <stdio.h>

enum { CORE_UNKNOWN = -1 };

/* The lowest core above `core` on which the span counted anything. */
static int64_t next_core(const struct span *span, int64_t core)
{
    int64_t next = CORE_UNKNOWN;
    for (size_t i = 0; i < span->counter_count; i++) {
        const struct span_counter *counter = &span->counters[i];
        if (counter->has_core && counter->core > core &&
            (next == CORE_UNKNOWN || counter->core < next))
            next = counter->core;
    }
    return next;
}

static struct span_part whole_part(const struct decoded_span *decoded)
{
    struct key name = {"name", .text = span_reader_text(decoded->reader, decoded->span.name)};
    return (struct span_part){decoded, {{name}, 1}, decoded->span.name, 0};
}

void keys_add_number(struct keys *keys, const char *name, int64_t number)
{
    struct key *key = &keys->items[keys->count++];
    *key = (struct key){name, .is_number = true};
    if (number >= 0)
        snprintf(key->word, sizeof key->word, "%" PRIu32, (uint32_t)number);
}

/* One region on its way. */
struct division {
    struct span_splitter *splitter;
    const struct decoded_span *whole;
    struct error *error;
};

static bool send_part(const struct division *division, int64_t core,
                      const struct decoded_span *decoded)
{
    struct span_splitter *splitter = division->splitter;
    struct span_split split = splitter->split;
    struct span_part part = whole_part(decoded);
    const int64_t identity[] = {decoded->span.name, split.by_thread ? decoded->span.thread : 0,
                                core};
    size_t group = key_index_add(&splitter->groups, identity, sizeof identity);
    if (group == KEY_ABSENT)
        return fail_no_memory(division->error);
    part.group = (uint32_t)group;
    if (split.by_thread)
        keys_add_number(&part.keys, "thread", decoded->span.thread);
    if (split.by_core)
        keys_add_number(&part.keys, "core", core);
    splitter->coreless += split.by_core && core == CORE_UNKNOWN;
    return splitter->take(splitter->context, &part, division->error);
}

static bool send_core(const struct division *division, int64_t core, int64_t start_ns,
                      int64_t end_ns)
{
    const struct span *whole = &division->whole->span;
    struct span_counter *kept = division->splitter->counters.items;
    struct decoded_span part = *division->whole;
    part.span.start_ns = start_ns;
    part.span.end_ns = end_ns;
    part.span.counters = kept;
    part.span.counter_count = 0;
    for (const struct span_counter *at = whole->counters;
         at < whole->counters + whole->counter_count; at++)
        if (core == (at->has_core ? (int64_t)at->core : CORE_UNKNOWN))
            kept[part.span.counter_count++] = *at;
    return send_part(division, core, &part);
}

/* The parts follow each other and fill the region, so its time and the GPU's counters add up. */
static bool send_stays(const struct division *division)
{
    const struct span *span = &division->whole->span;
    int64_t start_ns = span->start_ns;
    double all_ns = 0, so_far_ns = 0;
    for (size_t i = 0; i < span->stay_count; i++)
        all_ns += (double)span->stays[i].running_ns;
    for (size_t i = 0; i < span->stay_count; i++) {
        so_far_ns += (double)span->stays[i].running_ns;
        double left_ns = (double)(span->end_ns - span->start_ns) * (1 - so_far_ns / all_ns);
        int64_t end_ns = MAX(span->end_ns - (int64_t)left_ns, start_ns);
        if (!send_core(division, span->stays[i].core, start_ns, end_ns))
            return false;
        start_ns = end_ns;
    }
    return true;
}

/* Without stays, the time of a region that has counters on several cores is on no known one. */
static bool send_cores(const struct division *division)
{
    const struct span *span = &division->whole->span;
    int64_t core = next_core(span, CORE_UNKNOWN);
    if (next_core(span, core) == CORE_UNKNOWN)
        return send_core(division, core, span->start_ns, span->end_ns);
    for (; core != CORE_UNKNOWN; core = next_core(span, core))
        if (!send_core(division, core, span->start_ns, span->start_ns))
            return false;
    return send_core(division, CORE_UNKNOWN, span->start_ns, span->end_ns);
}

static bool send_whole(struct span_splitter *splitter, const struct decoded_span *decoded,
                       struct error *error)
{
    struct span_part part = whole_part(decoded);
    if ((splitter->wants_sizes || splitter->split.by_size) &&
        !launch_sizes_take(&splitter->sizes, decoded, &part.size))
        return fail_no_memory(error);
    if (splitter->split.by_size && decoded->span.kind == SPAN_KERNEL) {
        const uint32_t identity[] = {decoded->span.name, part.size};
        size_t group = key_index_add(&splitter->groups, identity, sizeof identity);
        if (group == KEY_ABSENT)
            return fail_no_memory(error);
        part.group = (uint32_t)group;
        part.keys.items[part.keys.count++] = launch_size_key(&splitter->sizes, part.size);
    }
    return splitter->take(splitter->context, &part, error);
}

bool span_split(struct span_splitter *splitter, const struct decoded_span *decoded,
                struct error *error)
{
    const struct span *span = &decoded->span;
    if (span->kind != SPAN_REGION || !span_split_divides_regions(splitter->split))
        return send_whole(splitter, decoded, error);
    if (!array_reserve(&splitter->counters, span->counter_count + 1))
        return fail_no_memory(error);
    const struct division division = {splitter, decoded, error};
    if (!splitter->split.by_core)
        return send_part(&division, CORE_UNKNOWN, decoded);
    return span->stay_count ? send_stays(&division) : send_cores(&division);
}

void span_splitter_warn(const struct span_splitter *splitter, struct warnings *warnings)
{
    if (splitter->coreless)
        warnings_add(warnings, WARN_CORE_UNKNOWN,
                     "the core of %" PRIu64 " of the regions is not known; record with --cpu and "
                     "--per-core",
                     splitter->coreless);
}

void span_splitter_free(struct span_splitter *splitter)
{
    launch_sizes_free(&splitter->sizes);
    key_index_free(&splitter->groups);
    array_free(&splitter->counters);
}
