#include "gpuprof/gate_files.h"

#include <unistd.h>

#include "analysis/analysis.h"
#include "base/text.h"
#include "file/place.h"
#include "gate/gpu_choice.h"
#include "gate/redefined.h"
#include "recording/spool.h"

enum { TEXT_MIB_MAX = 256 };

typedef ARRAY(char) file_text;

/* Every kind of recording starts with a small number, and no text does. */
static bool starts_text(unsigned char first)
{
    return first >= '\t';
}

/* Takes in what may be a pipe: text into memory, a recording into a file that can be read twice. */
struct intake {
    struct record_sink sink;
    bool is_recording;
    file_text text;
    struct spool copy;
};

static bool keep_text(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    file_text *text = &CONTAINER_OF(sink, struct intake, sink)->text;
    if (text->count + size > (size_t)TEXT_MIB_MAX << 20)
        return fail_input(error, "it is larger than %d MiB, the most for JSON or rules",
                          TEXT_MIB_MAX);
    return array_extend(text, bytes, size) || fail_no_memory(error);
}

static bool keep_either(struct record_sink *sink, const void *bytes, size_t size,
                        struct error *error)
{
    struct intake *intake = CONTAINER_OF(sink, struct intake, sink);
    intake->is_recording |= intake->text.count == 0 && !starts_text(*(const unsigned char *)bytes);
    return intake->is_recording ? spool_add(&intake->copy, bytes, size, error)
                                : keep_text(sink, bytes, size, error);
}

bool gate_load_rules(rule_list *rules, const char *path, struct error *error)
{
    int fd = command_open_input(path, error);
    if (fd < 0)
        return false;
    struct intake intake = {.sink.write = keep_text};
    bool was_read = (input_pour(fd, &intake.sink, NULL, error) || fail_within(error, "%s", path)) &&
                    rule_list_read(rules, path, intake.text.items, intake.text.count, error);
    array_free(&intake.text);
    close(fd);
    return was_read;
}

static bool load_json(evidence_list *list, const char *name, const file_text *text,
                      const struct gate_file_options *options, struct error *error)
{
    if (text->count == 0)
        return fail_input(error, "it is empty; did the command that writes it fail?");
    return evidence_read_json(list, name, text->items, text->count, options->definitions.device,
                              options->wants[BY_TOTAL], error);
}

/* The analysis has left those that -d names. */
static bool take_only_run(struct run *run, run_list *runs, struct error *error)
{
    const struct result *first = &runs->items->result;
    const struct warning *left_out = warnings_find(&first->warnings, WARN_GPU_LEFT_OUT);
    struct gpu_offer offer = {.by = first->table->by};
    TEXT_SET(offer.left_out, left_out && first->gpu_count ? left_out->message : "");
    bool taken = true;
    ARRAY_FOREACH (each, runs)
        taken = taken && (array_extend(&offer.gpus, &each->result.gpu, 1) || fail_no_memory(error));
    size_t chosen;
    taken = taken && gpu_offer_choose(&offer, NULL, &chosen, error);
    array_free(&offer.gpus);
    if (taken) {
        *run = runs->items[chosen];
        runs->items[chosen] = (struct run){0};
    }
    return taken;
}

static bool load_recording(struct evidence *evidence, int fd, enum grouping by,
                           const struct definition_options *definitions, struct error *error)
{
    const struct analysis_options options = {
        .decode = {.catalogue = definitions->catalogue,
                   .platform = definitions->platform,
                   .memory_bandwidth = definitions->memory_bandwidth},
        .by = by,
        .device = definitions->device,
    };
    struct gpu_runs made = {0};
    struct analysis *analysis = analysis_new(&options, gpu_runs_sink(&made), error);
    if (!analysis)
        return false;
    bool analysed = analysis_read(analysis, fd, NULL, error) &&
                    take_only_run(&evidence->run, &made.runs, error);
    run_list_free(&made.runs);
    if (!analysed) {
        const struct result *known = analysis_result(analysis);
        evidence->run.result = (struct result){
            .gpu = known->gpu,
            .provenance = known->provenance,
            .wall_zero_ns = known->wall_zero_ns,
            .capture = known->capture,
            .warnings = known->warnings,
            .table = run_keep(&evidence->run, &(struct table){.by = by}, sizeof(struct table))};
        TEXT_SET(evidence->no_data, error->message);
    }
    analysis_free(analysis);
    if (!evidence->run.result.table)
        return fail_no_memory(error);
    evidence->repeats = 1;
    evidence->definitions = METRIC_DEFINITIONS;
    evidence_round(evidence);
    return analysed || error->kind == ERROR_MEASURE;
}

