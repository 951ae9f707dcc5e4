/* A measured value, which may be unknown, and what it is a value of. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Counters are latched a few clocks apart, so a little over 100% is honest. */
#define POSSIBLE_PERCENT_MAX 102.0

enum value_kind { VALUE_UNKNOWN, VALUE_INTEGER, VALUE_REAL };

/* A zeroed value is unknown. A real one is always finite. */
struct value {
    enum value_kind kind;
    union {
        uint64_t integer;
        double real;
    };
};

static inline struct value value_unknown(void)
{
    return (struct value){.kind = VALUE_UNKNOWN};
}

static inline struct value value_integer(uint64_t integer)
{
    return (struct value){.kind = VALUE_INTEGER, .integer = integer};
}

/* Unknown for what a division by zero gives. */
static inline struct value value_real(double real)
{
    return isfinite(real) ? (struct value){.kind = VALUE_REAL, .real = real} : value_unknown();
}

/* The nearest integer; unknown when there is none that fits. */
static inline struct value value_rounded(double real)
{
    return real >= 0 && real < 0x1p64 ? value_integer((uint64_t)round(real)) : value_unknown();
}

static inline bool value_known(struct value value)
{
    return value.kind != VALUE_UNKNOWN;
}

/* NaN when unknown, so that arithmetic on it comes back from value_real() as unknown. */
static inline double value_as_real(struct value value)
{
    if (value.kind == VALUE_INTEGER)
        return (double)value.integer;
    return value.kind == VALUE_REAL ? value.real : NAN;
}

/* Describes one value of every row. All its strings are clean text, and none is NULL. */
struct column {
    const char *name; /* "EuActive": the key in every output */
    const char *title;
    const char *description;
    const char *group; /* "EU Array/Vertex Shader" */
    const char *unit;  /* as Intel's catalogues spell them: "ns", "percent", "bytes" */
    /* For a common name that only repeats another column: that column's name. Else NULL. */
    const char *alias_of;
    bool is_scaled; /* of sets that took turns, only some count it */
};

// clang-format off
#define COLUMN(group, name, title, unit, description) {name, title, description, group, unit, NULL, false}
// clang-format on
