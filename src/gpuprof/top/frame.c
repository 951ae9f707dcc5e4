#include "gpuprof/top/frame.h"

#include "base/clock.h"
#include "base/text.h"
#include "output/phrases.h"
#include "recording/header.h"
#include "rows/traits.h"

/* Copies the column's text to `room` unless that is NULL, and gives the size of it. */
static size_t move_text(struct column *column, char *room)
{
    const char **texts[] = {&column->name,  &column->title, &column->description,
                            &column->group, &column->unit,  &column->alias_of};
    size_t used = 0;
    for (size_t i = 0; i < LENGTH(texts); i++) {
        size_t size = *texts[i] ? strlen(*texts[i]) + 1 : 0;
        if (room && size)
            *texts[i] = memcpy(room + used, *texts[i], size);
        used += size;
    }
    return used;
}

static void find_coverage(struct frame_layout *layout)
{
    for (size_t i = 0; i < layout->table.column_count; i++) {
        if (!column_is_coverage(&layout->columns[i]))
            continue;
        /* They come last of the counters' columns, whatever groups a set has. */
        if (i != layout->first_coverage + layout->coverage_count) {
            layout->first_coverage = i;
            layout->coverage_count = 0;
        }
        layout->coverage_count++;
    }
    if (!strchr(layout->set, ',') || layout->coverage_count > STREAMS_MAX)
        layout->coverage_count = 0;
}

struct frame_layout *frame_layout_new(const struct result *result, const struct table *table)
{
    size_t size = sizeof(struct frame_layout) + table->column_count * sizeof *table->columns;
    for (size_t i = 0; i < table->column_count; i++) {
        struct column column = table->columns[i];
        size += move_text(&column, NULL);
    }
    struct frame_layout *layout = malloc(size);
    if (!layout)
        return NULL;
    *layout = (struct frame_layout){.table = *table, .users = 1};
    layout->table.columns = layout->columns;
    TEXT_SET(layout->set, result->set);
    char *room = (char *)(layout->columns + table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        layout->columns[i] = table->columns[i];
        room += move_text(&layout->columns[i], room);
    }
    find_coverage(layout);
    return layout;
}

void frame_layout_release(struct frame_layout *layout)
{
    if (layout && --layout->users == 0)
        free(layout);
}

/* The driver's figure comes first: every GPU has it, with counters or without. */
static struct value load_of(const struct row *row)
{
    struct value busy = row_value(row, "EngineBusy");
    return value_known(busy) ? busy : row_value(row, LEADING_METRIC);
}

bool frame_make(struct frame *frame, struct frame_layout *layout, const struct result *result,
                const struct row *row)
{
    struct row *copy = row_copy(row);
    if (!copy)
        return false;
    copy->table = &layout->table;
    layout->users++;
    *frame = (struct frame){copy,
                            layout,
                            phrase_power_note(result, row),
                            .load = load_of(row),
                            .taken_boot_ns = clock_read_ns(CLOCK_BOOTTIME),
                            .has_rates = result_has_rates(result, row)};
    for (size_t set = 0; set < layout->coverage_count; set++)
        if (value_as_real(row->values[layout->first_coverage + set]) == 0)
            frame->resting_sets |= 1U << set;
    return true;
}

void frame_free(struct frame *frame)
{
    free(frame->row);
    frame_layout_release(frame->layout);
}

bool frame_is_asleep(const struct frame *frame)
{
    return frame->row && round(value_as_real(row_value(frame->row, "GpuAsleep"))) >= 100;
}
