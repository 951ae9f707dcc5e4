#include "platform/platform.h"

#include <ctype.h>
#include <pthread.h>

#include "base/array.h"
#include "base/embed.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/tsv.h"

EMBED_TEXT(platform_table_text, "metrics/platforms.tsv");

#define PUNCTUATION " -_"

enum { PLATFORMS_MAX = 96, ALIASES_MAX = 3 };
enum { NAME, TITLE, CATALOGUE, VERSION, THREADS, RATIO, TYPICAL, TRAITS, ALIASES, PCI_IDS };

struct platform_entry {
    struct platform platform;
    struct tsv_row text;
    const char *aliases[ALIASES_MAX]; /* NULL after the last */
};

static struct platform_entry rows[PLATFORMS_MAX];
static size_t row_count;

static void parse_row(struct platform_entry *row)
{
    struct platform *platform = &row->platform;
    char **fields = row->text.fields, *rest;
    TEXT_SET(platform->name, fields[NAME]);
    TEXT_SET(platform->title, fields[TITLE]);
    TEXT_SET(platform->catalogue, fields[CATALOGUE]);
    platform->generation = (uint16_t)strtoul(fields[VERSION], NULL, 10);
    platform->threads_per_eu = (uint8_t)strtoul(fields[THREADS], NULL, 10);
    platform->report_clock_ratio = (uint8_t)strtoul(fields[RATIO], NULL, 10);
    platform->typical_slices = (uint8_t)strtoul(fields[TYPICAL], &rest, 10);
    platform->typical_subslices = (uint8_t)strtoul(rest + 1, &rest, 10);
    platform->typical_eus = (uint8_t)strtoul(rest + 1, NULL, 10);
    platform->borrows_sets = strstr(fields[TRAITS], "borrows-sets");
    platform->has_whole_eu_events = strstr(fields[TRAITS], "whole-eu-events");
    platform->is_unsupported = strstr(fields[TRAITS], "unsupported");
    for (size_t i = 0; i < ALIASES_MAX; i++)
        row->aliases[i] = strtok_r(i ? NULL : fields[ALIASES], ",", &rest);
}

static void parse_table(void)
{
    const char *cursor = platform_table_text;
    while (row_count < PLATFORMS_MAX && tsv_next(&cursor, &rows[row_count].text))
        parse_row(&rows[row_count++]);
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
        for (char *cursor = row->text.fields[PCI_IDS]; *cursor;)
            if (strtoul(cursor, &cursor, 16) == pci_id)
                return &row->platform;
    return NULL;
}

/* "Tiger Lake", "tiger-lake" and "tigerlake" are one name. */
static bool same_name(const char *typed, const char *name)
{
    for (;; typed++, name++) {
        typed += strspn(typed, PUNCTUATION);
        name += strspn(name, PUNCTUATION);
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
    for (size_t i = 0; i < ALIASES_MAX && row->aliases[i]; i++) {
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
