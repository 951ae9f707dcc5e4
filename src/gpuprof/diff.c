#include "gpuprof/gate_files.h"
#include "output/gate/formats.h"

static const struct diff_format {
    const char *name;
    bool (*write)(FILE *out, const struct comparison *comparison, struct error *error);
} formats[] = {
    {"table", diff_write_table},
    {"json", diff_write_json},
    {"csv", diff_write_csv},
    {"markdown", diff_write_markdown},
};

struct diff {
    enum grouping by;
    text_list metrics;
    const struct diff_format *format;
    struct gate_file_options files;
    struct output_file output;
    evidence_list runs;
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
           fail_input(error,
                      "runs cannot be compared by '%s'; choose from total, kernel, call, region",
                      text);
}

#define FIELD(name) offsetof(struct diff, name)

static const struct option_spec specs[] = {
    {"by", 0, "GROUPING", "compare the total (default), or each kernel, call or region",
     option_comparable, FIELD(by)},
    {"metrics", 'c', "METRIC,...", "only these metrics; names or globs, in any letter case",
     option_texts, FIELD(metrics)},
    {"format", 'f', "FORMAT", "table (default), json, csv or markdown", option_format,
     FIELD(format)},
    {"output", 'o', "FILE", GATE_OUTPUT_HELP, option_text, FIELD(files.output)},
    {0},
};

static bool load(struct diff *diff, const char *path, enum run_role role, struct error *error)
{
    if (!gate_load_run(&diff->runs, path, role, &diff->files, error))
        return false;
    enum grouping by = diff->runs.items[diff->runs.count - 1].run.result.table->by;
    return by == diff->by ||
           fail_input(error,
                      "%s has rows by %s, not by %s; give --by %s, or make it again with --by %s",
                      path, groupings[by].name, groupings[diff->by].name, groupings[by].name,
                      groupings[diff->by].name);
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
    comparison->before = &diff->runs.items[0];
    comparison->after = &diff->runs.items[1];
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
    evidence_list_free(&diff.runs);
    array_free(&diff.metrics);
    return status;
}

const struct command diff_command = {"diff", "[OPTION...] OLD NEW",
                                     "compare two runs, metric by metric", run};
