/* One metric set, as Intel's oa-*.xml defines it: counters, and the registers that feed them. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "base/value.h"
#include "counters/layout.h"

struct metric {
    struct column column;
    bool is_real;
    const char *equation;
    const char *availability; /* NULL: always */
    unsigned long line;
};

/* In the order in which they are written. */
enum register_list { REGISTERS_MUX, REGISTERS_BOOLEAN, REGISTERS_FLEX, REGISTER_LIST_COUNT };

/* As the kernel takes it. */
struct register_write {
    uint32_t address, value;
};

struct register_block {
    enum register_list list;
    const char *availability; /* NULL: always */
    unsigned long line;
    ARRAY(struct register_write) writes;
};

struct metric_set {
    const char *name; /* "RenderBasic" */
    const char *title;
    const char *guid;
    const char *origin;  /* the file, for messages */
    const char *chipset; /* the platform that it was written for; "" when it does not say */
    /* The named counters that its reports hold, parted by spaces; "" until a source has chosen. */
    const char *sampled;
    unsigned long line;
    enum oa_unit unit;
    ARRAY(struct metric) metrics;
    ARRAY(struct register_block) blocks;
    /* The <set> element alone, as UTF-8: what a recording stores for metric_set_parse(). */
    char *definition;
    ARRAY(char *) strings; /* owns the text that the members above point to */
};

/* The first set of an XML text. A mistake is named by `origin` and line. */
struct metric_set *metric_set_parse(const char *xml, size_t size, const char *origin,
                                    struct error *error);

void metric_set_free(struct metric_set *set);

/* A cleaned copy of `text` that lives as long as the set. NULL when memory runs out. */
const char *metric_set_keep(struct metric_set *set, const char *text);

/* In any letter case. NULL when the set has no such metric. */
const struct metric *metric_set_find(const struct metric_set *set, const char *name);
