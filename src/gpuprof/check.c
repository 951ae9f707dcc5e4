#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "file/place.h"
#include "gpuprof/gate_files.h"
#include "output/gate/formats.h"
#include "output/gate/remarks.h"
#include "output/gate/wording.h"

static const struct check_format {
    const char *name;
    bool (*write)(FILE *out, const struct gate *gate, struct error *error);
} formats[] = {
    {"table", check_write_table},
    {"json", check_write_json},
    {"junit", check_write_junit},
    {"markdown", check_write_markdown},
};

static const int exit_statuses[OUTCOME_COUNT] = {
    [OUTCOME_UNJUDGED] = EXIT_UNMEASURED, [OUTCOME_FAIL] = EXIT_VIOLATION};

struct check {
    text_list words; /* of the command line, in the order that parsing it loses */
    text_list rule_texts, rule_files, baseline_files;
    const struct check_format *format;
    struct gate_file_options files;
    struct output_file output;
    bool lacks_baseline;
    struct gate gate;
};

static bool option_format(const char *text, void *field, struct error *error)
{
    for (size_t i = 0; i < LENGTH(formats); i++) {
        *(const struct check_format **)field = &formats[i];
        if (strcasecmp(text, formats[i].name) == 0)
            return true;
    }
    return fail_input(error, "check has no format '%s'; choose from table, json, junit, markdown",
                      text);
}

static bool allow(bool allows[DOUBT_COUNT], const char *word, size_t length, struct error *error)
{
    char names[256] = "";
    for (enum doubt kind = 0; kind < DOUBT_COUNT; kind++) {
        if (strlen(doubt_names[kind]) == length &&
            strncasecmp(word, doubt_names[kind], length) == 0) {
            allows[kind] = true;
            /* Who accepts a run that broke off has no quarrel with one that was cut. */
            allows[DOUBT_PARTIAL] |= kind == DOUBT_INCOMPLETE;
            return true;
        }
        text_append(names, sizeof names, "%s%s", kind ? ", " : "", doubt_names[kind]);
    }
    return fail_input(error, "there is no doubt '%.*s'; choose from %s", (int)length, word, names);
}

static bool option_doubts(const char *text, void *field, struct error *error)
{
    do {
        size_t length = strcspn(text, ", ");
        if (!allow(field, text, length, error))
            return false;
        text += length + strspn(text + length, ", ");
    } while (*text);
    return true;
}

#define FIELD(name) offsetof(struct check, name)

static const struct option_spec specs[] = {
    {"rule", 0, "RULE",
     "such as 'GpuUtilization >= 40' or 'kernel:gemm* TotalTime <= baseline + 5%'; may be repeated",
     option_texts, FIELD(rule_texts)},
    {"rules", 0, "FILE", "rules, one a line, with # comments; may be repeated", option_texts,
     FIELD(rule_files)},
    {"baseline", 0, "RUN", "a recording, or the JSON of report or stat; repeat the option for each",
     option_texts, FIELD(baseline_files)},
    {"allow", 0, "DOUBT,...",
     "do not exit 3 for: no-samples, missing-metric, incomplete, partial, lossy, idle, shared-gpu, "
     "other-gpu, simulated, probed, redefined, noisy, uncertain, new",
     option_doubts, FIELD(gate.allows)},
    {"device", 'd', "DEVICE", GATE_DEVICE_HELP, option_text, FIELD(files.definitions.device)},
    {"format", 'f', "FORMAT", "table (default), json, junit or markdown", option_format,
     FIELD(format)},
    {"output", 'o', "FILE", GATE_OUTPUT_HELP, option_text, FIELD(files.output)},
    {0},
};

/* Before the plan: what is missing may be the very file that was given to -o by mistake. */
static bool names_inputs(const struct check *check, struct operands runs, struct error *error)
{
    if (check->rule_files.count + check->rule_texts.count == 0)
        return fail_input(
            error, "there is nothing to check; give --rule 'GpuUtilization >= 40' or --rules FILE");
    return runs.count > 0 ||
           fail_input(error, "name the run to check: a recording, or the JSON of report or stat");
}

static bool plan_output(struct check *check, struct operands runs, struct error *error)
{
    struct output_file *output = &check->output;
    const text_list *baselines = &check->baseline_files, *rules = &check->rule_files;
    return output_file_plan(output, check->files.output, CONTENT_TEXT, error) &&
           gate_output_spares(output, (const char *const *)runs.words, runs.count, error) &&
           gate_output_spares(output, baselines->items, baselines->count, error) &&
           gate_output_spares(output, rules->items, rules->count, error);
}

static bool load_rules(struct check *check, struct error *error)
{
    rule_list *rules = &check->gate.rules;
    ARRAY_FOREACH (path, &check->rule_files)
        if (!gate_load_rules(rules, *path, error))
            return false;
    ARRAY_FOREACH (text, &check->rule_texts)
        if (!rule_list_add(rules, *text, error))
            return false;
    ARRAY_FOREACH (listed, rules) {
        check->lacks_baseline = listed->rule.has_baseline && check->baseline_files.count == 0;
        if (check->lacks_baseline)
            return fail_input(error, "%s: this rule needs a baseline; give --baseline RUN",
                              listed->origin);
        check->files.wants[listed->rule.by] = true;
    }
    return true;
}

