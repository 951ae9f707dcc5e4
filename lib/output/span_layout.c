#include "output/span_layout.h"

#include <ctype.h>
#include <stdio.h>

#include "output/span_cells.h"
#include "rows/span_metrics.h"
#include "rows/traits.h"

enum { HEADLINES_SHOWN = 7, NARROW_HEADING = 10 };

struct layout_maker {
    struct span_layout *layout;
    const struct result *result;
    const struct row *row;
    const struct table *table;
    bool is_optional; /* of the fields that are added from now on */
    bool out_of_memory;
};

static void add_field(struct layout_maker *maker, enum field_kind kind, const char *heading,
                      size_t number)
{
    struct span_field field = {kind, "", number, maker->is_optional};
    snprintf(field.heading, sizeof field.heading, "%s", heading);
    if (kind == FIELD_WORD || kind == FIELD_NUMBER)
        *field.heading = (char)toupper((unsigned char)*heading);
    maker->out_of_memory |= !array_extend(&maker->layout->fields, &field, 1);
}

static bool is_shown(const struct layout_maker *maker, size_t column)
{
    ARRAY_FOREACH (field, &maker->layout->fields)
        if (field->kind == FIELD_METRIC && field->number == column)
            return true;
    return strcmp(maker->table->columns[column].name, span_metrics[METRIC_COUNT].column.name) == 0;
}

static void add_column(struct layout_maker *maker, size_t number, const char *heading)
{
    const struct column *column = &maker->table->columns[number];
    if (is_shown(maker, number))
        return;
    add_field(maker, FIELD_METRIC, heading ? heading : column->name, number);
    bool wants_spread = maker->table->columns_were_chosen ||
                        strcmp(column->name, span_metrics[METRIC_TOTAL_TIME].column.name) == 0;
    if (maker->result->run_count > 1 && wants_spread)
        add_field(maker, FIELD_SPREAD, maker->row->uncertainties ? "stddev" : "", number);
    if (span_column_has_rate(maker->table, column))
        add_field(maker, FIELD_RATE, "per second", number);
}

static void add_metric(struct layout_maker *maker, const char *name, const char *brief_heading)
{
    ptrdiff_t number = name ? table_find(maker->table, name) : -1;
    if (number >= 0)
        add_column(maker, (size_t)number, maker->layout->is_brief ? brief_heading : NULL);
}

static void add_band(struct layout_maker *maker, enum band band)
{
    size_t numbers[BAND_SIZE_MAX], count = table_band(maker->table, band, numbers);
    for (size_t i = 0; i < count; i++)
        add_column(maker, numbers[i], NULL);
}

enum headline_sort { HEADLINE_NARROW, HEADLINE_BYTES, HEADLINE_WIDE };

static enum headline_sort sort_of(const struct column *column)
{
    if (unit_find(column->unit)->kind == UNIT_BYTES)
        return HEADLINE_BYTES;
    return strlen(column->name) > NARROW_HEADING ? HEADLINE_WIDE : HEADLINE_NARROW;
}

static void add_headlines(struct layout_maker *maker, enum headline_sort sort)
{
    size_t headlines[BAND_SIZE_MAX], count = table_band(maker->table, BAND_HEADLINE, headlines);
    for (size_t i = 0; i < MIN(count, HEADLINES_SHOWN); i++)
        if (sort_of(&maker->table->columns[headlines[i]]) == sort)
            add_column(maker, headlines[i], NULL);
}

static void add_peaks(struct layout_maker *maker)
{
    size_t peaks[BAND_SIZE_MAX];
    if (!maker->layout->is_brief)
        add_band(maker, BAND_PEAK);
    else if (table_band(maker->table, BAND_PEAK, peaks))
        add_field(maker, FIELD_PEAK, "Of peak", 0);
}

static bool has_counters(const struct layout_maker *maker)
{
    return *maker->result->set && !groupings[maker->table->by].lacks_counters;
}

static void add_span_metric(struct layout_maker *maker, enum span_metric metric,
                            const char *brief_heading)
{
    add_metric(maker, span_metrics[metric].column.name, brief_heading);
}

static void add_limit(struct layout_maker *maker)
{
    if (has_counters(maker))
        add_field(maker, FIELD_LIMIT, "Limit", 0);
    add_peaks(maker);
}

