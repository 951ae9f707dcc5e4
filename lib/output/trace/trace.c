/* Chrome trace JSON, for Perfetto: counter tracks, and lanes of contexts, gaps and losses. */
#include "output/formats.h"
#include "output/phrases.h"
#include "output/trace/counters.h"
#include "output/trace/program.h"

/* Some tens of megabytes with a set of sixty metrics, which a browser opens with ease. */
enum { WINDOWS_MAX = 10000 };

enum fixed_lane { LANE_SUMMARY, LANE_GAPS, LANE_UNKNOWN, LANE_CONTEXTS, LANE_IDLE, FIXED_LANES };

_Static_assert(FIRST_FIXED_TID + FIXED_LANES <= FIRST_QUEUE_TID,
               "the lanes of queues follow these");

static const char *const lane_names[FIXED_LANES] = {"Summary", "Lost data", "Unknown values",
                                                    "Contexts", "Idle gaps"};

/* Each GPU is a process to the viewer. */
struct trace_state {
    int64_t pid;
    struct line line;
    struct counters counters;
    struct program_lanes program;
    struct key_index groups;
    bool is_named[FIXED_LANES];
    struct { /* the stretch of rows, up to the latest, that left the same tracks stale */
        char *names;
        int64_t start_ns, end_ns;
    } unknown;
};

/* Named at its first use, so that the viewer shows no empty lanes. */
static struct lane use_lane(struct trace_state *state, enum fixed_lane lane)
{
    struct lane used = gpu_lane(state->pid, FIRST_FIXED_TID + lane);
    if (!state->is_named[lane])
        event_name_lane(&state->line, used, lane_names[lane]);
    state->is_named[lane] = true;
    return used;
}

static bool accepts(const struct table *table, const struct row_choice *choice, struct error *error)
{
    (void)choice;
    const char *name = groupings[table->by].name;
    return (table->by != BY_LAUNCH && table->by != BY_FRAME) ||
           fail_input(error,
                      "-f trace shows each %s already; leave out --by %s, or use -f "
                      "csv for their metrics",
                      name, name);
}

static bool begin(struct output *output, const struct result *result, struct error *error)
{
    struct trace_state *state = output_gpu_state(output, result);
    struct phrase *device = &state->counters.device;
    *device = phrase_device(&result->gpu);
    if (!*device->text)
        *device = (struct phrase){"GPU"};
    state->pid = state->counters.pid = gpu_pid(result);
    state->program =
        (struct program_lanes){output->state, state->pid, .has_company = result->gpu_count > 1};
    line_add(&state->line, result->gpu_number ? ",\n" : "{\"traceEvents\":[\n");
    event_name_gpu(&state->line, state->pid, device->text);
    return line_write(&state->line, output->out, error);
}

static struct json_object *describe_losses(struct losses losses)
{
    struct json_object *arguments = json_object_new_object();
    json_put(arguments, "lost_reports", json_object_new_uint64(losses.reports));
    json_put(arguments, "lost_buffers", json_object_new_uint64(losses.buffers));
    return arguments;
}

static void put_values(struct json_object *arguments, const char *key, const struct table *table,
                       const struct value *values)
{
    struct json_object *object = json_put_object(arguments, key);
    for (size_t i = 0; i < table->column_count; i++)
        if (value_known(values[i]))
            json_put(object, table->columns[i].name, json_from_value(values[i]));
}

static struct json_object *describe_row(const struct row *row)
{
    struct json_object *arguments = describe_losses(row->losses);
    json_put(arguments, "measured_ns", json_object_new_int64(row->measured_ns));
    if (row_name(row))
        json_put(arguments, "count", json_object_new_uint64(row->count));
    if (row->limit)
        json_put(arguments, "limit", json_object_new_string(row->limit));
    put_values(arguments, "metrics", row->table, row->values);
    if (row->uncertainties)
        put_values(arguments, "uncertainty", row->table, row->uncertainties);
    return arguments;
}

/* No two overlap, so one lane holds them all. */
static void add_gap(struct trace_state *state, const struct row *row)
{
    struct json_object *arguments = describe_row(row);
    for (size_t i = 1; i < row->keys.count; i++)
        json_put(arguments, row->keys.items[i].name,
                 json_text_or_null(key_value(&row->keys.items[i])));
    event_slice(&state->line, use_lane(state, LANE_IDLE), row_name(row) ? row_name(row) : "idle",
                row->start_ns, row->end_ns, arguments);
}

static void add_group(struct trace_state *state, const struct row *row)
{
    struct keys_label label = keys_label(&row->keys);
    const char *name = row->keys.count ? label.text : "Window";
    size_t known = state->groups.keys.count;
    size_t number = key_index_add(&state->groups, name, strlen(name));
    if (number == KEY_ABSENT) {
        state->line.out_of_memory = true;
        return;
    }
    struct lane lane = gpu_lane(state->pid, FIRST_GROUP_TID + (int64_t)number);
    if (number == known)
        event_name_lane(&state->line, lane, name);
    event_slice(&state->line, lane, name, row->start_ns, row->end_ns, describe_row(row));
}

