#include "rows/row.h"

#include "base/text.h"

const char *const row_flag_names[ROW_FLAG_COUNT] = {
    [FLAG_OVERLAP] = "overlap",          [FLAG_SHORT] = "shorter-than-period",
    [FLAG_UNSAMPLED] = "partly-sampled", [FLAG_SHARED] = "shared",
    [FLAG_UNRESOLVED] = "unresolved",    [FLAG_ELSEWHERE] = "other-device",
};

/* The name comes last, since a table cuts a long one at its end. */
struct keys_label keys_label(const struct keys *keys)
{
    struct keys_label label;
    *label.text = '\0';
    for (size_t i = 1; i < keys->count; i++) {
        const char *value = key_value(&keys->items[i]);
        text_append(label.text, sizeof label.text, "%s %s%s", keys->items[i].name,
                    *value ? value : "unknown", i + 1 < keys->count ? ", " : ": ");
    }
    text_append(label.text, sizeof label.text, "%s", key_value(keys->items));
    return label;
}

struct value row_value(const struct row *row, const char *name)
{
    ptrdiff_t column = table_find(row->table, name);
    return column < 0 ? value_unknown() : row->values[column];
}

/* Without `bytes`, packing only adds up the size. */
struct packing {
    char *bytes;
    size_t size;
};

static void *pack(struct packing *block, const void *source, size_t size)
{
    void *copy = source && block->bytes ? memcpy(block->bytes + block->size, source, size) : NULL;
    block->size += source ? roundup(size, sizeof(uint64_t)) : 0;
    return copy;
}

static void pack_row(struct packing *block, const struct row *row)
{
    struct row copy = *row, *place = pack(block, row, sizeof *row);
    size_t size = row->table->column_count * sizeof *row->values;
    copy.values = pack(block, row->values, size);
    copy.spreads = pack(block, row->spreads, size);
    copy.uncertainties = pack(block, row->uncertainties, size);
    copy.probe = pack(block, row->probe, sizeof *row->probe);
    copy.parent = pack(block, row->parent, row->parent ? strlen(row->parent) + 1 : 0);
    ARRAY_FOREACH (key, &copy.keys)
        key->text = pack(block, key->text, key->text ? strlen(key->text) + 1 : 0);
    if (row->usage) {
        struct reading usage = *row->usage;
        usage.processes.items = pack(block, usage.processes.items,
                                     usage.processes.count * sizeof *usage.processes.items);
        copy.usage = pack(block, &usage, sizeof usage);
    }
    if (place)
        *place = copy;
}

struct row *row_copy(const struct row *row)
{
    struct packing block = {0};
    pack_row(&block, row);
    block = (struct packing){malloc(block.size), 0};
    pack_row(&block, row);
    return (struct row *)block.bytes;
}
