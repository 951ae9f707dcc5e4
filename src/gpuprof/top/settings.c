#include "gpuprof/top/settings.h"

#include "base/text.h"
#include "source/device.h"
#include "source/set_list.h"

static void list_address(char *list, size_t size, const char *address)
{
    text_append(list, size, "%s%s", *list ? "," : "", address);
}

static bool is_named(const struct settings *settings, const char *address)
{
    size_t length = strlen(address);
    for (const char *item = settings->named; *item; item += *item == ',') {
        if (strcspn(item, ",") == length && strncmp(item, address, length) == 0)
            return true;
        item += strcspn(item, ",");
    }
    return false;
}

static void list_counted(struct settings *settings)
{
    TEXT_SET(settings->counted, settings->named);
    if (!*settings->named || !(settings->leaves_asleep || is_named(settings, settings->chosen)))
        list_address(settings->counted, sizeof settings->counted, settings->chosen);
}

/* The default is settled once, since it would change as GPUs sleep and wake. */
bool settings_init(struct settings *settings, const struct top_options *options,
                   struct error *error)
{
    *settings = (struct settings){.options = *options};
    if (options->replay)
        return true;
    device_list devices;
    if (!devices_discover(&devices, error))
        return false;
    bool is_found = devices_select(&devices, options->capture.sources.definitions.device, error);
    if (is_found) {
        TEXT_SET(settings->first, devices.items->gpu.address);
        TEXT_SET(settings->chosen, settings->first);
        for (size_t i = 0; devices.count > 1 && i < devices.count; i++)
            list_address(settings->named, sizeof settings->named, devices.items[i].gpu.address);
        list_counted(settings);
    }
    array_free(&devices);
    return is_found;
}

bool settings_choose_gpu(struct settings *settings, const char *address, struct error *error)
{
    if (strcmp(address, settings->chosen) == 0)
        return true;
    device_list devices;
    if (!devices_discover(&devices, error))
        return false;
    const struct device *device = devices_choose(&devices, address, error);
    bool is_usable = device && device_check_driver(device, error);
    bool sleeps = is_usable && device->is_asleep && !is_named(settings, address);
    array_free(&devices);
    if (!is_usable)
        return false;
    if (sleeps && settings->options.capture.sources.no_monitor)
        return fail_input(error,
                          "%s is asleep, and with --no-monitor to watch it is to wake it; "
                          "if you want that, start top with -d",
                          address);
    TEXT_SET(settings->chosen, address);
    settings->leaves_asleep = sleeps;
    list_counted(settings);
    return true;
}

static const char *set_owner(const struct settings *settings)
{
    return *settings->named ? "" : settings->chosen;
}

/* That of the chosen GPU's set, or else a free one. */
static size_t set_place(const struct settings *settings)
{
    size_t place = 0;
    while (place < GPUS_MAX - 1 && *settings->sets[place].name &&
           strcmp(settings->sets[place].address, set_owner(settings)) != 0)
        place++;
    return place;
}

static void switch_counters(struct settings *settings, bool on)
{
    settings->options.capture.sources.no_oa = !on;
    settings->leaves_asleep = false;
    list_counted(settings);
}

void settings_choose_set(struct settings *settings, const char *name)
{
    size_t place = set_place(settings);
    TEXT_SET(settings->sets[place].address, set_owner(settings));
    TEXT_SET(settings->sets[place].name, name);
    switch_counters(settings, true);
}

void settings_toggle_counters(struct settings *settings)
{
    switch_counters(settings, settings->leaves_asleep || settings->options.capture.sources.no_oa);
}

struct top_options settings_options(const struct settings *settings)
{
    struct top_options options = settings->options;
    /* The header needs the metrics that -c leaves out, so it narrows only the table. */
    options.rows.metrics.count = 0;
    if (options.replay)
        return options;
    struct source_options *sources = &options.capture.sources;
    struct definition_options *definitions = &sources->definitions;
    /* What was said of one GPU does not hold for another, but the word for the sets fits any. */
    bool is_word = definitions->set && strcasecmp(definitions->set, VERDICT_SETS_WORD) == 0;
    if (!*settings->named && strcmp(settings->chosen, settings->first) != 0)
        *definitions = (struct definition_options){.catalogue = definitions->catalogue,
                                                   .set = is_word ? definitions->set : NULL};
    if (*settings->sets[set_place(settings)].name)
        definitions->set = settings->sets[set_place(settings)].name;
    definitions->device = settings->counted;
    sources->no_oa |= settings->leaves_asleep && !*settings->named;
    sources->watches_all = true;
    return options;
}

static bool same_text(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) == 0 : left == right;
}

bool settings_agree(const struct settings *left, const struct settings *right)
{
    const struct top_options one = settings_options(left), other = settings_options(right);
    const struct source_options *ours = &one.capture.sources, *theirs = &other.capture.sources;
    return one.rows.analysis.interval_ns == other.rows.analysis.interval_ns &&
           ours->no_oa == theirs->no_oa &&
           (ours->no_oa || (same_text(ours->definitions.device, theirs->definitions.device) &&
                            same_text(ours->definitions.set, theirs->definitions.set)));
}
