#include "output/trace/counters.h"

#include "output/level.h"
#include "rows/traits.h"

struct sample {
    const char *name, *unit;
    bool is_rate;
    struct value value;
    const struct table *table; /* NULL where it is of no column */
    size_t column;
};

static bool is_main(const struct sample *sample)
{
    if (!sample->table || sample->table->columns_were_chosen)
        return true;
    size_t columns[BAND_SIZE_MAX], count = table_band(sample->table, BAND_HEADLINE, columns);
    for (size_t i = 0; i < count; i++)
        if (columns[i] == sample->column)
            return true;
    return false;
}

/* Perfetto sorts a process's tracks by name, so the main ones stand out only if they are alone. */
static int64_t choose_process(struct counters *counters, struct line *line,
                              const struct sample *sample)
{
    if (is_main(sample))
        return counters->pid;
    int64_t pid = counters->pid + TRACE_GPUS_MAX;
    if (!counters->has_more) {
        char name[sizeof counters->device.text + 32];
        snprintf(name, sizeof name, "%s: more counters", counters->device.text);
        event_name_process(line, pid, name);
        counters->has_more = true;
    }
    return pid;
}

/* NULL when memory runs out. */
static struct counter_track *find_track(struct counters *counters, struct line *line,
                                        const struct sample *sample)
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
    line_add_number(&track->opening,
                    ",\n{\"ph\":\"C\",\"pid\":", choose_process(counters, line, sample));
    json_line_add(&track->opening, ",\"name\":", json_object_new_string(sample->name));
    line_add(&track->opening, ",\"args\":{");
    json_line_add(&track->key, "", json_object_new_string(key));
    line_add(&track->key, ":");
    return track->opening.out_of_memory || track->key.out_of_memory ? NULL : track;
}

static void end_event(struct line *line, int64_t ns)
{
    event_add_time(line, "},\"ts\":", ns);
    line_add(line, "}");
}

/* Another key makes another track, which sorts next to this one. */
static void flag_unknown(struct counter_track *track, struct line *line, bool is_stale, int64_t ns)
{
    if (is_stale == track->is_flagged)
        return;
    track->is_flagged = is_stale;
    line_add_line(line, &track->opening);
    line_add_number(line, "\"unknown\":", is_stale);
    end_event(line, ns);
}

static void add_sample(struct counters *counters, struct line *line, struct sample sample,
                       const struct row *row)
{
    struct counter_track *track = find_track(counters, line, &sample);
    line->out_of_memory |= !track;
    if (!track)
        return;
    bool is_stale = !value_known(sample.value) && value_known(track->shown);
    /* A hole has a lane of its own, and would double the tracks. */
    if (!is_stale || row->measured_ns > 0)
        flag_unknown(track, line, is_stale, row->start_ns);
    if (is_stale) {
        line_add(&counters->stale, counters->stale.text.count ? ", " : "");
        line_add(&counters->stale, sample.name);
    } else if (value_known(sample.value) &&
               value_as_real(sample.value) != value_as_real(track->shown)) {
        char digits[DECIMAL_SIZE];
        line_add_line(line, &track->opening);
        line_add_line(line, &track->key);
        line_add_bytes(line, digits, (size_t)(decimal_value(digits, sample.value) - digits));
        end_event(line, row->start_ns);
        track->shown = sample.value;
    }
}

void counters_add_row(struct counters *counters, struct line *line, const struct row *row)
{
    const struct table *table = row->table;
    counters->stale.text.count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        const struct unit *unit = unit_find(column->unit);
        struct sample sample = {column->name,           unit->name, unit_has_rate(unit),
                                level_of(row, i, unit), table,      i};
        if (level_is_wanted(table, i))
            add_sample(counters, line, sample, row);
    }
    for (size_t i = 0; row->usage && !table->columns_were_chosen && i < row->usage->engine_count;
         i++) {
        const struct engine_reading *engine = &row->usage->engines[i];
        char name[sizeof "Engine " + sizeof engine->name];
        snprintf(name, sizeof name, "Engine %s", engine->name);
        add_sample(counters, line, (struct sample){name, "percent", .value = engine->busy_percent},
                   row);
    }
    line->out_of_memory |= counters->stale.out_of_memory;
}

void counters_free(struct counters *counters)
{
    ARRAY_FOREACH (track, &counters->tracks) {
        array_free(&track->opening.text);
        array_free(&track->key.text);
    }
    array_free(&counters->tracks);
    array_free(&counters->stale.text);
    key_index_free(&counters->names);
}
