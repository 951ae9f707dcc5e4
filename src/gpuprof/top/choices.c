#include "gpuprof/top/choices.h"

#include "base/text.h"
#include "gpuprof/top/keys.h"
#include "metrics/catalogue.h"
#include "metrics/named_counters.h"
#include "source/device.h"

static bool offer(struct view *view, const char *name, const char *detail, struct error *error)
{
    struct choice *choice = array_append(&view->choices);
    if (!choice)
        return fail_no_memory(error);
    TEXT_SET(choice->name, name);
    TEXT_SET(choice->detail, detail);
    return true;
}

static void open_on(struct view *view, enum overlay overlay, const char *name)
{
    overlay_open(view, overlay);
    for (size_t i = 0; i < view->choices.count; i++)
        if (strcmp(view->choices.items[i].name, name) == 0)
            view->overlay_lines.cursor = (int)i;
}

static bool offer_set(void *view, const struct metric_set *set, struct error *error)
{
    return offer(view, set->name, set->title, error);
}

bool choices_offer_sets(struct view *view, const char *catalogue, struct error *error)
{
    const struct gpu *gpu = &history_track(&view->history)->gpu;
    const struct frame_layout *layout = history_frame(&view->history)->layout;
    const struct catalogue_query query = {catalogue, gpu->platform, gpu->driver};
    if (!query.platform && !named_sets_exist(query.driver))
        return fail_input(error, "gpuprof knows no metric sets for this GPU");
    view->choices.count = 0;
    if (!catalogue_visit(&query, offer_set, view, error))
        return false;
    open_on(view, OVERLAY_SETS, layout ? layout->set : "");
    struct catalogue_advice advice = catalogue_advice(&query);
    if (*advice.text)
        snprintf(view->message, sizeof view->message, "There is no catalogue; %s", advice.text);
    return true;
}

bool choices_offer_gpus(struct view *view, struct error *error)
{
    device_list devices;
    if (!devices_discover(&devices, error))
        return false;
    view->choices.count = 0;
    bool offered = true;
    ARRAY_FOREACH (device, &devices) {
        const struct gpu *gpu = &device->gpu;
        struct label detail =
            label("%s (%s%s)", gpu->name, *gpu->driver ? gpu->driver : "no driver",
                  device->is_asleep ? ", asleep" : "");
        offered = offered && offer(view, gpu->address, detail.text, error);
    }
    array_free(&devices);
    if (offered)
        open_on(view, OVERLAY_GPUS, history_track(&view->history)->gpu.address);
    return offered;
}
