/* Opens an OA stream for a metric set. */
#pragma once

#include "base/warnings.h"
#include "source/oa/driver.h"

/* Fills in the device's facts too. The stream starts disabled. Close it even after a failure. */
bool oa_stream_open(struct oa_stream *stream, struct device *device, const struct metric_set *set,
                    int64_t period_ns, struct warnings *warnings, struct error *error);

void oa_stream_close(struct oa_stream *stream);