static bool load_groupings(evidence_list *list, const char *name, int fd,
                           const struct gate_file_options *options, struct error *error)
{
    for (enum grouping by = 0; by < GROUPING_COUNT; by++) {
        if (!options->wants[by])
            continue;
        if (lseek(fd, 0, SEEK_SET) != 0)
            return fail_input(error, "cannot read it: %m");
        struct evidence *evidence = evidence_add(list, name, error);
        if (!evidence || !load_recording(evidence, fd, by, &options->definitions, error))
            return false;
    }
    return true;
}

static bool load(evidence_list *list, const char *name, int fd,
                 const struct gate_file_options *options, struct error *error)
{
    unsigned char first;
    if (pread(fd, &first, 1, 0) == 1 && !starts_text(first))
        return load_groupings(list, name, fd, options, error);
    struct intake intake = {.sink.write = keep_either};
    bool loaded = input_pour(fd, &intake.sink, NULL, error);
    if (loaded && intake.is_recording) {
        int copy = spool_rewind(&intake.copy, error);
        loaded = copy >= 0 && load_groupings(list, name, copy, options, error);
    } else if (loaded) {
        loaded = load_json(list, name, &intake.text, options, error);
    }
    spool_free(&intake.copy);
    array_free(&intake.text);
    return loaded;
}

static bool index_names(evidence_list *list, size_t first, struct error *error)
{
    for (size_t i = first; i < list->count; i++)
        if (!row_index_make(&list->items[i].by_name, &list->items[i].run))
            return fail_no_memory(error);
    return true;
}

/* stat puts the results of a failed run beside an earlier file, which it leaves as it was. */
void gate_warn_if_outdated(evidence_list *list, size_t first, const char *path)
{
    char failed[PATH_MAX];
    struct stat own, later;
    if (!place_print(failed, "%s" OUTPUT_FAILED_SUFFIX, path) || stat(path, &own) != 0 ||
        stat(failed, &later) != 0)
        return;
    int order = COMPARE(later.st_mtim.tv_sec, own.st_mtim.tv_sec);
    bool is_outdated = order ? order > 0 : later.st_mtim.tv_nsec > own.st_mtim.tv_nsec;
    if (!is_outdated)
        return;
    struct warning warning = {.id = WARN_LATER_RUN_FAILED};
    text_append(warning.message, sizeof warning.message,
                "it is of an earlier run; the latest failed, and is in %s", failed);
    for (size_t i = first; i < list->count; i++)
        warnings_put(&list->items[i].run.result.warnings, &warning);
    command_note("warning: %s: %s", path, warning.message);
}

static void print_warnings(const evidence_list *list, size_t first, const char *name)
{
    struct warnings warnings = {0};
    for (size_t i = first; i < list->count; i++)
        warnings_add_all(&warnings, &list->items[i].run.result.warnings);
    for (size_t i = 0; i < warnings.count; i++)
        command_note("warning: %s: %s", name, warnings.items[i].message);
}

bool gate_load_run(evidence_list *list, const char *path, const struct gate_file_options *options,
                   struct error *error)
{
    int fd = command_open_input(path, error);
    if (fd < 0)
        return false;
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    size_t first = list->count;
    bool loaded = load(list, name, fd, options, error) && index_names(list, first, error);
    close(fd);
    if (!loaded)
        return fail_within(error, "%s", name);
    print_warnings(list, first, name);
    return true;
}

bool gate_output_spares(struct output_file *output, const char *const *paths, size_t count,
                        struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!output_file_spares(output, paths[i], error))
            return false;
    return true;
}

void gate_output_close(struct output_file *output, bool withdraws)
{
    if (withdraws)
        output_file_withdraw(output);
    command_tell_place(output);
    output_file_close(output);
}
