#include "nvidia/cuda/kernel_counters.h"

#include <string.h>

#include "base/embed.h"

EMBED_TEXT(kernel_counters_text, "metrics/nvidia-kernel.tsv");

#define DURATION_COUNTER "gpu__time_duration.sum"

/* The table's rows as they stand. Its text is cut up once, and then lasts. */
static const struct table {
    size_t count;
    struct {
        const char *name, *unit, *counter;
    } rows[SAMPLER_NAMES_MAX - 1];
} * read_table(void)
{
    static struct table table;
    static char *text;
    if (text)
        return &table;
    char *rest = text = strdup(kernel_counters_text);
    for (char *line; (line = strsep(&rest, "\n")) && table.count < SAMPLER_NAMES_MAX - 1;) {
        bool is_comment = *line == '#';
        table.rows[table.count].name = strsep(&line, "\t");
        table.rows[table.count].unit = strsep(&line, "\t");
        table.rows[table.count].counter = line;
        table.count += line && !is_comment;
    }
    return &table;
}

void kernel_counters_choose(struct kernel_counters *counters, const struct chip *chip)
{
    const struct table *table = read_table();
    struct name_list all = {.count = table->count};
    for (size_t i = 0; i < table->count; i++)
        all.names[i] = table->rows[i].counter;
    bool has_all = chip_count_passes(chip, &all) > 0;

    *counters = (struct kernel_counters){.list = {{DURATION_COUNTER}, 1}, .count = table->count};
    for (size_t i = 0; i < table->count; i++) {
        counters->rows[i].name = channel_name(table->rows[i].name);
        counters->rows[i].unit = channel_name(table->rows[i].unit);
        if (!has_all && !chip_count_passes(chip, &(struct name_list){{all.names[i]}, 1}))
            continue;
        counters->places[i] = counters->list.count;
        counters->list.names[counters->list.count++] = all.names[i];
    }
}

void kernel_counters_fill(struct kernel_counters *counters, const double *values)
{
    for (size_t i = 0; i < counters->count; i++)
        counters->rows[i].value =
            counters->places[i] ? value_rounded(values[counters->places[i]]) : value_unknown();
}
