#include "probe/common/handles.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

enum { FIRST_BUCKET_COUNT = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void books_lock(void)
{
    pthread_mutex_lock(&lock);
}

void books_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void keep_books_whole_across_fork(void)
{
    pthread_atfork(books_lock, books_unlock, books_unlock);
}

/* The link that points at the handle's entry, or the null one at the end of its chain. */
static struct handle_entry **link_to(const struct handle_table *table, const void *handle)
{
    uint64_t hash = (uintptr_t)handle * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    struct handle_entry **link = &table->buckets[hash & (table->bucket_count - 1)];
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

static void append(struct handle_table *table, struct handle_entry *entry)
{
    entry->next = NULL;
    *link_to(table, entry->handle) = entry;
    table->count++;
}

static bool grow(struct handle_table *table)
{
    size_t count = table->bucket_count ? 2 * table->bucket_count : FIRST_BUCKET_COUNT;
    struct handle_table larger = {calloc(count, sizeof *larger.buckets), count, 0};
    if (!larger.buckets)
        return false;
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (struct handle_entry *entry = table->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            append(&larger, entry);
        }
    }
    free(table->buckets);
    *table = larger;
    return true;
}

void *handles_find(const struct handle_table *table, const void *handle)
{
    return table->buckets ? *link_to(table, handle) : NULL;
}

bool handles_add(struct handle_table *table, struct handle_entry *entry)
{
    if (table->count == table->bucket_count && !grow(table))
        return false;
    append(table, entry);
    return true;
}

void handles_remove(struct handle_table *table, struct handle_entry *entry)
{
    *link_to(table, entry->handle) = entry->next;
    table->count--;
}

void *handles_take(struct handle_table *table, const void *handle)
{
    struct handle_entry *entry = handles_find(table, handle);
    if (entry)
        handles_remove(table, entry);
    return entry;
}

void handles_discard(struct handle_table *table, bool (*discard)(void *entry, const void *context),
                     const void *context)
{
    for (size_t i = 0; i < table->bucket_count; i++)
        for (struct handle_entry **link = &table->buckets[i]; *link;) {
            struct handle_entry *entry = *link, *next = entry->next;
            if (discard(entry, context))
                *link = next, table->count--;
            else
                link = &entry->next;
        }
    if (table->count)
        return;
    free(table->buckets);
    *table = (struct handle_table){0};
}

void *handles_find_or_add(struct handle_table *table, const void *handle, size_t size)
{
    struct handle_entry *entry = handles_find(table, handle);
    if (entry || !(entry = calloc(1, size)))
        return entry;
    entry->handle = handle;
    if (handles_add(table, entry))
        return entry;
    free(entry);
    return NULL;
}
