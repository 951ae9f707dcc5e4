#include "output/prometheus/exposition.h"

#define PREFIX "gpuprof_"

/* Clean text has no newline, the third thing that would need escaping. */
static void add_label(struct line *line, struct series_label label, const char **separator)
{
    if (!label.value || !*label.value)
        return;
    line_add(line, *separator);
    line_add(line, label.name);
    line_add(line, "=\"");
    for (const char *next = label.value; *next; next++) {
        line_add(line, *next == '"' || *next == '\\' ? "\\" : "");
        line_add_bytes(line, next, 1);
    }
    line_add(line, "\"");
    *separator = ",";
}

static void spell_name(struct exposition *exposition, enum family_id family,
                       const struct series_label *labels)
{
    struct line *name = &exposition->name;
    const char *separator = "{";
    name->text.count = 0;
    line_add(name, PREFIX);
    line_add(name, family_of(family).name);
    const char *device = exposition->device_names.keys.items[exposition->device].bytes;
    add_label(name, (struct series_label){"device", device}, &separator);
    for (size_t i = 0; i < KEYS_MAX; i++)
        add_label(name, exposition->keys[i], &separator);
    for (; labels && labels->name; labels++)
        add_label(name, *labels, &separator);
    line_add(name, *separator == ',' ? "} " : " ");
}

struct exposed_device *exposition_turn_to(struct exposition *exposition, const char *device)
{
    size_t index = key_index_add(&exposition->device_names, device, strlen(device));
    if (index == KEY_ABSENT ||
        (index == exposition->devices.count && !array_append(&exposition->devices)))
        return NULL;
    exposition->device = index;
    return &exposition->devices.items[index];
}

static struct series_table *table_of(struct exposed_device *device, enum family_id family)
{
    return family_is_counter(family) ? &device->counters : &device->gauges;
}

void exposition_add(struct exposition *exposition, enum family_id family,
                    const struct series_label *labels, double number)
{
    struct line *name = &exposition->name;
    if (isnan(number))
        return;
    spell_name(exposition, family, labels);
    if (name->out_of_memory)
        return;
    struct series_table *table = table_of(&exposition->devices.items[exposition->device], family);
    size_t index = key_index_add(&table->names, name->text.items, name->text.count);
    if (index < table->values.count)
        table->values.items[index].number += number;
    else
        name->out_of_memory =
            index == KEY_ABSENT ||
            !array_extend(&table->values, (&(struct exposed_value){family, number}), 1);
}

static void free_table(struct series_table *table)
{
    key_index_free(&table->names);
    array_free(&table->values);
}

void exposition_forget_gauges(struct exposed_device *device)
{
    free_table(&device->gauges);
}

static void spell_heading(enum family_id family, struct line *text)
{
    line_add(text, "# HELP " PREFIX);
    line_add(text, family_of(family).name);
    line_add(text, " ");
    line_add(text, family_of(family).help);
    line_add(text, "\n# TYPE " PREFIX);
    line_add(text, family_of(family).name);
    line_add(text, family_is_counter(family) ? " counter\n" : " gauge\n");
}

static void spell_family(const struct series_table *table, enum family_id family, bool *has_heading,
                         struct line *text)
{
    for (size_t i = 0; i < table->values.count; i++) {
        if (table->values.items[i].family != family)
            continue;
        if (!*has_heading)
            spell_heading(family, text);
        *has_heading = true;
        /* As many digits as a double holds without showing the noise of its sums. */
        char digits[DECIMAL_SIZE];
        snprintf(digits, sizeof digits, "%.15g\n", table->values.items[i].number);
        line_add(text, table->names.keys.items[i].bytes);
        line_add(text, digits);
    }
}

void exposition_spell(const struct exposition *exposition, struct line *text)
{
    text->out_of_memory |= exposition->name.out_of_memory;
    for (enum family_id family = 0; family < FAMILY_COMMON + traits_count; family++) {
        bool has_heading = false;
        ARRAY_FOREACH (device, &exposition->devices)
            spell_family(table_of(device, family), family, &has_heading, text);
    }
}

void exposition_free(struct exposition *exposition)
{
    ARRAY_FOREACH (device, &exposition->devices) {
        free_table(&device->counters);
        free_table(&device->gauges);
    }
    array_free(&exposition->devices);
    key_index_free(&exposition->device_names);
    array_free(&exposition->name.text);
}
