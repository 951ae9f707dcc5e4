/* The GPU that CUDA_VISIBLE_DEVICES makes a program's first. */
#include <stdio.h>
#include <sys/auxv.h>

#include "base/parse.h"
#include "source/library.h"
#include "source/nvidia/nvidia.h"
#include "source/nvidia/startup.h"
#include "source/vendors.h"

/* CUDA numbers only the GPUs that it may open. In order of address, like the list. */
typedef ARRAY(const struct device *) candidate_list;

static bool list_candidates(candidate_list *candidates, const device_list *devices)
{
    const struct vendor *nvidia = vendor_of(PCI_VENDOR_NVIDIA);
    bool are_nodes_known = !vendor_has_sleeper(nvidia, devices);
    ARRAY_FOREACH (device, devices)
        if (vendor_drives(nvidia, device) && (device->is_vendor_listed || !are_nodes_known)) {
            const struct device **place = array_append(candidates);
            if (!place)
                return false;
            *place = device;
        }
    return true;
}

/* Unless told otherwise, CUDA puts first the model that it guesses to be the fastest. */
static bool follows_addresses(const candidate_list *candidates)
{
    const char *order = getenv("CUDA_DEVICE_ORDER");
    bool are_alike = true;
    ARRAY_FOREACH (candidate, candidates)
        are_alike &= (*candidate)->gpu.pci_id == candidates->items[0]->gpu.pci_id;
    return are_alike || (order && strcmp(order, "PCI_BUS_ID") == 0);
}

/* Starting CUDA takes a moment and wakes its GPUs, so this is the last resort. */
static struct pci_address ask_cuda(int ordinal)
{
    int (*init)(unsigned int flags), (*get)(int *device, int ordinal);
    int (*get_address)(char *text, int size, int device);
    const struct library_function functions[] = {
        {"cuInit", &init}, {"cuDeviceGet", &get}, {"cuDeviceGetPCIBusId", &get_address}};
    char text[32];
    int device;
    struct startup before = startup_begin();
    bool is_told = library_load("libcuda.so.1", functions, LENGTH(functions)) && init(0) == 0 &&
                   get(&device, ordinal) == 0 && get_address(text, sizeof text, device) == 0;
    startup_end(&before);
    return pci_address_parse(is_told ? text : "");
}

/* False when it cannot be told. */
static bool resolve(const char *entry, const candidate_list *candidates, bool may_ask,
                    struct pci_address *first)
{
    uint64_t number = 0;
    bool is_number = parse_count(entry, 0, INT32_MAX, &number, &(struct error){0});
    bool is_mig = strncmp(entry, "MIG-", 4) == 0, is_uuid = strncmp(entry, "GPU-", 4) == 0;
    *first = (struct pci_address){""};
    if (is_number ? number >= candidates->count : !is_uuid && !is_mig)
        return true; /* CUDA stops at an entry that names no GPU */
    if (is_number && follows_addresses(candidates)) {
        *first = pci_address_parse(candidates->items[number]->gpu.address);
        return true;
    }
    /* A privileged gpuprof hides the environment, so that CUDA then counts every GPU. */
    bool cuda_sees_variable = !getauxval(AT_SECURE);
    if (may_ask && is_uuid)
        *first = nvml_address_by_uuid(entry);
    else if (may_ask && (cuda_sees_variable || is_number))
        *first = ask_cuda(cuda_sees_variable ? 0 : (int)number);
    return *first->text;
}

bool cuda_find_first_visible(const device_list *devices, struct pci_address *first)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (!visible || devices->count < 2)
        return false;
    char entry[128];
    visible += strspn(visible, " ");
    snprintf(entry, sizeof entry, "%.*s", (int)strcspn(visible, ", "), visible);
    candidate_list candidates = {0};
    bool may_ask = !vendor_has_sleeper(vendor_of(PCI_VENDOR_NVIDIA), devices);
    bool is_known = list_candidates(&candidates, devices) && candidates.count &&
                    resolve(entry, &candidates, may_ask, first);
    array_free(&candidates);
    return is_known;
}
