#include "gpuprof/gate_files.h"
#include "output/gate/formats.h"

static const struct diff_format {
    const char *name;
    bool (*write)(FILE *out, const struct comparison *comparison, struct error *error);
    bool is_for_people;
} formats[] = {
    {"table", diff_write_table, true},
    {"json", diff_write_json, false},
    {"csv", diff_write_csv, false},
    {"markdown", diff_write_markdown, true},
};

struct diff {
    enum grouping by;
    text_list metrics;
    const struct diff_format *format;
    struct gate_file_options files;
    struct output_file output;
    evidence_list sides[ROLE_COUNT];
    struct comparison comparison;
};

static bool option_format(const char *text, void *field, struct error *error)
{
    for (size_t i = 0; i < LENGTH(formats); i++) {
        *(const struct diff_format **)field = &formats[i];
        if (strcasecmp(text, formats[i].name) == 0)
            return true;
    }
    return fail_input(error, "diff has no format '%s'; choose from table, json, csv, markdown",
                      text);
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
    {"device", 'd', "DEVICE", GATE_DEVICE_HELP, option_text, FIELD(files.definitions.device)},
    {"format", 'f', "FORMAT", "table (default), json, csv or markdown", option_format,
     FIELD(format)},
    {"output", 'o', "FILE", GATE_OUTPUT_HELP, option_text, FIELD(files.output)},
    {0},
};

/* The file's own grouping comes first, and any total beside it last. */
static bool load(struct diff *diff, const char *path, enum run_role role, struct error *error)
{
    evidence_list *side = &diff->sides[role];
    if (!gate_load_run(side, path, role, &diff->files, error))
        return false;
    const struct evidence *evidence = &side->items[side->count - 1];
    enum grouping by = evidence->run.result.table->by;
    *(role == ROLE_BASELINE ? &diff->comparison.before : &diff->comparison.after) = evidence;
    char reason[REASON_SIZE];
    if (by == diff->by)
        return true;
    if (diff->by == BY_TOTAL && evidence_lacks_total(evidence, reason))
        return fail_input(error, "%s; or compare with --by %s", reason, groupings[by].name);
    return fail_input(
        error, "%s has rows by %s, not by %s; give --by %s, or make it again with --by %s", path,
        groupings[by].name, groupings[diff->by].name, groupings[by].name, groupings[diff->by].name);
}

static bool compare(struct diff *diff, struct operands files, struct error *error)
{
    if (files.count != 2)
        return fail_input(
            error, "diff takes two runs, OLD and NEW: recordings, or the JSON of report or stat");
    struct output_file *output = &diff->output;
    if (!output_file_plan(output, diff->files.output, CONTENT_TEXT, error) ||
        !gate_output_spares(output, (const char *const *)files.words, files.count, error))
        return false;
    diff->files.wants[diff->by] = true;
    if (!load(diff, files.words[0], ROLE_BASELINE, error) ||
        !load(diff, files.words[1], ROLE_LATEST, error))
        return false;
    struct comparison *comparison = &diff->comparison;
    comparison->is_for_people = diff->format->is_for_people;
    if (!comparison_make(comparison, diff->metrics.items, diff->metrics.count, error))
        return false;
    command_warn_all(&comparison->warnings);
    return output_file_begin(output, error) &&
           diff->format->write(output->out, comparison, error) && output_file_finish(output, error);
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
    comparison_free(&diff.comparison);
    for (enum run_role role = 0; role < ROLE_COUNT; role++)
        evidence_list_free(&diff.sides[role]);
    array_free(&diff.metrics);
    return status;
}

const struct command diff_command = {"diff", "[OPTION...] OLD NEW",
                                     "compare two runs, metric by metric", run};
