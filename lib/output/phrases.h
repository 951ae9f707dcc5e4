/* Sentences about a result, worded once for every format that people read. */
#pragma once

#include "base/unit.h"
#include "rows/elision.h"
#include "rows/sink.h"
#include "rows/traits.h"

/* Clean text, returned by value. */
struct phrase {
    char text[1024];
};

#define PHRASE_ADD(phrase, ...) text_append((phrase).text, sizeof(phrase).text, __VA_ARGS__)

/* "Intel Tiger Lake GT2 (0000:00:02.0, i915, simulated)"; "" when there is no GPU. */
struct phrase phrase_device(const struct gpu *gpu);

/* "03:00.0": its address as lspci spells it, which -d takes too. */
const char *phrase_short_address(const struct gpu *gpu);

/* "RenderBasic 50.8%, ComputeBasic 47.5% of the time"; "" unless the row tells of turns. */
struct phrase phrase_coverage(const struct row *row);

/* "298 ms, 198 ms measured; 200 reports, one every 1.00 ms; 1 buffer lost" */
struct phrase phrase_capture(const struct result *result);

/* "1.20 GB/s" beside a count in a list of metrics; empty where it would mislead. */
struct quantity phrase_rate(const struct result *result, const struct row *row, size_t index);

/* "Stalled on memory: EuStall 61% while busy". A kernel goes by its text in `names`, which may be
 * NULL. */
struct phrase phrase_finding(const struct verdict *verdict, const struct finding *finding,
                             const struct elisions *names);

/* What to do about it, and the set to record next. */
struct phrase phrase_advice(const struct finding *finding);

/* How often a kernel, call or region ran: "12", or "0.25" in a mean of repeats. */
struct phrase phrase_row_count(const struct row *row);

/* "+-1.5%" in a mean of repeats; else "". */
struct phrase phrase_row_spread(const struct row *row, size_t column);

/* "45 more rows; --top all shows them" */
struct phrase phrase_hidden_rows(const struct result *result);

/* What must be said wherever this row's power is shown; "" when nothing. */
const char *phrase_power_note(const struct result *result, const struct row *row);

/* Whether it is of a part that many GPUs lack, such as a fan, and has no value in the row. */
bool column_is_absent(const struct row *row, size_t column);

/* The column to list in that place: the leading metric, then the rest in order, unless -c chose. */
size_t column_in_place(const struct table *table, size_t place);
