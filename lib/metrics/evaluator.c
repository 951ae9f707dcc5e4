#include "metrics/evaluator.h"

#include "base/embed.h"
#include "metrics/equation.h"
#include "metrics/set_xml.h"
#include "metrics/variables.h"

EMBED_TEXT(common_names_xml, "metrics/common-names.xml");

enum { REFERENCE_DEPTH_MAX = 32, STEP_SLOTS_FOR_COMMON_NAMES = 2 };

struct evaluator {
    struct program program;
    struct step_sums step_sums;
    ARRAY(struct column) columns;
    struct metric_set *common; /* owns the text of the common names */
};

/* What the compiler knows of one metric of the set. */
struct entry {
    enum { WAITING, COMPILING, COMPILED } state;
    term_id term;
    unsigned int depth; /* the longest chain of references that starts here */
};

struct compiler {
    struct equation_scope scope;
    struct evaluator *evaluator;
    const struct metric_set *set;
    struct entry *entries;
    struct entry *current;
    unsigned int nesting;
    bool error_is_located;
    const struct column *last_source; /* of a common name */
};

static bool locate_error(struct compiler *compiler, const struct metric *metric,
                         struct error *error)
{
    if (!compiler->error_is_located)
        error_prefix(error, "%s:%lu: %s", compiler->set->origin, metric->line, metric->column.name);
    compiler->error_is_located = true;
    return false;
}

static bool compile_metric(struct compiler *compiler, const struct metric *metric,
                           struct error *error)
{
    struct entry *entry = &compiler->entries[metric - compiler->set->metrics.items];
    if (entry->state == COMPILED)
        return true;
    struct entry *caller = compiler->current;
    compiler->current = entry;
    compiler->nesting++;
    entry->state = COMPILING;
    if (!equation_compile(&compiler->scope, metric->equation, strlen(metric->equation),
                          &entry->term, error))
        return locate_error(compiler, metric, error);
    entry->term = program_convert(compiler->scope.program, entry->term, metric->is_real);
    entry->state = COMPILED;
    compiler->nesting--;
    compiler->current = caller;
    return true;
}

static bool refuse_name(const struct metric_set *set, const char *name, struct error *error)
{
    struct suggestions suggestions = {.wrong = name};
    ARRAY_FOREACH (metric, &set->metrics)
        suggestions_offer(&suggestions, metric->column.name);
    variables_offer(&suggestions);
    return fail_input(error, "$%s is neither a variable nor a counter of this set%s", name,
                      suggestions_text(&suggestions));
}

/* A metric of an absent unit may be referred to: Intel's sums rely on its counter staying 0. */
static bool find_in_set(struct equation_scope *scope, const char *name, term_id *term,
                        struct error *error)
{
    struct compiler *compiler = CONTAINER_OF(scope, struct compiler, scope);
    const struct metric *metric = metric_set_find(compiler->set, name);
    if (!metric)
        return refuse_name(compiler->set, name, error);
    const struct entry *entry = &compiler->entries[metric - compiler->set->metrics.items];
    if (entry->state == COMPILING)
        return fail_input(error, "the equation is cyclic: $%s depends on itself", name);
    if (compiler->nesting <= REFERENCE_DEPTH_MAX && !compile_metric(compiler, metric, error))
        return false;
    if (entry->state != COMPILED || entry->depth >= REFERENCE_DEPTH_MAX)
        return fail_input(error, "the equation is too deep: a chain of more than %d references",
                          REFERENCE_DEPTH_MAX);
    compiler->current->depth = MAX(compiler->current->depth, entry->depth + 1);
    *term = entry->term;
    return true;
}

static bool add_column(struct evaluator *evaluator, const struct column *column, term_id term,
                       struct error *error)
{
    program_add_output(&evaluator->program, term);
    return (!evaluator->program.out_of_memory && array_extend(&evaluator->columns, column, 1)) ||
           fail_no_memory(error);
}

/* Rules and dashboards rely on the unit of a common name. */
static bool settle_unit(const struct metric_set *common, struct column *column, struct error *error)
{
    const struct metric *namesake = metric_set_find(common, column->name);
    if (!namesake)
        return true;
    if (strcasecmp(column->unit, namesake->column.unit) != 0 && strcmp(column->unit, "number") != 0)
        return fail_input(error, "this name stands for a value in %s, not %s; choose another",
                          namesake->column.unit, column->unit);
    column->unit = namesake->column.unit;
    return true;
}

static bool add_metric(struct compiler *compiler, const struct metric *metric, struct error *error)
{
    struct evaluator *evaluator = compiler->evaluator;
    struct column column = metric->column;
    enum availability availability;
    struct number shadow;
    if (variable_value(column.name, compiler->scope.gpu, &shadow))
        return fail_input(error, "this is the name of a variable; choose another");
    if (!compile_metric(compiler, metric, error) ||
        !equation_test(metric->availability, compiler->scope.gpu, &availability, error) ||
        !settle_unit(evaluator->common, &column, error))
        return false;
    term_id term = compiler->entries[metric - compiler->set->metrics.items].term;
    if (availability == AVAILABILITY_UNKNOWN)
        term = program_constant(&evaluator->program, number_unknown());
    return availability == UNAVAILABLE || add_column(evaluator, &column, term, error);
}

