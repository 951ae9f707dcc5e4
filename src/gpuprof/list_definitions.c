#include "base/text.h"
#include "gpuprof/list.h"
#include "metrics/catalogue.h"
#include "metrics/evaluator.h"
#include "metrics/named_counters.h"
#include "metrics/registers.h"
#include "output/json/parts.h"
#include "source/counters.h"

static bool find_live_gpu(const struct definition_options *options, struct gpu *gpu,
                          struct error *error)
{
    device_list devices = {0};
    const struct device *chosen =
        devices_discover(&devices, error) ? devices_choose(&devices, options->device, error) : NULL;
    struct device device = chosen ? *chosen : (struct device){0};
    array_free(&devices);
    if (!chosen) {
        text_append(error->message, sizeof error->message, "%s",
                    options->device ? "" : " (--platform NAME lists without a GPU)");
        return false;
    }
    if (options->platform)
        device.gpu.platform = options->platform;
    /* Without the facts, as on a node that we may not open, the list is that of a full part. */
    struct error ignored;
    counters_read_facts(&device, &ignored);
    *gpu = device.gpu;
    if (gpu->platform || named_sets_exist(gpu->driver))
        return true;
    if (gpu->vendor_id != PCI_VENDOR_INTEL)
        return fail_measure(error,
                            "%s has no metric sets: those are for Intel's GPUs, and for NVIDIA's "
                            "with its own driver",
                            gpu->name);
    return fail_measure(error,
                        "%s is not in gpuprof's table; name its family with --platform (see "
                        "gpuprof list platforms)",
                        gpu->name);
}

/* The GPU that the list is for. --platform alone needs none to be there. */
static bool settle_gpu(struct listing *listing, struct error *error)
{
    const struct definition_options *options = &listing->options;
    struct json_object *document = listing->document;
    struct gpu *gpu = &listing->gpu;
    gpu->platform = options->platform;
    bool is_live = options->device || !options->platform;
    if (is_live && !find_live_gpu(options, gpu, error))
        return false;
    const struct platform *platform = gpu->platform;
    bool is_assumed = platform && topology_eu_count(&gpu->topology) == 0;
    if (is_assumed)
        topology_fill(&gpu->topology, platform->typical_slices, platform->typical_subslices,
                      platform->typical_eus);
    json_put(document, "device", is_live ? json_of_device(gpu) : NULL);
    json_put(document, "platform", json_text_or_null(platform ? platform->name : NULL));
    json_put(document, "platform_title", json_text_or_null(platform ? platform->title : gpu->name));
    json_put(document, "topology_assumed", json_object_new_boolean(is_assumed));
    return true;
}

static bool is_true(const struct json_object *object, const char *key)
{
    return json_object_get_boolean(json_object_object_get(object, key));
}

static void print_title(const struct json_object *document, const char *what,
                        const struct terminal *terminal)
{
    bool simulated = is_true(json_object_object_get(document, "device"), "simulated");
    terminal_print(terminal, STYLE_BOLD, "%s on %s", what,
                   json_text_at(document, "platform_title"));
    terminal_print(terminal, STYLE_DIM, "%s%s", simulated ? " (simulated)" : "",
                   is_true(document, "topology_assumed") ? " (a full part)" : "");
    fputs("\n\n", terminal->out);
}

static const struct oa_layout *layout_for(const struct metric_set *set, const struct gpu *gpu)
{
    return gpu->platform ? oa_layout_for(gpu->platform, set->unit)
                         : oa_layout_for_totals(NAMED_COUNTERS_MAX);
}

static bool add_set(void *context, const struct metric_set *set, struct error *error)
{
    const struct listing *listing = context;
    const struct oa_layout *layout = layout_for(set, &listing->gpu);
    if (!layout)
        return true;
    struct evaluator *evaluator = evaluator_new(set, &listing->gpu, layout, error);
    if (!evaluator)
        return false;
    size_t count;
    evaluator_columns(evaluator, &count);
    evaluator_free(evaluator);

    struct json_object *item = json_object_new_object();
    json_put(item, "name", json_text_or_null(set->name));
    json_put(item, "title", json_text_or_null(set->title));
    json_put(item, "unit", json_text_or_null(set->unit == OA_UNIT_MEDIA ? "media" : "render"));
    json_put(item, "metrics", json_from_value(value_integer(count)));
    json_put(item, "guid", json_text_or_null(set->guid));
    json_put(item, "origin", json_text_or_null(set->origin));
    json_push(json_object_object_get(listing->document, "sets"), item);
    return true;
}

static struct catalogue_query query_for(const struct listing *listing)
{
    return (struct catalogue_query){listing->options.catalogue, listing->gpu.platform,
                                    listing->gpu.driver};
}

static bool gather_sets(struct listing *listing, struct error *error)
{
    if (!settle_gpu(listing, error))
        return false;
    json_put_array(listing->document, "sets");
    struct catalogue_query query = query_for(listing);
    if (listing->options.set) {
        struct metric_set *set = catalogue_load(&query, listing->options.set, error);
        bool added = set && add_set(listing, set, error);
        metric_set_free(set);
        return added;
    }
    if (!catalogue_visit(&query, add_set, listing, error))
        return false;
    struct catalogue_advice advice = catalogue_advice(&query);
    if (*advice.text)
        warnings_add(&listing->warnings, WARN_NO_CATALOGUE, "there is no catalogue; %s",
                     advice.text);
    return true;
}

