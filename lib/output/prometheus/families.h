/* The names that Prometheus gets. Dashboards rely on them: add, but never change. */
#pragma once

#include "rows/traits.h"

/* A name that ends in "_total" is a counter. The help must agree across a collector's files. */
struct family {
    const char *name; /* after "gpuprof_" */
    const char *help;
};

enum family_id {
    FAMILY_DEVICE,
    FAMILY_UP,
    FAMILY_TIME,
    FAMILY_DURATION,
    FAMILY_MEASURED,
    FAMILY_SAMPLES,
    FAMILY_LOST_REPORTS,
    FAMILY_LOST_BUFFERS,
    FAMILY_COMPLETE,
    FAMILY_WARNING,
    FAMILY_VERDICT,
    FAMILY_EXECUTIONS,
    FAMILY_UNCERTAINTY,
    FAMILY_THROTTLE_REASON,
    FAMILY_ENGINE_BUSY,
    FAMILY_ENGINE_TIME,
    FAMILY_PROCESS_BUSY,
    FAMILY_PROCESS_RESIDENT,
    FAMILY_PROCESS_ALLOCATED,
    FAMILY_THERMOMETER,
    FAMILY_FAN_RPM,
    FAMILY_FAN_SHARE,
    FAMILY_BY_UNIT, /* plus a unit_kind: for all other metrics, which a label tells apart */
    FAMILY_COMMON = FAMILY_BY_UNIT + UNIT_NUMBER + 1, /* plus a place among the traits */
};

struct family family_of(enum family_id id);

bool family_is_counter(enum family_id id);

enum family_id family_of_column(const struct column *column);
