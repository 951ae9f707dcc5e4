#include "metrics/equation.h"

#include <ctype.h>
#include <errno.h>

#include "metrics/named_counters.h"
#include "metrics/set_xml.h"
#include "metrics/variables.h"

#define SUM_STEPS "SUMSTEPS"

// clang-format off
static const struct {
    const char *name;
    enum operation operation;
} operators[] = {
    {"UADD", OP_UADD}, {"USUB", OP_USUB}, {"UMUL", OP_UMUL}, {"UDIV", OP_UDIV},
    {"UMIN", OP_UMIN}, {"UMAX", OP_UMAX},
    {"FADD", OP_FADD}, {"FSUB", OP_FSUB}, {"FMUL", OP_FMUL}, {"FDIV", OP_FDIV},
    {"FMIN", OP_FMIN}, {"FMAX", OP_FMAX},
    {"AND", OP_AND}, {"OR", OP_OR}, {"<<", OP_SHIFT_LEFT}, {">>", OP_SHIFT_RIGHT},
    {"ULT", OP_LESS}, {"ULTE", OP_AT_MOST}, {"UGT", OP_GREATER}, {"UGTE", OP_AT_LEAST},
    {"==", OP_EQUAL}, {"!=", OP_UNEQUAL}, {"&&", OP_BOTH}, {"||", OP_EITHER},
};
// clang-format on

/* The PERFCNT registers can be read in a query, but are in no report. */
enum { BANK_PERFCNT = BANK_NAMED + 1 };

static const char *const bank_names[] = {[BANK_TIME] = "GPU_TIME",
                                         [BANK_CLOCK] = "GPU_CLOCK",
                                         [BANK_A] = "A",
                                         [BANK_B] = "B",
                                         [BANK_C] = "C",
                                         [BANK_PEC] = "PEC",
                                         [BANK_PERFCNT] = "PERFCNT"};

struct parser {
    struct equation_scope *scope;
    const char *cursor, *end;
    char word[SET_NAME_LENGTH_MAX + 3]; /* too long a word is cut, but stays too long */
    term_id stack[EQUATION_STACK_MAX];
    size_t height;
    struct error *error;
};

static bool next_word(struct parser *parser)
{
    while (parser->cursor < parser->end && *parser->cursor == ' ')
        parser->cursor++;
    size_t length = 0;
    for (; parser->cursor < parser->end && *parser->cursor != ' '; parser->cursor++)
        if (length < sizeof parser->word - 1)
            parser->word[length++] = *parser->cursor;
    parser->word[length] = '\0';
    return length > 0;
}

static bool push(struct parser *parser, term_id term)
{
    if (parser->height == EQUATION_STACK_MAX)
        return fail_input(parser->error,
                          "the equation is too deep: more than %d values wait at once",
                          EQUATION_STACK_MAX);
    parser->stack[parser->height++] = term;
    return true;
}

static bool push_constant(struct parser *parser, struct number number)
{
    return push(parser, program_constant(parser->scope->program, number));
}

static bool parse_number(const char *word, struct number *number)
{
    if (!isdigit((unsigned char)word[word[0] == '.']) || strlen(word) > SET_NAME_LENGTH_MAX)
        return false;
    bool is_hex = strncasecmp(word, "0x", 2) == 0;
    char *end;
    errno = 0;
    if (!is_hex && strpbrk(word, ".eE"))
        *number = number_real(strtod(word, &end));
    else
        *number = number_integer(strtoull(word, &end, is_hex ? 16 : 10));
    return !errno && !*end;
}

static int slot_in(const struct oa_layout *layout, size_t bank, unsigned int index)
{
    return layout ? oa_layout_slot(layout, (enum counter_bank)bank, index) : -1;
}

static bool read_counter(struct parser *parser, size_t bank)
{
    const struct equation_scope *scope = parser->scope;
    struct number number;
    if (!next_word(parser) || !parse_number(parser->word, &number) || number.is_real ||
        number.integer > UINT16_MAX || !next_word(parser) || strcasecmp(parser->word, "READ") != 0)
        return fail_input(parser->error, "write a counter as '%s 0 READ'; found '%s'",
                          bank_names[bank], parser->word);
    if (!scope->layout)
        return fail_input(parser->error, "availability cannot depend on a counter");
    unsigned int index = (unsigned int)number.integer;
    if (bank == BANK_PERFCNT)
        return push_constant(parser, number_unknown());
    int slot = slot_in(scope->layout, bank, index);
    if (slot >= 0)
        return push(parser, (term_id)slot);
    if (slot_in(scope->intended_layout, bank, index) >= 0)
        return push_constant(parser, number_unknown());
    return fail_input(parser->error, "this GPU's reports (%s) have no counter %s %u",
                      scope->layout->name, bank_names[bank], index);
}

