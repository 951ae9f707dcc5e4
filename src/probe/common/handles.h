/* Finds what the tracer knows about one of the driver's objects, and guards all such knowledge. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * Never call a driver that has callbacks between these: it runs them with locks of its own held,
 * and they may call the API.
 */
void books_lock(void);
void books_unlock(void);

/* The first member of whatever a table holds. */
struct handle_entry {
    const void *handle;
    struct handle_entry *next;
};

/* A zeroed table is empty. */
struct handle_table {
    struct handle_entry **buckets;
    size_t bucket_count, count;
};

void *handles_find(const struct handle_table *table, const void *handle);

/* The entry's handle must not be in the table. False when memory runs out. */
bool handles_add(struct handle_table *table, struct handle_entry *entry);

/* The entry must be in the table. */
void handles_remove(struct handle_table *table, struct handle_entry *entry);

/* Removes the handle's entry and gives it to the caller. NULL when there is none. */
void *handles_take(struct handle_table *table, const void *handle);

/* Removes those entries for which `discard` is true, which may free them. An empty table holds no
 * memory. */
void handles_discard(struct handle_table *table, bool (*discard)(void *entry, const void *context),
                     const void *context);

/* The handle's entry, or a new zeroed one of `size` bytes. NULL when memory runs out. */
void *handles_find_or_add(struct handle_table *table, const void *handle, size_t size);
