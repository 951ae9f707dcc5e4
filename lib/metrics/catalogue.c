#include "metrics/catalogue.h"

#include <limits.h>
#include <stdio.h>

#include "base/suggest.h"
#include "base/text.h"
#include "metrics/basic.h"
#include "metrics/catalogue_files.h"
#include "metrics/named_counters.h"
#include "metrics/set_xml.h"

#define DEFAULT_SET_NAME "RenderBasic"
#define FETCH_COMMAND "gpuprof-fetch-catalogue"

static bool has_guid(const struct metric_set *set, const char *guid)
{
    return !guid || !*guid || strcasecmp(set->guid, guid) == 0;
}

static bool add_basic(const struct platform *platform, const char *name, set_list *sets,
                      struct error *error)
{
    if (!platform || !basic_set_exists(platform) || (name && strcasecmp(name, BASIC_SET_NAME) != 0))
        return true;
    struct metric_set **basic = array_append(sets);
    return basic ? (*basic = basic_set_load(platform, error)) != NULL : fail_no_memory(error);
}

/*
 * The sets called `name`, up to the first that has `guid`, which may be NULL for any.
 * With no name, every set.
 */
static bool collect(const struct catalogue_query *query, const char *name, const char *guid,
                    set_list *sets, struct error *error)
{
    path_list files = {0};
    bool read = named_sets_exist(query->driver) ? named_sets_read(name, sets, error)
                                                : catalogue_files_find(query, &files, error) &&
                                                      add_basic(query->platform, name, sets, error);
    for (size_t i = 0; read && i < files.count; i++) {
        if (name && sets->count && has_guid(sets->items[sets->count - 1], guid))
            break;
        struct set_filter filter = {
            .name = name, .takes_all = !name, .generation = query->platform->generation};
        read = sets_read_file(files.items[i], &filter, sets, error);
        if (!read && error->kind == ERROR_INPUT)
            text_append(error->message, sizeof error->message,
                        " (" FETCH_COMMAND " %s installs a good copy)", query->platform->name);
    }
    array_free(&files);
    if (!read)
        set_list_free(sets);
    return read;
}

struct catalogue_advice catalogue_advice(const struct catalogue_query *query)
{
    struct catalogue_advice advice = {""};
    if (named_sets_exist(query->driver))
        return advice;
    const struct platform *platform = query->platform;
    path_list files = {0};
    struct error ignored;
    catalogue_files_find(query, &files, &ignored);
    if (!platform)
        TEXT_SET(advice.text, "name the GPU's family with --platform");
    else if (!*platform->catalogue && platform->is_unsupported)
        snprintf(advice.text, sizeof advice.text, "gpuprof has no metric sets for %s",
                 platform->title);
    else if (!*platform->catalogue)
        snprintf(advice.text, sizeof advice.text, "Intel publishes no metric sets for %s",
                 platform->title);
    else if (!files.count)
        snprintf(advice.text, sizeof advice.text,
                 "install Intel's sets for %s with: " FETCH_COMMAND " %s%s", platform->title,
                 platform->name, query->folder ? " --to DIR" : "");
    array_free(&files);
    return advice;
}

/* Every set, but for those hidden by an earlier one of the same name. */
static bool collect_distinct(const struct catalogue_query *query, set_list *sets,
                             struct error *error)
{
    if (!collect(query, NULL, NULL, sets, error))
        return false;
    size_t kept = 0;
    ARRAY_FOREACH (set, sets) {
        size_t earlier = 0;
        while (earlier < kept && strcasecmp(sets->items[earlier]->name, (*set)->name) != 0)
            earlier++;
        if (earlier < kept)
            metric_set_free(*set);
        else
            sets->items[kept++] = *set;
    }
    sets->count = kept;
    return true;
}

