#include "analysis/spans/sizes.h"

#include <inttypes.h>

#include "base/text.h"

/* A launch loses its size if this many more are enqueued before it has run. */
enum { ENQUEUED_MAX = 1 << 18 };

struct enqueued_size {
    uint64_t id;
    uint32_t sender, size;
};

static const struct size_argument {
    const char *name;
    bool is_inner, is_cuda;
} size_arguments[] = {
    {"grid", false, true},
    {"block", true, true},
    {"groups", false, false},
    {"group_size", true, false},
    {"global_work_size", false, false},
    {"local_work_size", true, false},
};

static const struct size_argument *role_of(struct launch_sizes *sizes,
                                           const struct decoded_span *decoded, span_name name)
{
    _Static_assert(LENGTH(size_arguments) == LENGTH(sizes->known_names), "a name for each");
    for (size_t i = 0; name && i < LENGTH(size_arguments); i++) {
        if (!sizes->known_names[i] &&
            strcmp(span_reader_text(decoded->reader, name), size_arguments[i].name) == 0)
            sizes->known_names[i] = name;
        if (sizes->known_names[i] == name)
            return &size_arguments[i];
    }
    return NULL;
}

static struct launch_size size_given(struct launch_sizes *sizes, const struct decoded_span *decoded)
{
    struct launch_size size = {0};
    for (size_t i = 0; i < decoded->span.argument_count; i++) {
        const struct span_argument *argument = &decoded->span.arguments[i];
        const struct size_argument *role = argument->format == ARGUMENT_UNSIGNED_LIST
                                               ? role_of(sizes, decoded, argument->name)
                                               : NULL;
        if (!role)
            continue;
        memcpy(role->is_inner ? size.inner : size.outer, argument->list,
               MIN(argument->length, SIZE_DIMENSIONS) * sizeof *argument->list);
        size.is_cuda = role->is_cuda;
    }
    return size;
}

enum { SIZE_TEXT_SIZE = sizeof "18446744073709551615" * 2 * SIZE_DIMENSIONS };

/* Dimensions of 1 at the end say nothing. */
static void spell(char text[SIZE_TEXT_SIZE], const char *before,
                  const uint64_t lengths[SIZE_DIMENSIONS])
{
    size_t count = SIZE_DIMENSIONS;
    while (count > 0 && lengths[count - 1] <= (count > 1))
        count--;
    for (size_t i = 0; i < count; i++)
        text_append(text, SIZE_TEXT_SIZE, "%s%" PRIu64, i ? "x" : before, lengths[i]);
}

static bool number_size(struct launch_sizes *sizes, struct launch_size size, uint32_t *number)
{
    for (size_t i = 1; i < SIZE_DIMENSIONS; i++) {
        size.outer[i] = MAX(size.outer[i], 1);
        size.inner[i] = MAX(size.inner[i], 1);
    }
    size_t index = key_index_add(&sizes->sizes, &size, sizeof size);
    *number = (uint32_t)index + 1;
    if (index < sizes->texts.count || index == KEY_ABSENT)
        return index != KEY_ABSENT;
    char text[SIZE_TEXT_SIZE] = "";
    spell(text, "", size.outer);
    spell(text, "/", size.inner);
    char **kept = array_append(&sizes->texts);
    return kept && (*kept = strdup(text));
}

static struct enqueued_size *place_of(const struct launch_sizes *sizes,
                                      const struct decoded_span *decoded)
{
    enum { SENDER_STRIDE = 104729 };
    return &sizes->enqueued[(decoded->span.id + (uint64_t)decoded->sender->number * SENDER_STRIDE) %
                            ENQUEUED_MAX];
}

static uint32_t size_enqueued(const struct launch_sizes *sizes, const struct decoded_span *decoded)
{
    const struct enqueued_size *place = sizes->enqueued ? place_of(sizes, decoded) : NULL;
    return place && place->id == decoded->span.id && place->sender == decoded->sender->number
               ? place->size
               : 0;
}

bool launch_sizes_take(struct launch_sizes *sizes, const struct decoded_span *decoded,
                       uint32_t *size)
{
    const struct span *span = &decoded->span;
    struct launch_size given = size_given(sizes, decoded);
    *size = span->kind == SPAN_KERNEL ? size_enqueued(sizes, decoded) : 0;
    if (!*given.outer)
        return true;
    if (span->kind == SPAN_KERNEL)
        return number_size(sizes, given, size);
    if (!span->id)
        return true;
    if (!sizes->enqueued && !(sizes->enqueued = calloc(ENQUEUED_MAX, sizeof *sizes->enqueued)))
        return false;
    struct enqueued_size *place = place_of(sizes, decoded);
    *place = (struct enqueued_size){span->id, decoded->sender->number, 0};
    return number_size(sizes, given, &place->size);
}

struct launch_size launch_size_at(const struct launch_sizes *sizes, uint32_t size)
{
    struct launch_size found = {0};
    if (size)
        memcpy(&found, sizes->sizes.keys.items[size - 1].bytes, sizeof found);
    return found;
}

struct key launch_size_key(const struct launch_sizes *sizes, uint32_t size)
{
    return (struct key){"size", .text = size ? sizes->texts.items[size - 1] : NULL};
}

void launch_sizes_free(struct launch_sizes *sizes)
{
    key_index_free(&sizes->sizes);
    ARRAY_FOREACH (text, &sizes->texts)
        free(*text);
    array_free(&sizes->texts);
    free(sizes->enqueued);
}
