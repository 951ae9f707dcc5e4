/* The sets and GPUs that top can switch to. Each opens its overlay on the one in use. */
#pragma once

#include "gpuprof/top/view.h"

bool choices_offer_sets(struct view *view, const char *catalogue, struct error *error);
bool choices_offer_gpus(struct view *view, struct error *error);
