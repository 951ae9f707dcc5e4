/* The facts of one GPU: all that decoding needs to know of it. An unknown number is 0. */
#pragma once

#include "platform/platform.h"
#include "platform/topology.h"

enum simulated { SIMULATED_UNKNOWN, SIMULATED_NO, SIMULATED_YES };

/* Its strings are clean text, and empty when unknown. */
struct gpu {
    char name[128];
    char address[32]; /* "0000:00:02.0" */
    char driver[32];
    char driver_version[48]; /* one that comes with Linux has none */
    uint32_t vendor_id, pci_id, revision;
    enum simulated simulated;
    const struct platform
        *platform; /* NULL for another vendor's GPU, or one newer than our table */

    uint64_t report_clock_hz; /* timestamps in counter reports */
    uint64_t engine_clock_hz; /* timestamps in correlations */
    uint64_t min_frequency_hz, max_frequency_hz;

    struct topology topology;
    uint32_t threads_per_eu;  /* 0: the platform's */
    uint32_t cores_per_slice; /* from DG2 on, where the topology hides slices; 0: the usual */
    uint32_t l3_banks, compute_engines;
    uint64_t l3_bank_mask;     /* as xe gives it: four bits for each node */
    uint64_t memory_bandwidth; /* its peak in bytes a second: the user's word, or the card's */
};

enum { PCI_VENDOR_INTEL = 0x8086, PCI_VENDOR_NVIDIA = 0x10de };

/* NVIDIA's own kernel driver, not nouveau. */
#define NVIDIA_DRIVER "nvidia"
