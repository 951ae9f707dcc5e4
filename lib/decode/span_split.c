#include "decode/span_split.h"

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

static void keep_counters_of(struct span_splitter *splitter, int64_t core, struct span *part)
{
    size_t kept = 0;
    for (size_t i = 0; i < part->counter_count; i++)
        if (part->counters[i].has_core && part->counters[i].core == core)
            splitter->counters.items[kept++] = part->counters[i];
    part->counters = splitter->counters.items;
    part->counter_count = kept;
}

bool span_split(struct span_splitter *splitter, struct span_reader *reader,
                const struct decoded_span *decoded, struct decode_listener *listener,
                struct error *error)
{
    const struct span *span = &decoded->span;
    struct span_split split = splitter->split;
    if (span->kind != SPAN_REGION || !span_split_is_any(split))
        return listener->span(listener, decoded, error);
    if (!array_reserve(&splitter->counters, span->counter_count + 1))
        return fail_no_memory(error);
    struct part_key key = {span->name, split, split.by_thread ? span->thread : 0,
                           split.by_core ? next_core(span, CORE_UNKNOWN) : CORE_UNKNOWN};
    splitter->coreless += split.by_core && key.core == CORE_UNKNOWN;
    do {
        struct decoded_span part = *decoded;
        if (key.core != CORE_UNKNOWN)
            keep_counters_of(splitter, key.core, &part.span);
        part.span.name = name_part(reader, key);
        if (!(part.span.name || fail_no_memory(error)) || !listener->span(listener, &part, error))
            return false;
    } while (split.by_core && (key.core = next_core(span, key.core)) != CORE_UNKNOWN);
    return true;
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
