/* Finds from the residuals how far the intervals with each kind stray from the fitted rates. */
#pragma once

#include "analysis/attribution/model.h"
#include "decode/listener.h"

struct noise_fit;

/* NULL when memory runs out. Release it with free(). */
struct noise_fit *noise_fit_new(void);

/* `last_kind` is the one that was running when the interval ended. */
void noise_fit_add(struct noise_fit *fit, const struct model *model, const struct mixture *mixture,
                   const struct interval *interval, uint32_t last_kind);

/* Fills the profiles' variances, and settles the slots. */
void noise_fit_settle(const struct noise_fit *fit, struct model *model);
