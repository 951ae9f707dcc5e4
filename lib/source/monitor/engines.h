/* Turns the rising counters of fdinfo into shares of an engine class. */
#pragma once

#include "source/monitor/fdinfo.h"

/* More than this cannot have been used within one step, even with reads that come a little late. */
enum { PLAUSIBLE_PERCENT = 110 };

struct engine_class {
    char name[SHORT_NAME_SIZE];
    uint32_t capacity;
    /* For drivers that count cycles: their clock when last seen, and its rate. 0: unknown. */
    uint64_t total_cycles;
    int64_t total_cycles_ns;
    double cycles_per_ns;
};

/* Every class seen so far. A class keeps its place. A zeroed table is empty. */
struct engine_classes {
    size_t count;
    struct engine_class items[ENGINES_MAX];
};

/* Finds a class or adds it. ENGINES_MAX when there is no room. */
size_t engine_classes_place(struct engine_classes *classes, const char *name, uint32_t capacity);

/* Notes the classes that a client names, and their clocks. */
void engine_classes_learn(struct engine_classes *classes, const struct fdinfo *info,
                          int64_t now_ns);

/* The steps since a client was last credited, by the engine's clock and by ours. */
struct uncredited_steps {
    double length;
    int64_t ns;
};

/* What one client's counters were, by the place of their class. Zeroed: never read. */
struct engine_counters {
    bool was_read;
    struct value busy[ENGINES_MAX]; /* the largest seen, in ns or cycles */
    struct value total_cycles[ENGINES_MAX];
    struct uncredited_steps uncredited[ENGINES_MAX];
};

struct engine_step {
    int64_t elapsed_ns;
    bool is_newborn; /* the client did not exist when the step began */
};

/* Moves `counters` on to `info` and gives the client's share of each class during the step. */
void engine_counters_advance(struct engine_counters *counters, const struct engine_classes *classes,
                             const struct fdinfo *info, struct engine_step step,
                             struct value busy_percent[ENGINES_MAX]);
