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
    add_label(name, exposition->device, &separator);
    for (size_t i = 0; i < KEYS_MAX; i++)
        add_label(name, exposition->keys[i], &separator);
    for (; labels && labels->name; labels++)
        add_label(name, *labels, &separator);
    line_add(name, *separator == ',' ? "} " : " ");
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
    struct series_table *table =
        family_is_counter(family) ? &exposition->counters : &exposition->gauges;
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

void exposition_forget_gauges(struct exposition *exposition)
{
    free_table(&exposition->gauges);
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

static void spell_family(const struct series_table *table, enum family_id family, struct line *text)
{
    bool has_heading = false;
    for (size_t i = 0; i < table->values.count; i++) {
        if (table->values.items[i].family != family)
            continue;
        if (!has_heading)
            spell_heading(family, text);
        has_heading = true;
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
    for (enum family_id family = 0; family < FAMILY_COMMON + traits_count; family++)
        spell_family(family_is_counter(family) ? &exposition->counters : &exposition->gauges,
                     family, text);
}

void exposition_free(struct exposition *exposition)
{
    free_table(&exposition->counters);
    free_table(&exposition->gauges);
    array_free(&exposition->name.text);
}
