/* Opens an OA stream for a metric set. */
#pragma once

#include "base/warnings.h"
#include "source/oa/driver.h"

/* Its copy of the device gets the facts. It starts disabled. Close it even after a failure. */
bool oa_stream_open(struct oa_stream *stream, const struct device *device,
                    const struct metric_set *set, int64_t period_ns, struct warnings *warnings,
                    struct error *error);

/* Closes `fd` alone, after which the clocks can still be read. */
void oa_stream_release_unit(struct oa_stream *stream);

/* Programs the unit afresh, and leaves it disabled. 0 or a negative errno. */
int oa_stream_take_unit(struct oa_stream *stream);

void oa_stream_close(struct oa_stream *stream);

/* `refusal` is the errno of adding the config or, once the stream has a config, of opening it. */
void oa_explain_refusal(const struct oa_stream *stream, int refusal, struct error *error);
