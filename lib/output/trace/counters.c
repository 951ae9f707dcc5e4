#include "output/trace/counters.h"

#include "output/level.h"

struct sample {
    const char *name, *unit;
    bool is_rate;
    struct value value;
};

/* NULL when memory runs out. */
static struct counter_track *find_track(struct counters *counters, const struct sample *sample)
{
    size_t number = key_index_add(&counters->names, sample->name, strlen(sample->name));
    if (number < counters->tracks.count)
        return &counters->tracks.items[number];
    struct counter_track *track =
        number == counters->tracks.count ? array_append(&counters->tracks) : NULL;
    if (!track)
        return NULL;
    char key[128];
    snprintf(key, sizeof key, "%s%s", sample->unit, sample->is_rate ? "/s" : "");
    line_add_number(&track->opening, ",\n{\"ph\":\"C\",\"pid\":", counters->pid);
    json_line_add(&track->opening, ",\"name\":", json_object_new_string(sample->name));
    json_line_add(&track->opening, ",\"args\":{", json_object_new_string(key));
    line_add(&track->opening, ":");
    return track->opening.out_of_memory ? NULL : track;
}

static void add_sample(struct counters *counters, struct line *line, struct sample sample,
                       int64_t ns)
{
    struct counter_track *track = find_track(counters, &sample);
    line->out_of_memory |= !track;
    if (!track || value_as_real(sample.value) == value_as_real(track->shown))
        return;
    if (value_known(sample.value)) {
        char digits[DECIMAL_SIZE];
        line_add_bytes(line, track->opening.text.items, track->opening.text.count);
        line_add_bytes(line, digits, (size_t)(decimal_value(digits, sample.value) - digits));
        event_add_time(line, "},\"ts\":", ns);
        line_add(line, "}");
        track->shown = sample.value;
    } else if (value_known(track->shown)) {
        line_add(&counters->stale, counters->stale.text.count ? ", " : "");
        line_add(&counters->stale, sample.name);
    }
}

void counters_add_row(struct counters *counters, struct line *line, const struct row *row)
{
    const struct table *table = row->table;
    counters->stale.text.count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        const struct unit *unit = unit_find(column->unit);
        struct sample sample = {column->name, unit->name, level_is_rate(unit),
                                level_of(row, i, unit)};
        if (level_is_wanted(table, i))
            add_sample(counters, line, sample, row->start_ns);
    }
    for (size_t i = 0; row->usage && !table->columns_were_chosen && i < row->usage->engine_count;
         i++) {
        const struct engine_reading *engine = &row->usage->engines[i];
        char name[sizeof "Engine " + sizeof engine->name];
        snprintf(name, sizeof name, "Engine %s", engine->name);
        add_sample(counters, line, (struct sample){name, "percent", false, engine->busy_percent},
                   row->start_ns);
    }
    line->out_of_memory |= counters->stale.out_of_memory;
}

void counters_free(struct counters *counters)
{
    ARRAY_FOREACH (track, &counters->tracks)
        array_free(&track->opening.text);
    array_free(&counters->tracks);
    array_free(&counters->stale.text);
    key_index_free(&counters->names);
}
