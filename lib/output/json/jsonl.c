/* One JSON object a row, each complete in itself. */
#include <time.h>

#include "base/clock.h"
#include "output/formats.h"
#include "output/json/row.h"

struct jsonl_state {
    struct json_names names;
    struct line opening; /* what every line starts with */
    time_t second;       /* the one that `second_text` spells, since rows seldom change it */
    char second_text[32];
};

static bool begin(struct output *output, const struct result *result, struct error *error)
{
    struct jsonl_state *state = output_gpu_state(output, result);
    json_line_add(&state->opening, "{\"schema\":", json_object_new_string(JSON_SCHEMA_NAME));
    json_line_add(&state->opening, ",\"device\":", json_of_device(&result->gpu));
    json_line_add(&state->opening, ",\"set\":", json_text_or_null(result->set));
    return json_names_spell_gpu(&state->names, result, error) &&
           json_names_spell(&state->names, result->table, error);
}

/* The row's start in RFC 3339, in UTC. */
static void add_time(struct line *line, struct jsonl_state *state, const struct result *result,
                     const struct row *row)
{
    int64_t ns;
    if (result->wall_zero_ns <= 0 ||
        __builtin_add_overflow(result->wall_zero_ns, row->start_ns, &ns) ||
        __builtin_add_overflow(ns, row->start_shift_ns, &ns) || ns < NS_PER_S) {
        line_add(line, ",\"time\":null,");
        return;
    }
    if (state->second != ns / NS_PER_S) {
        state->second = ns / NS_PER_S;
        strftime(state->second_text, sizeof state->second_text, ",\"time\":\"%FT%T",
                 gmtime_r(&state->second, &(struct tm){0}));
    }
    /* The 1 in front keeps the leading zeros, and its place becomes the point. */
    char fraction[DECIMAL_SIZE];
    char *end = decimal_signed(fraction, (NS_PER_S + ns % NS_PER_S) / NS_PER_US);
    fraction[0] = '.';
    line_add(line, state->second_text);
    line_add_bytes(line, fraction, (size_t)(end - fraction));
    line_add(line, "Z\",");
}

static bool write_row(struct output *output, const struct result *result, const struct row *row,
                      struct error *error)
{
    struct jsonl_state *state = output_gpu_state(output, result);
    struct line *line = &output->line;
    line_add_line(line, &state->opening);
    add_time(line, state, result, row);
    json_row_add(line, &state->names, row);
    line_add(line, "}\n");
    return line_write(line, output->out, error);
}

static void free_state(void *opaque)
{
    struct jsonl_state *state = opaque;
    json_names_free(&state->names);
    array_free(&state->opening.text);
}

const struct output_format jsonl_format = {
    .name = "jsonl",
    .gpu_state_size = sizeof(struct jsonl_state),
    .begin = begin,
    .row = write_row,
    .free_gpu_state = free_state,
};
