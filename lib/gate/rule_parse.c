#include <ctype.h>

#include "base/text.h"
#include "gate/evidence.h"
#include "gate/rule.h"

/* Leaves room for any unit's factor within a double. */
#define NUMBER_MAX 1e100
#define DIGITS "0123456789"

/* With the no-break spaces of text that was copied from a web page, and a stray BOM. */
static const char *const spaces[] = {" ", "\t", "\r", "\n", "\u00a0", "\u202f", "\ufeff"};

static const struct {
    const char *symbol;
    enum relation relation;
} relations[] = {
    {"<=", AT_MOST}, {"≤", AT_MOST}, {">=", AT_LEAST}, {"≥", AT_LEAST},
    {"==", EQUAL},   {"<", BELOW},   {">", ABOVE},
};

struct cursor {
    const char *start, *at; /* in a NUL-terminated copy */
    struct error *error;
};

static size_t column_of(const struct cursor *cursor)
{
    size_t column = 1;
    for (const char *byte = cursor->start; byte < cursor->at; byte++)
        column += (*byte & 0xc0) != 0x80;
    return column;
}

#define fail_here(cursor, ...)                                                                     \
    (error_set((cursor)->error, ERROR_INPUT, __VA_ARGS__),                                         \
     fail_within((cursor)->error, "column %zu", column_of(cursor)))

static size_t space_length(const char *text, size_t size)
{
    for (size_t i = 0; i < LENGTH(spaces); i++)
        if (strlen(spaces[i]) <= size && strncmp(text, spaces[i], strlen(spaces[i])) == 0)
            return strlen(spaces[i]);
    return 0;
}

static size_t spaces_length(const char *text, size_t size)
{
    size_t length = 0;
    for (size_t step; (step = space_length(text + length, size - length));)
        length += step;
    return length;
}

/* And the comments of all lines but the last. */
static void skip_spaces(struct cursor *cursor)
{
    cursor->at += spaces_length(cursor->at, SIZE_MAX);
    while (*cursor->at == '#') {
        const char *line_end = strpbrk(cursor->at, "\r\n");
        if (!line_end)
            return;
        cursor->at = line_end + spaces_length(line_end, SIZE_MAX);
    }
}

/* Up to the next space or one of `stops`. */
static size_t word_length(const char *text, const char *stops)
{
    size_t length = 0;
    while (!strchr(stops, text[length]) && !space_length(text + length, SIZE_MAX))
        length++;
    return length;
}

/* Passes `token`, in any letter case, and the spaces after it. */
static bool take(struct cursor *cursor, const char *token)
{
    if (strncasecmp(cursor->at, token, strlen(token)) != 0)
        return false;
    cursor->at += strlen(token);
    skip_spaces(cursor);
    return true;
}

static bool is_at_end(const struct cursor *cursor)
{
    return *cursor->at == '\0' || *cursor->at == '#';
}

static bool fail_expected(const struct cursor *cursor, const char *what)
{
    if (is_at_end(cursor))
        return fail_here(cursor, "expected %s, but the rule ends", what);
    char found[40];
    text_clean(found, sizeof found, cursor->at, MAX(1, word_length(cursor->at, "")));
    return fail_here(cursor, "expected %s, not '%s'", what, found);
}

/* Within quotes, a doubled quote stands for itself. */
static bool parse_quoted(struct cursor *cursor, char *name)
{
    char quote = *cursor->at;
    for (const char *next = cursor->at + 1; *next; *name++ = *next++) {
        if (*next == quote && *++next != quote) {
            cursor->at = next;
            return true;
        }
    }
    return fail_here(cursor, "this quote is never closed; end the name with %c", quote);
}

static bool parse_name(struct cursor *cursor, struct rule *rule)
{
    char name[RULE_SIZE_MAX + 1] = "";
    struct cursor start = *cursor;
    if (*cursor->at == '"' || *cursor->at == '\'') {
        if (!parse_quoted(cursor, name))
            return false;
    } else {
        size_t length = word_length(cursor->at, "<>=#");
        memcpy(name, cursor->at, length);
        cursor->at += length;
    }
    if (cursor->at == start.at)
        return fail_expected(&start, "a name");
    if (strlen(name) >= sizeof rule->name)
        return fail_here(&start, "a name may have at most %zu bytes", sizeof rule->name - 1);
    TEXT_SET(rule->name, name);
    skip_spaces(cursor);
    return true;
}

static size_t identifier_length(const char *text)
{
    size_t length = 0;
    while (isascii(text[length]) && (isalnum(text[length]) || text[length] == '_'))
        length++;
    return length;
}

