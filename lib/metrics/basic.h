/* The project's own set, metrics/basic.xml, which needs no catalogue. */
#pragma once

#include "metrics/metric_set.h"

#define BASIC_SET_NAME "Basic"

/* Haswell counts nothing useful without one of Intel's sets. */
bool basic_set_exists(const struct platform *platform);

struct metric_set *basic_set_load(const struct platform *platform, struct error *error);

/*
 * Stands in for a set that is not installed: the counters that mean the same whatever was
 * programmed. `platform` may be NULL.
 */
struct metric_set *basic_set_stand_in(const struct platform *platform, enum oa_unit unit,
                                      const char *name, const char *guid, struct error *error);