static void add_essentials(struct layout_maker *maker)
{
    if (groupings[maker->table->by].is_single) {
        add_span_metric(maker, METRIC_TOTAL_TIME, NULL);
        add_span_metric(maker, METRIC_COVERED, NULL);
        add_span_metric(maker, METRIC_FRAME_TIME, "Time");
        add_span_metric(maker, METRIC_FRAME_GPU_TIME, "GPU");
        add_span_metric(maker, METRIC_FRAME_CPU_TIME, "CPU");
        add_span_metric(maker, METRIC_PRESENT_WAIT_TIME, "Present");
        add_span_metric(maker, METRIC_COMPILE_TIME, "Compile");
        return;
    }
    add_span_metric(maker, METRIC_TIME_SHARE, "Share");
    add_field(maker, FIELD_COUNT, "Count", 0);
    add_span_metric(maker, METRIC_TOTAL_TIME, "Total");
    if (maker->table->by == BY_KERNEL)
        add_limit(maker);
}

/* Any other key is essential, and stands beside the name under its own. */
enum key_place { BESIDE_NAME, AFTER_ESSENTIALS, AMONG_EXTRAS };
static const struct key_wording {
    enum grouping by;
    const char *key, *heading;
    enum key_place place;
    bool is_name;
} key_wordings[] = {
    {BY_LAUNCH, "launch", "Number", BESIDE_NAME, false},
    {BY_LAUNCH, "size", "Size", AMONG_EXTRAS, false},
    {BY_GAP, "next", "Ended by", AFTER_ESSENTIALS, true},
    {BY_GAP, "kind", "Kind", AMONG_EXTRAS, false},
    {BY_FRAME, "swapchain", "Swapchain", AFTER_ESSENTIALS, true},
};

static void add_keys(struct layout_maker *maker, enum key_place place)
{
    for (size_t i = 1; i < maker->row->keys.count; i++) {
        const struct key *key = &maker->row->keys.items[i];
        struct key_wording wording = {.heading = key->name, .place = BESIDE_NAME};
        for (const struct key_wording *own = key_wordings;
             own < key_wordings + LENGTH(key_wordings); own++)
            if (own->by == maker->table->by && strcmp(own->key, key->name) == 0)
                wording = *own;
        if (wording.place == place)
            add_field(maker,
                      wording.is_name  ? FIELD_NAME
                      : key->is_number ? FIELD_NUMBER
                                       : FIELD_WORD,
                      wording.heading, i);
    }
}

static void add_extras(struct layout_maker *maker)
{
    /* They are there only because the user asked to record them. */
    for (size_t i = 0; i < maker->table->column_count; i++)
        if (strcmp(maker->table->columns[i].group, SPAN_COUNTER_GROUP) == 0)
            add_column(maker, i, NULL);
    if (maker->table->by == BY_REGION) {
        add_span_metric(maker, METRIC_KERNELS, NULL);
        add_span_metric(maker, METRIC_KERNEL_TIME, NULL);
    }
    if (maker->table->by == BY_LAUNCH)
        add_limit(maker);
    add_keys(maker, AMONG_EXTRAS);
    add_band(maker, BAND_SPAN_USUAL);
    if (maker->table->by == BY_COPY || maker->table->by == BY_REGION)
        add_peaks(maker);
    if (maker->table->by == BY_GAP)
        add_span_metric(maker, METRIC_TIME_SHARE, NULL);
    add_headlines(maker, HEADLINE_NARROW);
    add_headlines(maker, HEADLINE_BYTES);
    add_band(maker, BAND_SPAN_RARE);
    add_headlines(maker, HEADLINE_WIDE);
}

bool span_layout_make(struct span_layout *layout, const struct result *result,
                      const struct row *first)
{
    const struct table *table = first->table;
    struct layout_maker maker = {layout, result, first, .table = table};
    add_field(&maker, first->keys.items->is_number ? FIELD_NUMBER : FIELD_NAME,
              groupings[table->by].title, 0);
    add_keys(&maker, BESIDE_NAME);
    if (groupings[table->by].is_single)
        add_field(&maker, FIELD_START, "Start (s)", 0);
    else if (table->columns_were_chosen)
        add_field(&maker, FIELD_COUNT, "Count", 0);
    if (!table->columns_were_chosen)
        add_essentials(&maker);
    for (size_t i = 0; table->columns_were_chosen && i < table->column_count; i++)
        add_column(&maker, i, NULL);
    add_metric(&maker, result->choice.sort, NULL);
    add_keys(&maker, AFTER_ESSENTIALS);
    maker.is_optional = true;
    if (!table->columns_were_chosen)
        add_extras(&maker);
    else
        add_keys(&maker, AMONG_EXTRAS);
    maker.is_optional = layout->is_brief;
    if (has_counters(&maker))
        add_field(&maker, FIELD_SAMPLES, "Samples", 0);
    maker.is_optional = false;
    add_field(&maker, FIELD_FLAGS, "", 0);
    return !maker.out_of_memory;
}