static bool parse_scope(struct cursor *cursor, struct rule *rule)
{
    size_t length = identifier_length(cursor->at);
    struct cursor after = *cursor;
    after.at += length;
    skip_spaces(&after);
    if (!take(&after, ":"))
        return true;
    rule->by = grouping_named(cursor->at, length);
    if (rule->by == GROUPING_COUNT || !grouping_is_by_span(rule->by) ||
        !groupings[rule->by].compares) {
        char scopes[256] = "";
        text_append(scopes, sizeof scopes, "the scope of a rule (%s)", groupings_comparable().text);
        return fail_expected(cursor, scopes);
    }
    *cursor = after;
    return parse_name(cursor, rule);
}

static bool parse_metric(struct cursor *cursor, struct rule *rule)
{
    size_t length = identifier_length(cursor->at);
    if (length == 0 || length >= sizeof rule->metric || strspn(cursor->at, DIGITS) == length)
        return fail_expected(cursor, rule->by != BY_TOTAL
                                         ? "a metric (quote a name that holds <, > or =)"
                                         : "a metric such as GpuUtilization");
    memcpy(rule->metric, cursor->at, length);
    cursor->at += length;
    skip_spaces(cursor);
    return true;
}

static bool parse_relation(struct cursor *cursor, struct rule *rule)
{
    for (size_t i = 0; i < LENGTH(relations); i++) {
        if (take(cursor, relations[i].symbol)) {
            rule->relation = relations[i].relation;
            return true;
        }
    }
    return fail_expected(cursor, rule->by != BY_TOTAL
                                     ? "<=, <, >=, > or == (quote a name that has spaces)"
                                     : "<=, <, >=, > or ==");
}

static bool parse_number(struct cursor *cursor, double *number)
{
    char *end;
    *number = strtod(cursor->at, &end);
    size_t length = (size_t)(end - cursor->at);
    /* strtod alone would also take a sign, hexadecimal, "inf" and "nan". */
    if (length == 0 || !strspn(cursor->at, DIGITS ".") ||
        strspn(cursor->at, DIGITS ".eE+-") < length)
        return fail_expected(cursor, "a number such as 40 or 12ms");
    if (*number > NUMBER_MAX)
        return fail_here(cursor, "this number is too large");
    cursor->at = end;
    if (strspn(end, ",._'") == 1 && strspn(end + 1, DIGITS))
        return fail_here(cursor, "write numbers with one decimal point and no separators: 1234.5");
    skip_spaces(cursor);
    return true;
}

static bool parse_amount(struct cursor *cursor, struct rule *rule)
{
    rule->amount_column = column_of(cursor);
    if (!parse_number(cursor, &rule->amount.number))
        return false;
    if (is_at_end(cursor))
        return true;
    size_t length = word_length(cursor->at, "#");
    if (!(rule->amount.suffix = suffix_find(cursor->at, length)))
        return fail_expected(cursor, "a unit such as ms, %, GB, GHz, J or W");
    cursor->at += length;
    skip_spaces(cursor);
    return true;
}

static bool parse_bound(struct cursor *cursor, struct rule *rule)
{
    struct cursor start = *cursor;
    rule->has_baseline = take(cursor, "baseline");
    if (rule->has_baseline && rule->relation == EQUAL)
        return fail_here(&start, "== takes a number; for a baseline give two rules, <= and >=");
    if (rule->has_baseline && is_at_end(cursor))
        return true;
    bool is_negative = take(cursor, "-") || take(cursor, "−");
    if (!is_negative && !take(cursor, "+") && rule->has_baseline)
        return fail_expected(cursor, "+ or - and a tolerance, as in baseline + 5%");
    if (!parse_amount(cursor, rule))
        return false;
    rule->amount.number *= is_negative ? -1 : 1;
    return is_at_end(cursor) || fail_expected(cursor, "the end of the rule");
}

bool rule_parse(struct rule *rule, const char *text, size_t size, struct error *error)
{
    char copy[RULE_SIZE_MAX + 1];
    size_t length = strnlen(text, MIN(size, RULE_SIZE_MAX));
    *(char *)mempcpy(copy, text, length) = '\0';
    struct cursor cursor = {copy, copy + length, error};
    if (length == RULE_SIZE_MAX && size > length)
        return fail_here(&cursor, "a rule may have at most %d bytes", RULE_SIZE_MAX);
    if (size > length)
        return fail_here(&cursor, "this is a NUL byte, not text; save the rules as UTF-8");
    *rule = (struct rule){0};
    cursor.at = copy;
    skip_spaces(&cursor);
    return parse_scope(&cursor, rule) && parse_metric(&cursor, rule) &&
           parse_relation(&cursor, rule) && parse_bound(&cursor, rule);
}

bool rule_is_blank(const char *text, size_t size)
{
    size_t length = spaces_length(text, size);
    return length == size || text[length] == '#';
}