static bool find_in_columns(struct equation_scope *scope, const char *name, term_id *term,
                            struct error *error)
{
    struct compiler *compiler = CONTAINER_OF(scope, struct compiler, scope);
    const struct evaluator *evaluator = compiler->evaluator;
    for (size_t i = 0; i < evaluator->columns.count; i++)
        if (strcasecmp(evaluator->columns.items[i].name, name) == 0) {
            compiler->last_source = &evaluator->columns.items[i];
            *term = evaluator->program.outputs.items[i].term;
            return true;
        }
    return fail_input(error, "the set lacks %s", name);
}

/* Takes the first of the name's equations that this set can serve, if any. */
static bool add_common_name(struct compiler *compiler, const struct metric *common,
                            struct error *error)
{
    struct error unserved;
    term_id term;
    if (find_in_columns(&compiler->scope, common->column.name, &term, &unserved))
        return true;
    for (const char *text = common->equation; *text; text += strspn(text, "; ")) {
        const char *equation = text;
        text += strcspn(text, ";");
        size_t length = (size_t)(text - equation);
        if (!equation_compile(&compiler->scope, equation, length, &term, &unserved))
            continue;
        struct column column = common->column;
        if (!memchr(equation, ' ', length)) {
            if (strcasecmp(compiler->last_source->unit, column.unit) != 0)
                continue;
            column.alias_of = compiler->last_source->name;
        }
        term = program_convert(compiler->scope.program, term, common->is_real);
        return add_column(compiler->evaluator, &column, term, error);
    }
    return true;
}

static bool compile_set(struct compiler *compiler, struct error *error)
{
    ARRAY_FOREACH (metric, &compiler->set->metrics)
        if (!add_metric(compiler, metric, error))
            return locate_error(compiler, metric, error);
    compiler->scope.find_metric = find_in_columns;
    compiler->scope.step_sums_max = STEP_SLOTS_MAX;
    ARRAY_FOREACH (common, &compiler->evaluator->common->metrics)
        if (!add_common_name(compiler, common, error))
            return false;
    return step_sums_init(&compiler->evaluator->step_sums, compiler->scope.program,
                          compiler->scope.layout, error) &&
           program_finish(compiler->scope.program, error);
}

static bool build(struct evaluator *evaluator, const struct metric_set *set, const struct gpu *gpu,
                  const struct oa_layout *layout, struct error *error)
{
    struct set_filter filter = {.generation = gpu->platform ? gpu->platform->generation : 0};
    set_list sets = {0};
    sets_read_text(common_names_xml, strlen(common_names_xml), "common names", &filter, &sets,
                   error);
    evaluator->common = set_list_take(&sets, 0);
    if (!evaluator->common || !program_init(&evaluator->program, error))
        return false;
    struct compiler compiler = {
        .scope = {.program = &evaluator->program,
                  .gpu = gpu,
                  .layout = layout,
                  .intended_layout = gpu->platform ? oa_layout_for(gpu->platform, set->unit) : NULL,
                  .sampled = set->sampled,
                  .step_sums_max = STEP_SLOTS_MAX - STEP_SLOTS_FOR_COMMON_NAMES,
                  .find_metric = find_in_set},
        .evaluator = evaluator,
        .set = set,
        .entries = calloc(set->metrics.count + 1, sizeof *compiler.entries),
    };
    bool compiled = compiler.entries ? compile_set(&compiler, error) : fail_no_memory(error);
    free(compiler.entries);
    return compiled;
}

struct evaluator *evaluator_new(const struct metric_set *set, const struct gpu *gpu,
                                const struct oa_layout *layout, struct error *error)
{
    struct evaluator *evaluator = calloc(1, sizeof *evaluator);
    if (evaluator ? build(evaluator, set, gpu, layout, error) : fail_no_memory(error))
        return evaluator;
    evaluator_free(evaluator);
    return NULL;
}

const struct column *evaluator_columns(const struct evaluator *evaluator, size_t *count)
{
    *count = evaluator->columns.count;
    return evaluator->columns.items;
}

void evaluator_run(struct evaluator *evaluator, const struct counter_sums *sums,
                   struct value *values)
{
    program_load(&evaluator->program, 0, sums);
    program_run(&evaluator->program, 1);
    program_results(&evaluator->program, 0, values);
}

struct program *evaluator_program(struct evaluator *evaluator)
{
    return &evaluator->program;
}

struct step_sums *evaluator_step_sums(struct evaluator *evaluator)
{
    return evaluator ? &evaluator->step_sums : NULL;
}

void evaluator_free(struct evaluator *evaluator)
{
    if (!evaluator)
        return;
    program_free(&evaluator->program);
    program_free(&evaluator->step_sums.program);
    array_free(&evaluator->columns);
    metric_set_free(evaluator->common);
    free(evaluator);
}
