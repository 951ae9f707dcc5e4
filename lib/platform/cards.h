/* What is fixed for one model of card. The rows are in metrics/cards.tsv. */
#pragma once

#include "platform/gpu.h"

/* Gives the GPU the first `memory_bandwidth` that is not 0: `chosen`, its own, or the table's. */
void card_settle_bandwidth(struct gpu *gpu, uint64_t chosen);
