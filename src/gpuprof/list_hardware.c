#include "gpuprof/list.h"
#include "output/json/parts.h"
#include "source/vendors.h"

static struct json_object *json_of_listed_device(struct device *device, size_t number)
{
    /* A GPU whose facts cannot be read is listed without them; doctor says why. Reading them
     * wakes it, and what a vendor's library tells has come with discovery. */
    struct error ignored;
    if (!device->is_asleep && vendor_of(device->gpu.vendor_id)->counts_through_node)
        counters_read_facts(device, &ignored);
    const struct platform *platform = device->gpu.platform;
    uint32_t eus = topology_eu_count(&device->gpu.topology);
    const char *node = device->render_node[0] ? device->render_node : device->card_node;

    struct json_object *item = json_of_device(&device->gpu);
    json_put(item, "number", json_from_value(value_integer(number)));
    json_put(item, "node", json_text_or_null(node));
    json_put(item, "platform", json_text_or_null(platform ? platform->name : NULL));
    json_put(item, "catalogue", json_text_or_null(platform ? platform->catalogue : NULL));
    json_put(item, "eus", json_from_value(eus ? value_integer(eus) : value_unknown()));
    json_put(item, "asleep", json_object_new_boolean(device->is_asleep));
    return item;
}

/* The whole list stays, since it gives each GPU its number. */
static bool select_copy(device_list *chosen, const device_list *devices, const char *wanted,
                        struct error *error)
{
    ARRAY_FOREACH (device, devices) {
        struct device *copy = array_append(chosen);
        if (!copy)
            return fail_no_memory(error);
        *copy = *device;
    }
    return !wanted || devices_select(chosen, wanted, error);
}

static bool gather_devices(struct listing *listing, struct error *error)
{
    device_list devices = {0}, chosen = {0};
    bool found = devices_discover(&devices, error) &&
                 select_copy(&chosen, &devices, listing->options.device, error);
    struct json_object *items = json_put_array(listing->document, "devices");
    for (size_t i = 0; found && i < devices.count; i++)
        if (devices_at(&chosen, devices.items[i].gpu.address))
            json_push(items, json_of_listed_device(&devices.items[i], i));
    if (found && !devices.count)
        warnings_add(&listing->warnings, WARN_NO_GPU,
                     "this machine has no GPU (see gpuprof doctor)");
    array_free(&devices);
    array_free(&chosen);
    return found;
}

static bool print_devices(const struct json_object *document, const struct terminal *terminal,
                          struct error *error)
{
    static const struct grid_column columns[] = {
        {"#", GRID_RIGHT, GRID_KEEP},     {"Address", GRID_LEFT, GRID_KEEP},
        {"Driver", GRID_LEFT, GRID_KEEP}, {"Platform", GRID_LEFT, GRID_KEEP},
        {"EUs", GRID_RIGHT, GRID_DROP},   {"Node", GRID_LEFT, GRID_DROP},
        {"Name", GRID_LEFT, GRID_CUT}};
    static const char *const keys[] = {"number", "address", "driver", "platform", "eus", "node"};
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    const struct json_object *item;
    for (size_t i = 0; (item = list_item(document, "devices", i)); i++) {
        for (size_t key = 0; key < LENGTH(keys); key++)
            list_add_cell(&grid, STYLE_PLAIN, item, keys[key]);
        bool simulated = json_object_get_boolean(json_object_object_get(item, "simulated"));
        bool asleep = json_object_get_boolean(json_object_object_get(item, "asleep"));
        grid_add(&grid, STYLE_BOLD, "%s%s%s", asleep ? "(asleep) " : "",
                 simulated ? "(simulated) " : "", json_text_at(item, "name"));
    }
    return !list_item(document, "devices", 0) || grid_print(&grid, terminal, error);
}

static bool gather_platforms(struct listing *listing, struct error *error)
{
    struct json_object *items = json_put_array(listing->document, "platforms");
    const struct platform *platform;
    for (size_t i = 0; (platform = platform_at(i)); i++) {
        if (listing->options.platform && listing->options.platform != platform)
            continue;
        char version[16];
        snprintf(version, sizeof version, "%d.%02d", platform->generation / 100,
                 platform->generation % 100);
        struct json_object *item = json_object_new_object();
        json_put(item, "name", json_text_or_null(platform->name));
        json_put(item, "title", json_text_or_null(platform->title));
        json_put(item, "graphics_version", json_text_or_null(version));
        json_put(item, "catalogue", json_text_or_null(platform->catalogue));
        json_push(items, item);
    }
    return items || fail_no_memory(error);
}

static bool print_platforms(const struct json_object *document, const struct terminal *terminal,
                            struct error *error)
{
    static const struct grid_column columns[] = {{"Platform", GRID_LEFT, GRID_KEEP},
                                                 {"Title", GRID_LEFT, GRID_CUT},
                                                 {"Graphics", GRID_RIGHT, GRID_DROP},
                                                 {"Catalogue", GRID_LEFT, GRID_DROP}};
    static const char *const keys[] = {"name", "title", "graphics_version", "catalogue"};
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    const struct json_object *item;
    for (size_t i = 0; (item = list_item(document, "platforms", i)); i++)
        for (size_t key = 0; key < LENGTH(keys); key++)
            list_add_cell(&grid, key ? STYLE_PLAIN : STYLE_BOLD, item, keys[key]);
    return grid_print(&grid, terminal, error);
}

const struct list_subject list_devices = {"devices", gather_devices, print_devices};
const struct list_subject list_platforms = {"platforms", gather_platforms, print_platforms};
