/* A GPU's address on the PCI bus, in the spellings that tools print. */
#pragma once

#include <stdbool.h>

#include "platform/gpu.h"

/* As sysfs and `struct gpu` spell it: "0000:c1:00.0". "" stands for none. */
struct pci_address {
    char text[32];
};

struct pci_address pci_address_of(uint32_t domain, uint32_t bus, uint32_t slot, uint32_t function);

/* Takes lspci's "c1:00.0" and nvidia-smi's "00000000:C1:00.0" too. */
struct pci_address pci_address_parse(const char *text);

/* Whether `name` is its address, in any spelling. */
bool gpu_is_at(const struct gpu *gpu, const char *name);