/* Whether it was the very next word on the command line. */
static bool comes_after(const char *word, const char *earlier, const text_list *words)
{
    for (size_t i = 1; i < words->count; i++)
        if (words->items[i] == word)
            return words->items[i - 1] == earlier;
    return false;
}

static bool is_same_file(const char *path, const char *other_path)
{
    struct stat one, other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && place_is_same(&one, &other);
}

/* A baseline among the runs, as `--baseline old*` leaves it, would hide a regression. */
static bool is_surely_a_run(const struct check *check, const char *path, struct error *error)
{
    ARRAY_FOREACH (baseline, &check->baseline_files) {
        if (comes_after(path, *baseline, &check->words))
            return fail_input(error,
                              "is %s a baseline or a run? --baseline takes one file; repeat it for "
                              "each baseline, and name the runs before it",
                              path);
        if (is_same_file(path, *baseline))
            return fail_input(error, "%s is both a baseline and one of the runs; name it once",
                              path);
    }
    return true;
}

static bool load_runs(struct check *check, struct operands runs, struct error *error)
{
    for (size_t i = 0; runs.count > 1 && i < runs.count; i++)
        if (!is_surely_a_run(check, runs.words[i], error))
            return false;
    for (size_t i = 0; i < runs.count; i++) {
        size_t first = check->gate.runs.count;
        if (!gate_load_run(&check->gate.runs, runs.words[i], &check->files, error))
            return false;
        gate_warn_if_outdated(&check->gate.runs, first, runs.words[i]);
    }
    ARRAY_FOREACH (path, &check->baseline_files)
        if (!gate_load_run(&check->gate.baselines, *path, &check->files, error))
            return false;
    evidence_list_drop_spare_totals(&check->gate.runs);
    evidence_list_drop_spare_totals(&check->gate.baselines);
    return true;
}

static void explain_judgement(const struct gate *gate, const struct judgement *judgement)
{
    struct rule_text rule = rule_text_briefly(judgement->rule);
    if (judgement->outcome == OUTCOME_FAIL)
        command_note("violated: %s: %s", rule.text, word_figures(judgement).text);
    for (enum doubt kind = 0; kind < DOUBT_COUNT; kind++)
        if (judgement->outcome == OUTCOME_UNJUDGED && judgement->reasons[kind] &&
            !gate->allows[kind])
            command_note("cannot judge %s: %s", rule.text, word_doubt(gate, judgement, kind).text);
}

static void explain_matches(const struct gate *gate, const struct ruling *ruling)
{
    command_note("%s %s:", ruling->outcome == OUTCOME_FAIL ? "violated:" : "cannot judge",
                 rule_text_briefly(ruling->rule).text);
    struct remarks remarks = {0};
    struct error error;
    if (!remarks_make(&remarks, gate, ruling, SIZE_MAX, &error))
        command_note("%s", error.message);
    ARRAY_FOREACH (remark, &remarks.lines)
        if (remark->outcome > OUTCOME_PASS)
            command_note("%*s%s", 2 * (int)(remark->depth + 1), "", remark->text);
    remarks_free(&remarks);
}

/* So that a job's log says why it failed, wherever the report went. */
static void explain_failure(const struct gate *gate)
{
    ARRAY_FOREACH (ruling, &gate->rulings) {
        if (!ruling->is_of_matches)
            explain_judgement(gate, ruling->judgements.items);
        else if (ruling->outcome > OUTCOME_PASS)
            explain_matches(gate, ruling);
    }
}

static bool write_report(struct check *check, struct error *error)
{
    struct output_file *output = &check->output;
    bool written = output_file_begin(output, error) &&
                   check->format->write(output->out, &check->gate, error) &&
                   output_file_finish(output, error);
    if (!written || output->descriptor != STDOUT_FILENO ||
        check->format->write != check_write_table)
        explain_failure(&check->gate);
    return written;
}

static int run(const struct command *command, int argc, char **argv)
{
    struct check check = {.format = formats};
    const struct option_group groups[] = {
        {specs, &check}, {definition_option_specs, &check.files.definitions}, {0}};
    bool has_words = array_extend(&check.words, argv, (size_t)argc);
    struct operands runs = options_parse(command, argc, argv, groups, OPERANDS_FILES);
    struct error error;
    bool reported = (has_words || fail_no_memory(&error)) && names_inputs(&check, runs, &error) &&
                    plan_output(&check, runs, &error) && load_rules(&check, &error) &&
                    load_runs(&check, runs, &error) && gate_judge(&check.gate, &error) &&
                    write_report(&check, &error);
    int status = reported ? exit_statuses[check.gate.outcome] : command_fail(&error);
    /* With no baseline, -o may have been typed for --baseline. */
    gate_output_close(&check.output, !reported && !check.lacks_baseline);
    gate_free(&check.gate);
    array_free(&check.words);
    array_free(&check.rule_texts);
    array_free(&check.rule_files);
    array_free(&check.baseline_files);
    return status;
}

const struct command check_command = {"check", "[OPTION...] RUN...",
                                      "fail when runs break a rule or fall behind a baseline", run};
