/* For how long an Intel GPU was out of its idle state, which is the most that it can have worked.
 */
#pragma once

#include "base/files.h"
#include "base/value.h"

enum { GTS_MAX = 4 };

struct residency {
    size_t count;
    struct {
        struct path path;
        struct value last_ms;
    } gts[GTS_MAX];
};

void residency_find(struct residency *residency, const char *card_sysfs);

/* Of the GT that was awake longest since the call before. NaN when unknown. */
double residency_awake_percent(struct residency *residency, int64_t elapsed_ns);

/* For a look that must leave the files alone. */
void residency_skip(struct residency *residency);