static void end_unknown_stretch(struct trace_state *state)
{
    if (!state->unknown.names)
        return;
    struct json_object *arguments = json_object_new_object();
    json_put(arguments, "tracks", json_object_new_string(state->unknown.names));
    event_slice(&state->line, use_lane(state, LANE_UNKNOWN), "unknown", state->unknown.start_ns,
                state->unknown.end_ns, arguments);
    free(state->unknown.names);
    state->unknown.names = NULL;
}

static void mark_unknown(struct trace_state *state, const struct row *row)
{
    const char *stale = state->counters.stale.text.items, *open = state->unknown.names;
    size_t length = state->counters.stale.text.count;
    if (open && (strlen(open) != length || memcmp(open, stale, length) != 0))
        end_unknown_stretch(state);
    if (length && !state->unknown.names) {
        state->unknown.names = strndup(stale, length);
        state->unknown.start_ns = row->start_ns;
        state->line.out_of_memory |= !state->unknown.names;
    }
    state->unknown.end_ns = row->end_ns;
}

static bool write_row(struct output *output, const struct result *result, const struct row *row,
                      struct error *error)
{
    struct trace_state *state = output_gpu_state(output, result);
    if (row->table != result->timeline) {
        if (row->table->by == BY_GAP)
            add_gap(state, row);
        else if (!table_is_total(row->table))
            add_group(state, row);
        return line_write(&state->line, output->out, error);
    }
    counters_add_row(&state->counters, &state->line, row);
    mark_unknown(state, row);
    if (row->losses.reports || row->losses.buffers)
        event_instant(&state->line, use_lane(state, LANE_GAPS),
                      row->losses.buffers ? "buffer lost" : "reports lost", row->start_ns,
                      describe_losses(row->losses));
    return line_write(&state->line, output->out, error);
}

static bool write_mark(struct output *output, const struct result *result, const struct mark *mark,
                       struct error *error)
{
    struct trace_state *state = output_gpu_state(output, result);
    if (MARKS_OF_PROGRAM >> mark->kind & 1)
        program_lanes_add(&state->program, &state->line, mark);
    else
        event_slice(&state->line,
                    use_lane(state, mark->kind == MARK_HOLE ? LANE_GAPS : LANE_CONTEXTS),
                    mark->name, mark->start_ns, mark->end_ns, NULL);
    return line_write(&state->line, output->out, error);
}

static struct json_object *describe_result(const struct result *result)
{
    struct json_object *arguments = describe_row(result->total);
    const char *power_note = phrase_power_note(result, result->total);
    if (*result->command)
        json_put(arguments, "command", json_object_new_string(result->command));
    json_put(arguments, "provenance", json_of_provenance(result));
    if (*result->set)
        json_put(arguments, "set", json_object_new_string(result->set));
    if (*power_note)
        json_put(arguments, "note", json_object_new_string(power_note));
    struct json_object *verdict = json_put_array(arguments, "verdict");
    for (size_t i = 0; i < result->verdict.count; i++)
        json_push(verdict,
                  json_object_new_string(
                      phrase_finding(&result->verdict, &result->verdict.findings[i], NULL).text));
    json_put(arguments, "warnings", json_of_warnings(&result->warnings));
    return arguments;
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    struct trace_state *state = output_gpu_state(output, result);
    if (!program_lanes_finish(&state->program, &state->line, output->out, error))
        return false;
    end_unknown_stretch(state);
    event_slice(&state->line, use_lane(state, LANE_SUMMARY), phrase_capture(result).text,
                result->total->start_ns, result->total->end_ns, describe_result(result));
    line_add(&state->line, result_is_of_last_gpu(result) ? "\n]}\n" : "");
    return line_write(&state->line, output->out, error);
}

static void free_links(void *links)
{
    program_links_free(links);
}

static void free_state(void *opaque)
{
    struct trace_state *state = opaque;
    array_free(&state->line.text);
    counters_free(&state->counters);
    program_lanes_free(&state->program);
    key_index_free(&state->groups);
    free(state->unknown.names);
}

const struct output_format trace_format = {
    .name = "trace",
    .state_size = sizeof(struct program_links),
    .gpu_state_size = sizeof(struct trace_state),
    .wants = {WINDOWS_MAX, .marks = 1 << MARK_HOLE | 1 << MARK_CONTEXT | MARKS_OF_PROGRAM},
    .accepts = accepts,
    .begin = begin,
    .row = write_row,
    .mark = write_mark,
    .end = end,
    .free_state = free_links,
    .free_gpu_state = free_state,
};
