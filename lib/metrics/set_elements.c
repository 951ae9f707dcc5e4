#include "metrics/set_elements.h"

#include <ctype.h>
#include <limits.h>

#include "base/suggest.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

const char *const register_list_names[REGISTER_LIST_COUNT] = {
    [REGISTERS_MUX] = "NOA", [REGISTERS_BOOLEAN] = "OA", [REGISTERS_FLEX] = "FLEX"};

static const char *const integer_types[] = {"uint64", "uint32", "bool32", NULL};
static const char *const real_types[] = {"float", "double", NULL};

// clang-format off
static const char *const known_attributes[] = {
    "type", "address", "value", "name", "symbol_name", "description", "data_type", "units",
    "equation", "availability", "mdapi_group", "chipset", "oa_format", "hw_config_guid", "versions",
    "sampled",
    /* Intel's files have these too. */
    "underscore_name", "semantic_type", "max_equation", "mdapi_usage_flags", "mdapi_supported_apis",
    "mdapi_hw_unit_type", "low_watermark", "high_watermark", "priority", NULL};
// clang-format on

static bool is_among(const char *word, const char *const *words,
                     int (*compare)(const char *, const char *))
{
    while (*words && compare(*words, word) != 0)
        words++;
    return *words != NULL;
}

const char *element_attribute(const struct element *element, const char *name, const char *absent)
{
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (strcmp(pair[0], name) == 0)
            return pair[1];
    return absent;
}

/* A new attribute may be ignored. A misspelt one, ignored, would change the numbers. */
static bool check_spelling(const struct element *element, struct error *error)
{
    for (const char **pair = element->attributes; *pair; pair += 2) {
        if (is_among(pair[0], known_attributes, strcmp))
            continue;
        struct suggestions suggestions = {.wrong = pair[0]};
        for (const char *const *known = known_attributes; *known; known++)
            suggestions_offer(&suggestions, *known);
        if (suggestions.count)
            return fail_input(error, "<%s> has no attribute '%s'%s", element->tag, pair[0],
                              suggestions_text(&suggestions));
    }
    return true;
}

static const char *required(const struct element *element, const char *name, struct error *error)
{
    const char *value = element_attribute(element, name, NULL);
    if (!value)
        error_set(error, ERROR_INPUT, "<%s> lacks the attribute '%s'", element->tag, name);
    else if (!*value)
        error_set(error, ERROR_INPUT, "<%s> has an empty '%s'", element->tag, name);
    return value && *value ? value : NULL;
}

/* Names become keys of JSON, CSV and Prometheus, and words of rules. */
static const char *required_name(const struct element *element, struct error *error)
{
    const char *name = required(element, "symbol_name", error);
    if (!name)
        return NULL;
    size_t length = strspn(name, LETTERS "_0123456789");
    if (strspn(name, LETTERS "_") && !name[length] && length <= SET_NAME_LENGTH_MAX)
        return name;
    error_set(error, ERROR_INPUT,
              "'%.200s' cannot be a symbol_name: use up to %d letters, digits and '_', and start "
              "with a letter",
              name, SET_NAME_LENGTH_MAX);
    return NULL;
}

bool element_applies(const struct element *element, unsigned int generation, bool *applies,
                     struct error *error)
{
    const char *versions = element_attribute(element, "versions", NULL);
    *applies = !versions;
    for (const char *cursor = versions; cursor && *(cursor += strspn(cursor, " ,"));) {
        if (!isdigit((unsigned char)*cursor))
            return fail_input(error, "versions=\"%s\" is not a list such as \"900 1200-1274\"",
                              versions);
        char *end;
        unsigned long first = strtoul(cursor, &end, 10);
        unsigned long last = first;
        if (*end == '-')
            last = isdigit((unsigned char)*++end) ? strtoul(end, &end, 10) : ULONG_MAX;
        *applies |= first <= generation && generation <= last;
        cursor = end;
    }
    return true;
}

/* Stores an attribute's text, or `absent`, which may be NULL. */
static bool keep(const char **field, struct metric_set *set, const struct element *element,
                 const char *name, const char *absent)
{
    const char *text = element_attribute(element, name, "");
    *field = text[strspn(text, " ")] ? metric_set_keep(set, text) : absent;
    return *field || !text[strspn(text, " ")];
}