static void explain_missing(const struct catalogue_query *query, const char *name,
                            struct error *error)
{
    set_list sets = {0};
    if (!collect_distinct(query, &sets, error))
        return;
    struct suggestions suggestions = {.wrong = name};
    ARRAY_FOREACH (set, &sets)
        suggestions_offer(&suggestions, (*set)->name);
    struct catalogue_advice advice = catalogue_advice(query);
    if (*advice.text)
        error_set(error, ERROR_INPUT, "the metric set '%s' is not installed%s; %s", name,
                  sets.count ? " (only " BASIC_SET_NAME " is built in)" : "", advice.text);
    else if (named_sets_exist(query->driver))
        error_set(error, ERROR_INPUT, "this GPU has no metric set '%s' (see gpuprof list sets)%s",
                  name, suggestions_text(&suggestions));
    else
        error_set(error, ERROR_INPUT,
                  "%s has no metric set '%s' (see gpuprof list sets; " FETCH_COMMAND
                  " installs all of Intel's)%s",
                  query->platform->title, name, suggestions_text(&suggestions));
    set_list_free(&sets);
}

static bool check_unit(const struct metric_set *set, const struct platform *platform,
                       struct error *error)
{
    return !platform || oa_layout_for(platform, set->unit) ||
           fail_input(error, "%s:%lu: %s is a media set, and %s has no media counters", set->origin,
                      set->line, set->name, platform->title);
}

/* Another chip's registers select other signals, and the numbers would look right. */
static bool check_chipset(const struct metric_set *set, const struct platform *platform,
                          struct error *error)
{
    struct error ignored;
    const struct platform *intended = platform_by_name(set->chipset, &ignored);
    if (!platform || !intended || intended == platform ||
        (*platform->catalogue && strcmp(intended->catalogue, platform->catalogue) == 0))
        return true;
    return fail_input(error,
                      "%s:%lu: %s was written for %s, not %s; remove its chipset attribute if it "
                      "suits both",
                      set->origin, set->line, set->name, intended->title, platform->title);
}

void catalogue_warn_if_borrowed(const struct metric_set *set, const struct platform *platform,
                                struct warnings *warnings)
{
    struct error ignored;
    const struct platform *intended = platform_by_name(set->chipset, &ignored);
    if (platform && platform->borrows_sets && intended && !intended->borrows_sets)
        warnings_add(warnings, WARN_SET_FOR_OTHER_CHIP,
                     "%s was written for %s, and Intel programs %s otherwise, so its programmable "
                     "counters may mean something else; the set " BASIC_SET_NAME " suits this chip",
                     set->name, intended->title, platform->title);
}

/* The length of the path in "PATH.xml" or "PATH.xml:SET"; 0 for a set's name. */
static size_t path_length(const char *name)
{
    static const char suffix[] = ".xml";
    const char *ends[] = {strchr(name, '\0'), strrchr(name, ':')};
    for (size_t i = 0; i < LENGTH(ends) && ends[i]; i++)
        if ((size_t)(ends[i] - name) >= strlen(suffix) &&
            strncasecmp(ends[i] - strlen(suffix), suffix, strlen(suffix)) == 0)
            return (size_t)(ends[i] - name);
    return strchr(name, '/') ? strlen(name) : 0;
}

static struct metric_set *load_file(const struct platform *platform, const char *name,
                                    struct error *error)
{
    size_t length = path_length(name);
    char path[PATH_MAX + 1];
    snprintf(path, sizeof path, "%.*s", (int)MIN(length, PATH_MAX), name);
    const char *wanted = name[length] ? name + length + 1 : NULL;
    /* All of it is read, so that a mistake after the set is found too. */
    struct set_filter filter = {
        .name = wanted, .takes_all = true, .generation = platform ? platform->generation : 0};
    set_list sets = {0};
    bool read = sets_read_file(path, &filter, &sets, error);
    struct metric_set *set = set_list_take(&sets, 0);
    if (read && !set)
        error_set(error, ERROR_INPUT, "%s has no <set>%s%s for this GPU", path,
                  wanted ? " called " : "", wanted ? wanted : "");
    if (read && set && check_unit(set, platform, error) && check_chipset(set, platform, error))
        return set;
    metric_set_free(set);
    return NULL;
}