static bool print_sets(const struct json_object *document, const struct terminal *terminal,
                       struct error *error)
{
    static const struct grid_column columns[] = {{"Set", GRID_LEFT, GRID_KEEP},
                                                 {"Unit", GRID_LEFT, GRID_DROP},
                                                 {"Metrics", GRID_RIGHT, GRID_DROP},
                                                 {"Description", GRID_LEFT, GRID_CUT}};
    static const char *const keys[] = {"name", "unit", "metrics", "title"};
    if (!list_item(document, "sets", 0))
        return true;
    print_title(document, "Metric sets", terminal);
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    const struct json_object *item;
    for (size_t i = 0; (item = list_item(document, "sets", i)); i++)
        for (size_t key = 0; key < LENGTH(keys); key++)
            list_add_cell(&grid, key ? STYLE_PLAIN : STYLE_BOLD, item, keys[key]);
    return grid_print(&grid, terminal, error);
}

static struct json_object *json_of_metric(const struct column *column, const struct metric_set *set)
{
    const struct metric *metric = metric_set_find(set, column->name);
    struct json_object *item = json_object_new_object();
    json_put(item, "name", json_text_or_null(column->name));
    json_put(item, "title", json_text_or_null(column->title));
    json_put(item, "description", json_text_or_null(column->description));
    json_put(item, "group", json_text_or_null(column->group));
    json_put(item, "unit", json_text_or_null(column->unit));
    json_put(item, "alias_of", json_text_or_null(column->alias_of));
    json_put(item, "equation", json_text_or_null(metric ? metric->equation : NULL));
    json_put(item, "availability", json_text_or_null(metric ? metric->availability : NULL));
    return item;
}

static bool add_metrics(struct listing *listing, const struct metric_set *set, struct error *error)
{
    const struct gpu *gpu = &listing->gpu;
    struct evaluator *evaluator = evaluator_new(set, gpu, layout_for(set, gpu), error);
    if (!evaluator)
        return false;
    json_put(listing->document, "set", json_text_or_null(set->name));
    struct json_object *items = json_put_array(listing->document, "metrics");
    size_t count;
    const struct column *columns = evaluator_columns(evaluator, &count);
    for (size_t i = 0; i < count; i++)
        json_push(items, json_of_metric(&columns[i], set));
    evaluator_free(evaluator);

    if (!gpu->platform)
        return true;
    /* This command is how a user checks a set of their own. */
    struct register_config config;
    struct error why_not;
    if (!register_config_build(&config, set, gpu, &why_not))
        warnings_add(&listing->warnings, WARN_NOT_RECORDABLE, "%s", why_not.message);
    register_config_free(&config);
    return true;
}

static bool gather_metrics(struct listing *listing, struct error *error)
{
    if (!settle_gpu(listing, error))
        return false;
    struct catalogue_query query = query_for(listing);
    struct metric_set *set = catalogue_load(&query, listing->options.set, error);
    bool added = set && add_metrics(listing, set, error);
    metric_set_free(set);
    return added;
}

/* On a terminal, a long description goes on in the rows below. */
static void add_description(struct grid *grid, const char *text, size_t room)
{
    for (;;) {
        size_t length = *text ? text_wrap(text, room) : 0;
        grid_add(grid, STYLE_PLAIN, "%.*s", (int)length, text);
        text += length + strspn(text + length, " ");
        if (!*text)
            return;
        for (size_t i = 1; i < grid->column_count; i++)
            grid_add(grid, STYLE_PLAIN, "%s", "");
    }
}

static size_t widest(const struct json_object *document, const char *key)
{
    size_t width = 0;
    const struct json_object *item;
    for (size_t i = 0; (item = list_item(document, "metrics", i)); i++)
        width = MAX(width, text_width(json_text_at(item, key)));
    return width;
}

static size_t first_of_group(const struct json_object *document, const char *group)
{
    size_t first = 0;
    while (strcmp(json_text_at(list_item(document, "metrics", first), "group"), group) != 0)
        first++;
    return first;
}

static void add_group(struct grid *grid, const struct json_object *document, const char *group,
                      size_t room)
{
    grid_add_line(grid, STYLE_ACCENT, group);
    const struct json_object *item;
    for (size_t i = 0; (item = list_item(document, "metrics", i)); i++) {
        if (strcmp(json_text_at(item, "group"), group) != 0)
            continue;
        char description[2048] = "";
        if (*json_text_at(item, "alias_of"))
            snprintf(description, sizeof description, "The common name of %s.",
                     json_text_at(item, "alias_of"));
        else
            TEXT_SET(description, json_text_at(item, "description"));
        grid_add(grid, STYLE_BOLD, "  %s", json_text_at(item, "name"));
        list_add_cell(grid, STYLE_DIM, item, "unit");
        add_description(grid, description, room);
    }
}

static bool print_metrics(const struct json_object *document, const struct terminal *terminal,
                          struct error *error)
{
    enum { MARGINS = 6, ROOM_MIN = 16 };
    static const struct grid_column columns[] = {
        {NULL, GRID_LEFT, GRID_KEEP}, {NULL, GRID_LEFT, GRID_KEEP}, {NULL, GRID_LEFT, GRID_KEEP}};
    size_t taken = widest(document, "name") + widest(document, "unit") + MARGINS;
    size_t room = MAX(terminal->width, taken + ROOM_MIN) - taken;
    print_title(document, json_text_at(document, "set"), terminal);
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    const struct json_object *item;
    for (size_t i = 0; (item = list_item(document, "metrics", i)); i++)
        if (first_of_group(document, json_text_at(item, "group")) == i)
            add_group(&grid, document, json_text_at(item, "group"), room);
    return grid_print(&grid, terminal, error);
}

const struct list_subject list_sets = {"sets", gather_sets, print_sets};
const struct list_subject list_metrics = {"metrics", gather_metrics, print_metrics};