static bool read_set(const struct element *element, struct metric_set *set, struct error *error)
{
    if (!required_name(element, error))
        return false;
    set->line = element->line;
    bool is_media = strcasestr(element_attribute(element, "oa_format", ""), "MPEC");
    set->unit = is_media ? OA_UNIT_MEDIA : OA_UNIT_RENDER;
    return (keep(&set->name, set, element, "symbol_name", "") &&
            keep(&set->title, set, element, "name", set->name) &&
            keep(&set->guid, set, element, "hw_config_guid", "") &&
            keep(&set->sampled, set, element, "sampled", "") &&
            keep(&set->chipset, set, element, "chipset", "")) ||
           fail_no_memory(error);
}

static bool read_counter(const struct element *element, struct metric_set *set, struct error *error)
{
    const char *name = required_name(element, error);
    if (!name || !required(element, "equation", error))
        return false;
    const struct metric *twin = metric_set_find(set, name);
    if (twin)
        return fail_input(error, "line %lu already defines %s; rename one of the two", twin->line,
                          twin->column.name);
    if (set->metrics.count == SET_METRICS_MAX)
        return fail_input(error, "a set may have at most %d counters", SET_METRICS_MAX);
    const char *type = element_attribute(element, "data_type", "float");
    struct metric metric = {.is_real = is_among(type, real_types, strcasecmp),
                            .line = element->line};
    if (!metric.is_real && !is_among(type, integer_types, strcasecmp))
        return fail_input(error, "'%s' is not a data_type; use uint64 or float", type);

    struct column *column = &metric.column;
    return (keep(&column->name, set, element, "symbol_name", "") &&
            keep(&column->title, set, element, "name", column->name) &&
            keep(&column->description, set, element, "description", "") &&
            keep(&column->group, set, element, "mdapi_group", "GPU") &&
            keep(&column->unit, set, element, "units", "number") &&
            keep(&metric.equation, set, element, "equation", "") &&
            keep(&metric.availability, set, element, "availability", NULL) &&
            array_extend(&set->metrics, &metric, 1)) ||
           fail_no_memory(error);
}

static bool read_block(const struct element *element, struct metric_set *set, struct error *error)
{
    const char *type = required(element, "type", error);
    if (!type)
        return false;
    struct register_block block = {.line = element->line};
    while (strcasecmp(register_list_names[block.list], type) != 0)
        if (++block.list == REGISTER_LIST_COUNT)
            return fail_input(error, "'%s' is not a type of register; use NOA, OA or FLEX", type);
    return (keep(&block.availability, set, element, "availability", NULL) &&
            array_extend(&set->blocks, &block, 1)) ||
           fail_no_memory(error);
}

static bool required_word(const struct element *element, const char *name, uint32_t *word,
                          struct error *error)
{
    const char *text = required(element, name, error);
    if (!text)
        return false;
    text += strspn(text, " ");
    char *end;
    unsigned long long number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)*text) || end[strspn(end, " ")] || number > UINT32_MAX)
        return fail_input(error, "%s=\"%s\" is not a 32-bit number such as 0x9888", name, text);
    *word = (uint32_t)number;
    return true;
}

static bool read_register(const struct element *element, struct metric_set *set,
                          struct error *error)
{
    struct register_block *block = &set->blocks.items[set->blocks.count - 1];
    struct register_write write;
    return required_word(element, "address", &write.address, error) &&
           required_word(element, "value", &write.value, error) &&
           (array_extend(&block->writes, &write, 1) || fail_no_memory(error));
}

static const struct {
    const char *parent, *tag;
    bool (*read)(const struct element *element, struct metric_set *set, struct error *error);
} schema[] = {
    {"register_config", "register", read_register},
    {"set", "counter", read_counter},
    {"set", "register_config", read_block},
    {"", "set", read_set},
};

const char *element_read(const struct element *element, const char *parent, struct metric_set *set,
                         struct error *error)
{
    for (size_t i = 0; i < LENGTH(schema); i++)
        if (strcmp(schema[i].tag, element->tag) == 0 && strcmp(schema[i].parent, parent) == 0)
            return check_spelling(element, error) && schema[i].read(element, set, error)
                       ? schema[i].tag
                       : NULL;
    error_set(error, ERROR_INPUT,
              "<%s> does not belong in <%s>: a <set> holds <counter> and <register_config>, which "
              "holds <register>",
              element->tag, parent);
    return NULL;
}
