/* Which GPUs --device means. */
#include <limits.h>

#include "base/parse.h"
#include "base/text.h"
#include "source/device.h"
#include "source/vendors.h"

#define EVERY_GPU "all"

/* Not so a server's management display, or a GPU that was not passed into this container. */
static bool is_within_reach(const device_list *devices, const struct device *device)
{
    struct error ignored;
    const struct vendor *vendor = vendor_of(device->gpu.vendor_id);
    /* Its node is then unknown, as the vendor's library was not asked. */
    bool was_spared = vendor_drives(vendor, device) && vendor_has_sleeper(vendor, devices);
    return *device->gpu.driver && (*device->render_node || was_spared ||
                                   (*device->card_node && counters_known(device, &ignored)));
}

/* What the environment says of one vendor's GPUs, as CUDA_VISIBLE_DEVICES does. */
struct binding {
    const struct vendor *vendor; /* NULL: it says nothing */
    struct pci_address first;
};

static struct binding find_binding(const device_list *devices)
{
    struct binding binding = {0};
    for (const struct vendor *vendor = vendors; !binding.vendor && vendor->id; vendor++)
        if (vendor->find_bound && vendor->find_bound(devices, &binding.first))
            binding.vendor = vendor;
    return binding;
}

/* Each merit outweighs all those after it. */
static unsigned int rank(const device_list *devices, const struct device *device,
                         const struct binding *binding)
{
    struct error ignored;
    bool is_bound = binding->vendor && gpu_is_at(&device->gpu, binding->first.text);
    const bool merits[] = {
        *device->gpu.driver,
        !device->is_virtual_function,
        is_within_reach(devices, device),
        is_bound || binding->vendor != vendor_of(device->gpu.vendor_id),
        !device->is_asleep,
        is_bound,
        *device->render_node && counters_known(device, &ignored),
        *device->render_node,
        counters_known(device, &ignored),
    };
    unsigned int total = 0;
    for (size_t i = 0; i < LENGTH(merits); i++)
        total = total << 1 | merits[i];
    return total;
}

static const struct device *find_default(const device_list *devices)
{
    const struct binding binding = find_binding(devices);
    const struct device *best = devices->items;
    for (size_t i = 1; i < devices->count; i++)
        if (rank(devices, &devices->items[i], &binding) > rank(devices, best, &binding))
            best = &devices->items[i];
    return best;
}

static bool names_node(const char *name, const char *node)
{
    char resolved[PATH_MAX]; /* for the links in /dev/dri/by-path */
    return *node && (strcasecmp(name, basename(node)) == 0 ||
                     (realpath(name, resolved) && strcmp(resolved, node) == 0));
}

static struct pci_address ask_vendors(const char *name)
{
    struct pci_address address = {""};
    for (const struct vendor *vendor = vendors; !*address.text && vendor->id; vendor++)
        if (vendor->address_by_name)
            address = vendor->address_by_name(name);
    return address;
}

static const struct device *find_named(const device_list *devices, const char *name,
                                       struct error *error)
{
    uint64_t number;
    if (parse_count(name, 0, devices->count - 1, &number, error))
        return &devices->items[number];
    const struct pci_address alias = ask_vendors(name);
    char choices[sizeof error->message / 2] = "";
    ARRAY_FOREACH (device, devices) {
        if (gpu_is_at(&device->gpu, name) || gpu_is_at(&device->gpu, alias.text) ||
            names_node(name, device->card_node) || names_node(name, device->render_node))
            return device;
        text_append(choices, sizeof choices, "%s%s (%s)", *choices ? ", " : "", device->gpu.address,
                    device->gpu.name);
    }
    error_set(error, ERROR_INPUT, "there is no GPU '%s'; give --device one of: %s", name, choices);
    return NULL;
}

static bool check_any(const device_list *devices, struct error *error)
{
    return devices->count ||
           fail_measure(error, "no GPU was found, on the PCI bus or in /dev/dri; to try gpuprof "
                               "without one, put 'gpuprof-sim tgl --' before the command");
}

const struct device *devices_choose(const device_list *devices, const char *wanted,
                                    struct error *error)
{
    if (!check_any(devices, error))
        return NULL;
    if (!wanted)
        return find_default(devices);
    if (strcasecmp(wanted, EVERY_GPU) != 0 && !strchr(wanted, ','))
        return find_named(devices, wanted, error);
    error_set(error, ERROR_INPUT, "this takes one GPU, not '%s'; see 'gpuprof list devices'",
              wanted);
    return NULL;
}

const struct device *devices_at(const device_list *devices, const char *address)
{
    ARRAY_FOREACH (device, devices)
        if (gpu_is_at(&device->gpu, address))
            return device;
    return NULL;
}

static bool keep(device_list *kept, const struct device *device, struct error *error)
{
    if (devices_at(kept, device->gpu.address))
        return fail_input(error, "--device names the GPU at %s twice", device->gpu.address);
    return array_extend(kept, device, 1) || fail_no_memory(error);
}

/* A virtual function's work is also that of its physical one, which would show it twice. */
static bool is_own_gpu(const device_list *devices, const struct device *device)
{
    const struct device *physical = devices_at(devices, device->physical_function);
    return is_within_reach(devices, device) && !(physical && is_within_reach(devices, physical));
}

static bool keep_all(device_list *kept, const device_list *devices, struct error *error)
{
    const struct device *first = find_default(devices);
    bool stored = keep(kept, first, error);
    ARRAY_FOREACH (device, devices)
        if (stored && device != first && is_own_gpu(devices, device))
            stored = keep(kept, device, error);
    return stored;
}

static bool keep_named(device_list *kept, const device_list *devices, const char *wanted,
                       struct error *error)
{
    char *names = strdup(wanted), *rest = names;
    bool found = names || fail_no_memory(error);
    while (found && rest) {
        const struct device *device = find_named(devices, strsep(&rest, ","), error);
        found = device && keep(kept, device, error);
    }
    free(names);
    return found;
}

bool devices_select(device_list *devices, const char *wanted, struct error *error)
{
    if (!check_any(devices, error))
        return false;
    device_list kept = {0};
    bool found = !wanted                              ? keep(&kept, find_default(devices), error)
                 : strcasecmp(wanted, EVERY_GPU) == 0 ? keep_all(&kept, devices, error)
                                                      : keep_named(&kept, devices, wanted, error);
    if (found)
        memcpy(devices->items, kept.items, (devices->count = kept.count) * sizeof *kept.items);
    array_free(&kept);
    return found;
}
