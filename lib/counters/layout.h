/* Where each counter lies in a report. A new format is a row of the table in layout.c. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "platform/gpu.h"

/* BANK_NAMED holds the counters that a set asks for by name, in the order of its `sampled`. */
enum counter_bank { BANK_TIME, BANK_CLOCK, BANK_A, BANK_B, BANK_C, BANK_PEC, BANK_NAMED };

/* `count` counters side by side, numbered from `first` in their bank. */
struct field_run {
    enum counter_bank bank;
    uint8_t first, count;
    uint8_t bits;
    uint16_t offset;
    uint16_t high_offset; /* of the bytes that hold bits 32-39 of 40-bit counters */
};

/* The two kernel drivers number their formats, and their recorders their records, differently. */
enum dialect { DIALECT_I915, DIALECT_XE, DIALECT_COUNT };

enum oa_unit { OA_UNIT_RENDER, OA_UNIT_MEDIA };

enum { LAYOUT_RUNS_MAX = 12, REPORT_SIZE_MAX = 576 };

struct oa_layout {
    const char *name;
    uint16_t size;
    uint16_t context_offset;           /* 0 when reports have no context word */
    uint8_t format_ids[DIALECT_COUNT]; /* in recordings, and to the i915 kernel; 0: none */
    uint32_t xe_descriptor;            /* to the xe kernel */
    /* The timestamp comes first. A run with no count ends the list. */
    struct field_run runs[LAYOUT_RUNS_MAX];
};

/*
 * A report's counters are summed into slots, in the order of its layout's runs. The last slots
 * hold what equations work out step by step.
 */
enum {
    SLOT_TIME = 0,
    NAMED_COUNTERS_MAX = 63,
    COUNTER_SLOTS_MAX = 66,
    FIRST_STEP_SLOT = COUNTER_SLOTS_MAX,
    STEP_SLOTS_MAX = 6,
    SLOTS_MAX = FIRST_STEP_SLOT + STEP_SLOTS_MAX,
};

struct counter_sums {
    uint64_t slots[SLOTS_MAX];
};

/* NULL for a format that we cannot decode. */
const struct oa_layout *oa_layout_by_format(enum dialect dialect, uint32_t format_id);

/* The layout that metric sets use on a unit; NULL when the platform has no such unit. */
const struct oa_layout *oa_layout_for(const struct platform *platform, enum oa_unit unit);

/*
 * The smallest layout for a source that makes its own reports: a timestamp in nanoseconds and the
 * running totals of `count` named counters. NULL past NAMED_COUNTERS_MAX.
 */
const struct oa_layout *oa_layout_for_totals(size_t count);

bool oa_layout_holds_totals(const struct oa_layout *layout);

/* NULL when there is none. */
const struct oa_layout *oa_layout_named(const char *name, size_t length);

/* -1 when the layout lacks that counter. */
int oa_layout_slot(const struct oa_layout *layout, enum counter_bank bank, unsigned int number);

/* The shortest time in which a counter of this layout could wrap on this GPU. */
int64_t oa_layout_wrap_ns(const struct oa_layout *layout, const struct gpu *gpu);
