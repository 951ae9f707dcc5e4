/* What each unit means, and quantities as people read them: "1.21 GHz". */
#pragma once

#include "base/value.h"

enum unit_kind {
    UNIT_COUNT,    /* adds up over time, so it has a rate: threads, pixels */
    UNIT_BYTES,    /* adds up as well */
    UNIT_ENERGY,   /* adds up as well */
    UNIT_DURATION, /* adds up as well, but is shown without a rate */
    UNIT_PERCENT,
    UNIT_FREQUENCY,
    UNIT_POWER,
    UNIT_TEMPERATURE,
    UNIT_BANDWIDTH,
    UNIT_SIZE, /* bytes that are held, and so do not add up */
    UNIT_ROTATION,
    UNIT_FRAME_RATE,
    UNIT_NUMBER, /* a ratio, or a unit that we do not know */
};

struct unit {
    const char *name;
    enum unit_kind kind;
    const char *symbol; /* of the base unit: "s", "Hz", "B"; "" for counts and numbers */
    double to_base;     /* 1e-9 for "ns" */
};

/* Never NULL: an unknown name gives a UNIT_NUMBER. */
const struct unit *unit_find(const char *name);

bool unit_adds_up(const struct unit *unit);

/* Counts and bytes have one. That of energy is power, which is a metric of its own. */
bool unit_has_rate(const struct unit *unit);

/* Returned by value, so that `quantity_text(...).text` can be an argument of printf. */
struct quantity {
    char text[48];
};

/* About three significant digits with an SI prefix; "-" when unknown. */
struct quantity quantity_text(struct value value, const struct unit *unit);

#define PLUS_MINUS "+-"

/* The same with half the width of its interval, unless that is 0: "54.9 +-1.6 GB". */
struct quantity quantity_estimate(struct value value, struct value uncertainty,
                                  const struct unit *unit);

/* The value for each second of `ns`: "4.10 GB/s". Empty when the unit has no rate. */
struct quantity quantity_rate(struct value value, const struct unit *unit, int64_t ns);

struct quantity quantity_duration(int64_t ns);

/* An amount of memory or storage, in powers of 1024: "16.0 MiB". */
struct quantity quantity_size(uint64_t bytes);
