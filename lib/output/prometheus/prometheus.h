/* What a live exporter has to tell the format besides its rows. */
#pragma once

#include "output/output.h"

/* The GPU gives no rows for now, so its gauges go. Its counters stay, to go on from there. */
bool prometheus_lose(struct output *output, const struct gpu *gpu, struct error *error);
