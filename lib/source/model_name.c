/* libpciaccess would keep all of a vendor's names to find one, which takes seconds under ASan. */
#include "source/model_name.h"

#include <stdio.h>

#include "base/array.h"
#include "base/text.h"

static const char *const databases[] = {"/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids"};

/* The database has their legal names. */
static const struct {
    uint32_t id;
    const char *prefix;
} brands[] = {{PCI_VENDOR_INTEL, "Intel "}, {PCI_VENDOR_NVIDIA, "NVIDIA "}, {0x1002, "AMD "}};

/* A vendor's line is "8086  Name", and those of its devices follow, each after a tab. */
static void search(FILE *database, const struct gpu *gpu, char *entry, size_t size)
{
    char vendor[16], device[16], line[512];
    size_t vendor_length = (size_t)snprintf(vendor, sizeof vendor, "%04x  ", gpu->vendor_id);
    size_t device_length = (size_t)snprintf(device, sizeof device, "\t%04x  ", gpu->pci_id);
    for (bool is_vendors = false; !*entry && fgets(line, sizeof line, database);) {
        if (*line != '\t' && *line != '#')
            is_vendors = strncmp(line, vendor, vendor_length) == 0;
        else if (is_vendors && strncmp(line, device, device_length) == 0)
            text_clean(entry, size, line + device_length, strcspn(line + device_length, "\n"));
    }
}

static void look_up(const struct gpu *gpu, char *entry, size_t size)
{
    for (size_t i = 0; gpu->vendor_id && !*entry && i < LENGTH(databases); i++) {
        FILE *database = fopen(databases[i], "re");
        if (!database)
            continue;
        search(database, gpu, entry, size);
        fclose(database);
    }
}

static const char *brand_of(const struct gpu *gpu)
{
    for (size_t i = 0; i < LENGTH(brands); i++)
        if (brands[i].id == gpu->vendor_id)
            return brands[i].prefix;
    return "";
}

void model_name_settle(struct gpu *gpu)
{
    /* "DG2 [Arc A770]" is the chip and then the product. Some entries have only the chip. */
    char entry[sizeof gpu->name - 16] = "";
    look_up(gpu, entry, sizeof entry);
    char *open = strchr(entry, '['), *close = open ? strchr(open, ']') : NULL;
    if (close)
        *close = '\0';
    /* Many of Intel's are sold as no more than that, and their family says more. */
    bool has_product = close && strcmp(open + 1, "Intel Graphics") != 0;
    const char *model = has_product ? open + 1 : gpu->platform ? gpu->platform->title : entry;
    if (close && model == entry)
        *open = '\0';
    const char *brand = brand_of(gpu);
    if (*model)
        snprintf(gpu->name, sizeof gpu->name, "%s%s", strstr(model, brand) ? "" : brand, model);
    else if (gpu->vendor_id)
        snprintf(gpu->name, sizeof gpu->name, "GPU %04x:%04x", gpu->vendor_id, gpu->pci_id);
    else
        snprintf(gpu->name, sizeof gpu->name, "%s GPU", gpu->driver);
}
