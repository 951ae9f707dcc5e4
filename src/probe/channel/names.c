#include "probe/channel/names.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "probe/channel/hash.h"
#include "wire/varint.h"

/* Both limits keep the memory flat in a program that makes names up as it goes. */
enum { NAMES_MAX = 1 << 16, NAME_LENGTH_MAX = 4096, BUCKET_COUNT = 1 << 12 };

struct name {
    struct name *next;
    uint64_t hash;
    span_name number;
    const char *text; /* within `body` */
    size_t body_size;
    uint8_t body[];
};

static struct name *_Atomic buckets[BUCKET_COUNT];
static _Atomic uint32_t name_count;

/* Too long a text ends in its hash, so that two which differ only late stay apart. */
static struct name *make_name(const char *text, size_t length, uint64_t hash)
{
    size_t kept = length < NAME_LENGTH_MAX ? length : NAME_LENGTH_MAX;
    char ending[sizeof "...0123456789abcdef"] = "";
    if (kept < length)
        snprintf(ending, sizeof ending, "...%016" PRIx64, hash);
    struct name *name = malloc(sizeof *name + VARINT_MAX + kept + sizeof ending);
    if (!name)
        return NULL;
    name->hash = hash;
    name->number = atomic_fetch_add(&name_count, 1) + 1;
    char *copy = (char *)varint_put(name->body, name->number);
    name->text = copy;
    name->body_size = (size_t)((uint8_t *)stpcpy(mempcpy(copy, text, kept), ending) - name->body);
    return name;
}

static span_name find(const struct name *first, const char *text, uint64_t hash)
{
    for (const struct name *name = first; name; name = name->next)
        if (name->hash == hash && strncmp(name->text, text, NAME_LENGTH_MAX) == 0)
            return name->number;
    return SPAN_NO_NAME;
}

span_name names_intern(const char *text, name_sender *send)
{
    size_t length = strlen(text);
    uint64_t hash = hash_bytes(text, length);
    struct name *_Atomic *bucket = &buckets[hash % BUCKET_COUNT];
    struct name *first = *bucket;
    span_name known = find(first, text, hash);
    if (known)
        return known;
    struct name *name = name_count < NAMES_MAX ? make_name(text, length, hash) : NULL;
    bool is_sent = name && send(name->body, name->body_size);
    /* When two threads add one text at once, both must get the number of the one that wins. */
    for (; is_sent && !known; known = find(first, text, hash)) {
        name->next = first;
        if (atomic_compare_exchange_weak(bucket, &first, name))
            return name->number;
    }
    free(name);
    return known;
}

void names_send_all(name_sender *send)
{
    for (size_t i = 0; i < BUCKET_COUNT; i++)
        for (const struct name *name = buckets[i]; name; name = name->next)
            send(name->body, name->body_size);
}