/* A file that is there may still lack the default set, as Ponte Vecchio's does. */
static bool check_named_folder(const struct catalogue_query *query, struct error *error)
{
    const struct platform *platform = query->platform;
    if (!query->folder || !platform || !*platform->catalogue)
        return true;
    path_list files = {0};
    bool searched = catalogue_files_find(query, &files, error);
    bool has_file = files.count > 0;
    array_free(&files);
    return searched &&
           (has_file ||
            fail_input(error,
                       "%s has no i915/oa-%s.xml or xe/oa-%s.xml; name the folder that holds i915/ "
                       "and xe/, or run: " FETCH_COMMAND " %s --to %s",
                       query->folder, platform->catalogue, platform->catalogue, platform->name,
                       query->folder));
}

static struct metric_set *load_default(const struct catalogue_query *query, struct error *error)
{
    set_list sets = {0};
    bool has_own_catalogue =
        !named_sets_exist(query->driver) && !(query->platform && query->platform->borrows_sets);
    const char *name = has_own_catalogue ? DEFAULT_SET_NAME : BASIC_SET_NAME;
    if (!collect(query, name, NULL, &sets, error))
        return NULL;
    if (sets.count)
        return set_list_take(&sets, 0);
    if (!check_named_folder(query, error))
        return NULL;
    if (query->platform && basic_set_exists(query->platform))
        return basic_set_load(query->platform, error);
    struct catalogue_advice advice = catalogue_advice(query);
    error_set(error, ERROR_MEASURE, "%s counts nothing without one of Intel's metric sets; %s",
              query->platform ? query->platform->title : "this GPU",
              *advice.text ? advice.text
                           : "the catalogue lacks " DEFAULT_SET_NAME ", so choose one with -m, or "
                             "run " FETCH_COMMAND);
    return NULL;
}

struct metric_set *catalogue_load(const struct catalogue_query *query, const char *name,
                                  struct error *error)
{
    if (!name)
        return load_default(query, error);
    if (path_length(name))
        return load_file(query->platform, name, error);
    set_list sets = {0};
    if (collect(query, name, NULL, &sets, error) && !sets.count)
        explain_missing(query, name, error);
    return set_list_take(&sets, 0);
}

/* Media reports have eight A counters and no more. */
static enum oa_unit unit_of(const struct oa_layout *layout)
{
    return oa_layout_slot(layout, BANK_A, 0) >= 0 && oa_layout_slot(layout, BANK_A, 8) < 0
               ? OA_UNIT_MEDIA
               : OA_UNIT_RENDER;
}

struct metric_set *catalogue_load_recorded(const struct catalogue_query *query, const char *name,
                                           const char *guid, const struct oa_layout *layout,
                                           struct warnings *warnings, struct error *error)
{
    set_list sets = {0};
    if (!collect(query, name, guid, &sets, error))
        return NULL;
    bool last_matches = sets.count && has_guid(sets.items[sets.count - 1], guid);
    struct metric_set *set = set_list_take(&sets, last_matches ? sets.count - 1 : 0);

    if (set && set->unit == unit_of(layout)) {
        if (!has_guid(set, guid))
            warnings_add(warnings, WARN_SET_DIFFERS,
                         "the recording was made with another version of %s (GUID %s, not %s), so "
                         "its programmable counters may mean something else",
                         set->name, guid, set->guid);
        return set;
    }
    metric_set_free(set);
    struct catalogue_advice advice = catalogue_advice(query);
    warnings_add(warnings, WARN_SET_MISSING,
                 "the metric set %.128s is not installed, so only the counters that all sets share "
                 "are shown; %s",
                 name,
                 *advice.text ? advice.text
                              : "name a catalogue that has it with --catalogue, or update Intel's "
                                "with " FETCH_COMMAND);
    return basic_set_stand_in(query->platform, unit_of(layout), name, guid ? guid : "", error);
}

bool catalogue_visit(const struct catalogue_query *query,
                     bool (*visit)(void *context, const struct metric_set *set,
                                   struct error *error),
                     void *context, struct error *error)
{
    set_list sets = {0};
    bool visited = collect_distinct(query, &sets, error);
    for (size_t i = 0; visited && i < sets.count; i++)
        visited = visit(context, sets.items[i], error);
    set_list_free(&sets);
    return visited;
}
