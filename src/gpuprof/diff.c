#include "gpuprof/gate_files.h"
#include "output/gate/formats.h"

static const struct diff_format {
    const char *name;
    bool (*write)(FILE *out, const struct comparison *comparison, struct error *error);
    bool (*write_trend)(FILE *out, const struct trend *trend, struct error *error);
    bool is_for_people;
} formats[] = {
    {"table", diff_write_table, trend_write_table, true},
    {"json", diff_write_json, trend_write_json, false},
    {"csv", diff_write_csv, trend_write_csv, false},
    {"markdown", diff_write_markdown, trend_write_markdown, true},
    {"html", diff_write_page, trend_write_page, true},
};

struct diff {
    enum grouping by;
    text_list metrics;
    bool is_chronological;
    const struct diff_format *format;
    struct gate_file_options files;
    struct output_file output;
    ARRAY(evidence_list) inputs; /* what each file gave */
    struct lineup lineup;
};

static bool option_format(const char *text, void *field, struct error *error)
{
    for (size_t i = 0; i < LENGTH(formats); i++) {
        *(const struct diff_format **)field = &formats[i];
        if (strcasecmp(text, formats[i].name) == 0)
            return true;
    }
    return fail_input(
        error, "diff has no format '%s'; choose from table, json, csv, markdown, html", text);
}

static bool option_comparable(const char *text, void *field, struct error *error)
{
    enum grouping *by = field;
    *by = grouping_comparable_named(text);
    return *by != GROUPING_COUNT ||
           fail_input(error, "runs cannot be compared by '%s'; choose from total, %s", text,
                      groupings_comparable().text);
}

#define FIELD(name) offsetof(struct diff, name)

static const struct option_spec specs[] = {
    {"by", 0, "GROUPING", "compare the total (default), or each kernel, copy, call or region",
     option_comparable, FIELD(by)},
    {"metrics", 'c', "METRIC,...",
     "only these metrics, of which the first orders the names; names or globs, in any letter case",
     option_texts, FIELD(metrics)},
    {"chronological", 0, NULL,
     "order the runs by when they were measured, and not as they are given", option_flag,
     FIELD(is_chronological)},
    {"device", 'd', "DEVICE", GATE_DEVICE_HELP, option_text, FIELD(files.definitions.device)},
    {"format", 'f', "FORMAT", "table (default), json, csv, markdown or html", option_format,
     FIELD(format)},
    {"output", 'o', "FILE", GATE_OUTPUT_HELP, option_text, FIELD(files.output)},
    {0},
};

/* The file's own grouping comes first, and any total beside it last. */
static bool load(struct diff *diff, const char *path, struct error *error)
{
    evidence_list *side = array_append(&diff->inputs);
    if (!side)
        return fail_no_memory(error);
    if (!gate_load_run(side, path, &diff->files, error))
        return false;
    const struct evidence *evidence = &side->items[side->count - 1];
    enum grouping by = evidence->run.result.table->by;
    char reason[REASON_SIZE];
    if (diff->is_chronological && evidence->run.result.wall_zero_ns <= 0)
        return fail_input(error,
                          "%s does not say when it was measured; leave out --chronological, and "
                          "give the runs in order",
                          path);
    if (by == diff->by)
        return array_extend(&diff->lineup.runs, &evidence, 1) || fail_no_memory(error);
    if (diff->by == BY_TOTAL && evidence_lacks_total(evidence, reason))
        return fail_input(error, "%s; or compare with --by %s", reason, groupings[by].name);
    return fail_input(
        error, "%s has rows by %s, not by %s; give --by %s, or make it again with --by %s", path,
        groupings[by].name, groupings[diff->by].name, groupings[by].name, groupings[diff->by].name);
}

static int by_time(const void *left_item, const void *right_item)
{
    const struct evidence *const *left = left_item, *const *right = right_item;
    int order = COMPARE((*left)->run.result.wall_zero_ns, (*right)->run.result.wall_zero_ns);
    return order ? order : strcmp((*left)->file_name, (*right)->file_name);
}

/* Only once they are in order is it known which run is the baseline. */
static void warn_of_outdated(struct diff *diff, struct operands files)
{
    for (size_t i = 0; i < files.count; i++) {
        evidence_list *side = &diff->inputs.items[i];
        if (&side->items[side->count - 1] != diff->lineup.runs.items[0])
            gate_warn_if_outdated(side, 0, files.words[i]);
    }
}

static bool begin_output(struct diff *diff, struct error *error)
{
    command_warn_all(&diff->lineup.warnings);
    return output_file_begin(&diff->output, error);
}

static bool write_pair(struct diff *diff, struct error *error)
{
    struct comparison comparison;
    bool written = comparison_make(&comparison, &diff->lineup, diff->metrics.items,
                                   diff->metrics.count, error) &&
                   begin_output(diff, error) &&
                   diff->format->write(diff->output.out, &comparison, error);
    comparison_free(&comparison);
    return written;
}

static bool write_trend(struct diff *diff, struct error *error)
{
    struct trend trend;
    bool written =
        trend_make(&trend, &diff->lineup, diff->metrics.items, diff->metrics.count, error) &&
        begin_output(diff, error) && diff->format->write_trend(diff->output.out, &trend, error);
    trend_free(&trend);
    return written;
}

static bool compare(struct diff *diff, struct operands files, struct error *error)
{
    if (files.count < 2)
        return fail_input(error, "diff takes two runs, OLD and NEW, or more for a trend: "
                                 "recordings, or the JSON of report or stat");
    if (files.count > TREND_RUNS_MAX)
        return fail_input(error, "diff takes at most %d runs, but has %zu; give the latest",
                          TREND_RUNS_MAX, files.count);
    struct output_file *output = &diff->output;
    if (!output_file_plan(output, diff->files.output, CONTENT_TEXT, error) ||
        !gate_output_spares(output, (const char *const *)files.words, files.count, error))
        return false;
    diff->files.wants[diff->by] = true;
    for (size_t i = 0; i < files.count; i++)
        if (!load(diff, files.words[i], error))
            return false;
    if (diff->is_chronological)
        array_sort(&diff->lineup.runs, by_time);
    warn_of_outdated(diff, files);
    diff->lineup.is_for_people = diff->format->is_for_people;
    return (files.count == 2 ? write_pair : write_trend)(diff, error) &&
           output_file_finish(output, error);
}

static int run(const struct command *command, int argc, char **argv)
{
    struct diff diff = {.format = formats};
    const struct option_group groups[] = {
        {specs, &diff}, {definition_option_specs, &diff.files.definitions}, {0}};
    struct operands files = options_parse(command, argc, argv, groups, OPERANDS_FILES);
    struct error error;
    int status = compare(&diff, files, &error) ? EXIT_SUCCESS : command_fail(&error);
    gate_output_close(&diff.output, status != EXIT_SUCCESS);
    lineup_free(&diff.lineup);
    ARRAY_FOREACH (input, &diff.inputs)
        evidence_list_free(input);
    array_free(&diff.inputs);
    array_free(&diff.metrics);
    return status;
}

const struct command diff_command = {"diff", "[OPTION...] OLD NEW [NEWER...]",
                                     "compare two runs, or show a trend over more", run};
