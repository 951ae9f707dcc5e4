#include "platform/address.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pci_address pci_address_of(uint32_t domain, uint32_t bus, uint32_t slot, uint32_t function)
{
    struct pci_address address;
    snprintf(address.text, sizeof address.text, "%04x:%02x:%02x.%x", domain, bus, slot, function);
    return address;
}

/* Moves past a hexadecimal number of at most `digits`, and the character that must follow it. */
static bool take_field(const char **text, size_t digits, char follower, uint32_t *number)
{
    size_t length = strspn(*text, "0123456789abcdefABCDEF");
    if (!length || length > digits || (*text)[length] != follower)
        return false;
    *number = (uint32_t)strtoul(*text, NULL, 16);
    *text += length + 1;
    return true;
}

struct pci_address pci_address_parse(const char *text)
{
    uint32_t domain = 0, bus, slot, function;
    bool has_domain = strchr(text, ':') != strrchr(text, ':');
    bool is_address = (!has_domain || take_field(&text, 8, ':', &domain)) &&
                      take_field(&text, 2, ':', &bus) && take_field(&text, 2, '.', &slot) &&
                      take_field(&text, 1, '\0', &function);
    return is_address ? pci_address_of(domain, bus, slot, function) : (struct pci_address){""};
}

bool gpu_is_at(const struct gpu *gpu, const char *name)
{
    /* A GPU on another bus has an address of another form. */
    return *gpu->address && (strcasecmp(name, gpu->address) == 0 ||
                             strcmp(pci_address_parse(name).text, gpu->address) == 0);
}
