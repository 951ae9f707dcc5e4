#include "platform/platform.h"

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>

#include "base/array.h"
#include "base/embed.h"
#include "base/suggest.h"

EMBED_TEXT(platform_table_text, "metrics/platforms.tsv");

enum { PLATFORMS_MAX = 96, ALIASES_MAX = 3, NAME_SIZE = 16 };

struct platform_entry {
    struct platform platform;
    char aliases[ALIASES_MAX][NAME_SIZE];
    const char *pci_ids; /* in the table's text, up to the end of the line */
};

static struct platform_entry rows[PLATFORMS_MAX];
static size_t row_count;

/* Copies the text up to the next of `separators`, and steps over that. "-" stands for nothing. */
static char take_text(const char **cursor, const char *separators, char *text, size_t size)
{
    size_t length = strcspn(*cursor, separators);
    snprintf(text, size, "%.*s", **cursor == '-' ? 0 : (int)length, *cursor);
    *cursor += length + 1;
    return (*cursor)[-1];
}

static unsigned long take_number(const char **cursor)
{
    char *end;
    unsigned long number = strtoul(*cursor, &end, 10);
    *cursor = end + 1;
    return number;
}

static void parse_row(struct platform_entry *row, const char *cursor)
{
    struct platform *platform = &row->platform;
    take_text(&cursor, "\t", platform->name, sizeof platform->name);
    take_text(&cursor, "\t", platform->title, sizeof platform->title);
    take_text(&cursor, "\t", platform->catalogue, sizeof platform->catalogue);
    platform->generation = (uint16_t)take_number(&cursor);
    platform->threads_per_eu = (uint8_t)take_number(&cursor);
    platform->report_clock_ratio = (uint8_t)take_number(&cursor);
    platform->typical_slices = (uint8_t)take_number(&cursor);
    platform->typical_subslices = (uint8_t)take_number(&cursor);
    platform->typical_eus = (uint8_t)take_number(&cursor);
    char traits[64];
    take_text(&cursor, "\t", traits, sizeof traits);
    platform->borrows_sets = strstr(traits, "borrows-sets");
    platform->has_whole_eu_events = strstr(traits, "whole-eu-events");
    platform->is_unsupported = strstr(traits, "unsupported");
    for (size_t i = 0; i < ALIASES_MAX; i++)
        if (take_text(&cursor, ",\t", row->aliases[i], NAME_SIZE) == '\t')
            break;
    row->pci_ids = cursor;
}

static void parse_table(void)
{
    for (const char *line = platform_table_text; *line && row_count < PLATFORMS_MAX;
         line = strchr(line, '\n') + 1)
        if (*line != '#')
            parse_row(&rows[row_count++], line);
}

static const struct platform_entry *row_at(size_t index)
{
    static pthread_once_t parsed = PTHREAD_ONCE_INIT;
    pthread_once(&parsed, parse_table);
    return index < row_count ? &rows[index] : NULL;
}

const struct platform *platform_at(size_t index)
{
    const struct platform_entry *row = row_at(index);
    return row ? &row->platform : NULL;
}

const struct platform *platform_by_pci_id(uint32_t pci_id)
{
    const struct platform_entry *row;
    for (size_t i = 0; (row = row_at(i)); i++)
        for (const char *cursor = row->pci_ids; *cursor != '\n';) {
            char *end;
            if (strtoul(cursor, &end, 16) == pci_id)
                return &row->platform;
            cursor = end;
        }
    return NULL;
}

static const char *skip_punctuation(const char *text)
{
    return text + strspn(text, " -_");
}

/* "Tiger Lake", "tiger-lake" and "tigerlake" are one name. */
static bool same_name(const char *typed, const char *name)
{
    for (;; typed++, name++) {
        typed = skip_punctuation(typed);
        name = skip_punctuation(name);
        if (tolower((unsigned char)*typed) != tolower((unsigned char)*name))
            return false;
        if (!*name)
            return true;
    }
}

static bool answers_to(const struct platform_entry *row, const char *name,
                       struct suggestions *suggestions)
{
    suggestions_offer(suggestions, row->platform.name);
    for (size_t i = 0; i < ALIASES_MAX && row->aliases[i][0]; i++) {
        if (same_name(name, row->aliases[i]))
            return true;
        suggestions_offer(suggestions, row->aliases[i]);
    }
    return same_name(name, row->platform.name) || same_name(name, row->platform.title);
}

const struct platform *platform_by_name(const char *name, struct error *error)
{
    struct suggestions suggestions = {.wrong = name};
    const struct platform_entry *row;
    for (size_t i = 0; (row = row_at(i)); i++)
        if (answers_to(row, name, &suggestions))
            return &row->platform;
    error_set(error, ERROR_INPUT, "there is no platform '%s' (see gpuprof list platforms)%s", name,
              suggestions_text(&suggestions));
    return NULL;
}
