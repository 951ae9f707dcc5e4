/* What is fixed for a family of Intel GPUs. The rows are in metrics/platforms.tsv. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* The graphics version times 100, where behaviour changes. */
enum generation {
    GENERATION_HASWELL = 750,
    GENERATION_8 = 800,
    GENERATION_9 = 900,
    GENERATION_11 = 1100,
    GENERATION_12 = 1200,
    GENERATION_DG2 = 1255,
    GENERATION_PONTE_VECCHIO = 1260,
    GENERATION_METEOR_LAKE = 1270,
    GENERATION_XE2 = 2000,
    GENERATION_XE3 = 3000,
    GENERATION_XE3P = 3500,
};

struct platform {
    char name[16];      /* what --platform takes: "tglgt2" */
    char title[48];     /* "Tiger Lake GT2" */
    char catalogue[16]; /* Intel's sets are in oa-CATALOGUE.xml; "" when there are none */
    uint16_t generation;
    uint8_t threads_per_eu;
    uint8_t report_clock_ratio; /* usual ticks of a report's timestamp to one of the engine's */
    /* A full part, for when there is no GPU to ask. */
    uint8_t typical_slices, typical_subslices, typical_eus;
    bool borrows_sets, has_whole_eu_events, is_unsupported; /* the table's traits */
};

/* NULL for an id that the table lacks. */
const struct platform *platform_by_pci_id(uint32_t pci_id);

/*
 * In any letter case. A family ("tgl", "dg2", "tigerlake") stands for its commonest member.
 * A wrong name is answered with the nearest right ones.
 */
const struct platform *platform_by_name(const char *name, struct error *error);

/* NULL past the last one. */
const struct platform *platform_at(size_t index);