static bool read_named_counter(struct parser *parser)
{
    const struct equation_scope *scope = parser->scope;
    if (!scope->layout)
        return fail_input(parser->error, "availability cannot depend on a counter");
    if (!oa_layout_holds_totals(scope->layout))
        return fail_input(parser->error, "this GPU's reports (%s) have no counter %s",
                          scope->layout->name, parser->word);
    int index = named_counter_index(scope->sampled, parser->word);
    int slot = index < 0 ? -1 : oa_layout_slot(scope->layout, BANK_NAMED, (unsigned int)index);
    return slot < 0 ? push_constant(parser, number_unknown()) : push(parser, (term_id)slot);
}

static bool read_name(struct parser *parser, const char *name)
{
    struct equation_scope *scope = parser->scope;
    struct number number;
    if (variable_value(name, scope->gpu, &number))
        return push_constant(parser, number);
    term_id term;
    if (scope->find_metric)
        return scope->find_metric(scope, name, &term, parser->error) && push(parser, term);
    struct suggestions suggestions = {.wrong = name};
    variables_offer(&suggestions);
    return fail_input(parser->error, "there is no variable $%s%s", name,
                      suggestions_text(&suggestions));
}

static bool apply(struct parser *parser, enum operation operation)
{
    if (parser->height < 2)
        return fail_input(parser->error, "%s needs two values before it, as in '6 7 %s'",
                          parser->word, parser->word);
    term_id right = parser->stack[--parser->height];
    term_id left = parser->stack[--parser->height];
    return push(parser, program_apply(parser->scope->program, operation, left, right));
}

static bool sum_over_steps(struct parser *parser)
{
    const struct equation_scope *scope = parser->scope;
    if (!scope->layout)
        return fail_input(parser->error, "availability cannot depend on a counter");
    if (parser->height == 0)
        return fail_input(parser->error, SUM_STEPS " needs a value before it");
    if (scope->program->summand_count >= scope->step_sums_max)
        return fail_input(parser->error, "a set may use " SUM_STEPS " at most %zu times",
                          scope->step_sums_max);
    return push(parser, program_sum_over_steps(scope->program, parser->stack[--parser->height]));
}

static bool refuse_word(const struct parser *parser)
{
    struct suggestions suggestions = {.wrong = parser->word};
    suggestions_offer(&suggestions, SUM_STEPS);
    for (size_t i = 0; i < LENGTH(operators); i++)
        suggestions_offer(&suggestions, operators[i].name);
    return fail_input(parser->error, "'%s' is no operator, counter, $name or 64-bit number%s",
                      parser->word, suggestions_text(&suggestions));
}

static bool read_word(struct parser *parser)
{
    const char *word = parser->word;
    struct number number;
    if (word[0] == '$')
        return read_name(parser, word + 1);
    if (parse_number(word, &number))
        return push_constant(parser, number);
    if (names_counter(word))
        return read_named_counter(parser);
    for (size_t bank = 0; bank < LENGTH(bank_names); bank++)
        if (bank_names[bank] && strcasecmp(bank_names[bank], word) == 0)
            return read_counter(parser, bank);
    for (size_t i = 0; i < LENGTH(operators); i++)
        if (strcasecmp(operators[i].name, word) == 0)
            return apply(parser, operators[i].operation);
    if (strcasecmp(word, SUM_STEPS) == 0)
        return sum_over_steps(parser);
    bool is_true = strcasecmp(word, "true") == 0;
    if (is_true || strcasecmp(word, "false") == 0)
        return push_constant(parser, number_integer(is_true));
    return refuse_word(parser);
}

bool equation_compile(struct equation_scope *scope, const char *text, size_t length, term_id *term,
                      struct error *error)
{
    struct parser parser = {.scope = scope, .cursor = text, .end = text + length, .error = error};
    while (next_word(&parser))
        if (!read_word(&parser))
            return false;
    if (parser.height == 0)
        return fail_input(error, "the equation is empty");
    if (parser.height > 1)
        return fail_input(error, "the equation leaves %zu values, not one: an operator is missing",
                          parser.height);
    *term = parser.stack[0];
    return true;
}

static enum availability availability_of(struct number number)
{
    if (!number_known(number))
        return AVAILABILITY_UNKNOWN;
    return (number.is_real ? number.real != 0 : number.integer != 0) ? AVAILABLE : UNAVAILABLE;
}

bool equation_test(const char *condition, const struct gpu *gpu, enum availability *availability,
                   struct error *error)
{
    *availability = AVAILABLE;
    if (!condition)
        return true;
    struct program program;
    struct equation_scope scope = {.program = &program, .gpu = gpu};
    term_id term;
    bool compiled = program_init(&program, error) &&
                    equation_compile(&scope, condition, strlen(condition), &term, error) &&
                    program_finish(&program, error);
    /* With no counter in it, it has folded to a constant. */
    if (compiled)
        *availability = availability_of(program.terms.items[term].number);
    program_free(&program);
    return compiled;
}
