/* A set of series, each there once, and its text. */
#pragma once

#include "base/key_index.h"
#include "output/line.h"
#include "output/prometheus/families.h"
#include "rows/row.h"

struct series_label {
    const char *name, *value; /* left out when the value is NULL or "" */
};

/* A list of labels, as an argument. */
#define LABELS(...) ((const struct series_label[]){__VA_ARGS__, {NULL, NULL}})

struct exposed_value {
    enum family_id family;
    double number;
};

struct series_table {
    struct key_index names; /* with their labels */
    ARRAY(struct exposed_value) values;
};

struct exposed_device {
    struct series_table counters, gauges;
    bool is_lost;
};

/* A zeroed exposition is empty. */
struct exposition {
    struct key_index device_names;
    ARRAY(struct exposed_device) devices;
    size_t device;                      /* whose are the series that are added */
    struct series_label keys[KEYS_MAX]; /* go on each of them */
    struct line name;
    bool is_published;
};

/* The series that follow are that device's, new or old. NULL when memory runs out. */
struct exposed_device *exposition_turn_to(struct exposition *exposition, const char *device);

/* Adds to the series, which starts at 0. Does nothing for NaN. `labels` may be NULL. */
void exposition_add(struct exposition *exposition, enum family_id family,
                    const struct series_label *labels, double number);

void exposition_forget_gauges(struct exposed_device *device);

/* Appends the text format 0.0.4. */
void exposition_spell(const struct exposition *exposition, struct line *text);

void exposition_free(struct exposition *exposition);
