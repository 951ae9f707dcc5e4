/* The columns that people are shown for rows of spans, in a terminal and on the page alike. */
#pragma once

#include "rows/sink.h"

enum field_kind {
    FIELD_NAME,   /* a key that holds a name of the program's */
    FIELD_WORD,   /* any other key that is text */
    FIELD_NUMBER, /* a key that is a number */
    FIELD_START,

    FIELD_COUNT,
    FIELD_METRIC,
    FIELD_SPREAD, /* of the metric before it, in a mean of repeats */
    FIELD_RATE,   /* of the same */
    FIELD_LIMIT,
    FIELD_PEAK, /* one of the shares of a peak, where there is no room for all */
    FIELD_SAMPLES,
    FIELD_FLAGS,
};

struct span_field {
    enum field_kind kind;
    char heading[160];
    size_t number; /* of its key, or of its column in the table */
    bool is_optional;
};

/* A narrow terminal loses optional fields from the right, so what tells most comes first. */
struct span_layout {
    bool is_brief; /* for a narrow terminal: short words, and one share of a peak */
    ARRAY(struct span_field) fields;
};

/* For rows like `first`. Set `is_brief` beforehand. False when memory runs out. */
bool span_layout_make(struct span_layout *layout, const struct result *result,
                      const struct row *first);
