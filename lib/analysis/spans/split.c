#include "analysis/spans/split.h"

#include <inttypes.h>

#include "base/text.h"

/* It follows the NUL of the part's text in the reader's index, where no program's name has any. */
struct __attribute__((packed)) part_key {
    span_name region;
    struct span_split split;
    uint32_t thread;
    int64_t core;
};

struct span_part span_part_of(const struct span_reader *reader, span_name name)
{
    const struct indexed_key *text = name ? &reader->texts.keys.items[name - 1] : NULL;
    struct part_key key;
    if (!text || text->size == strlen(text->bytes))
        return (struct span_part){0};
    memcpy(&key, text->bytes + text->size - sizeof key, sizeof key);
    return (struct span_part){span_reader_text(reader, key.region), key.split, key.thread,
                              key.core};
}

/* The place comes first, since a table cuts long names at the end. */
static span_name name_part(struct span_reader *reader, struct part_key key)
{
    struct span_split split = key.split;
    char text[SPAN_TEXT_SIZE + 64 + sizeof key] = "";
    size_t room = sizeof text - sizeof key;
    if (split.by_thread)
        text_append(text, room, "thread %" PRIu32 "%s", key.thread, split.by_core ? ", " : "");
    if (split.by_core && key.core == CORE_UNKNOWN)
        text_append(text, room, "core unknown");
    else if (split.by_core)
        text_append(text, room, "core %" PRId64, key.core);
    text_append(text, room, ": %s", span_reader_text(reader, key.region));
    char *end = mempcpy(text + strlen(text) + 1, &key, sizeof key);
    return (span_name)(key_index_add(&reader->texts, text, (size_t)(end - text)) + 1);
}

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

/* One region on its way to the listener. */
struct division {
    struct span_splitter *splitter;
    struct span_reader *reader;
    const struct decoded_span *whole;
    struct decode_listener *listener;
    struct error *error;
};

static bool send_part(const struct division *division, int64_t core, struct decoded_span part)
{
    struct span_split split = division->splitter->split;
    struct part_key key = {part.span.name, split, split.by_thread ? part.span.thread : 0, core};
    division->splitter->coreless += split.by_core && core == CORE_UNKNOWN;
    part.span.name = name_part(division->reader, key);
    return (part.span.name || fail_no_memory(division->error)) &&
           division->listener->span(division->listener, &part, division->error);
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
    return send_part(division, core, part);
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

bool span_split(struct span_splitter *splitter, struct span_reader *reader,
                const struct decoded_span *decoded, struct decode_listener *listener,
                struct error *error)
{
    const struct span *span = &decoded->span;
    if (span->kind != SPAN_REGION || !span_split_is_any(splitter->split))
        return listener->span(listener, decoded, error);
    if (!array_reserve(&splitter->counters, span->counter_count + 1))
        return fail_no_memory(error);
    const struct division division = {splitter, reader, decoded, listener, error};
    if (!splitter->split.by_core)
        return send_part(&division, CORE_UNKNOWN, *decoded);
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
    array_free(&splitter->counters);
}
