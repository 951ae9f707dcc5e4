/* Finds from the residuals how far the intervals with each kind stray from the fitted rates. */
#pragma once

#include "analysis/attribution/model.h"

struct noise_fit;

/* NULL when memory runs out. Release it with free(). */
struct noise_fit *noise_fit_new(void);

void noise_fit_add(struct noise_fit *fit, const struct model *model, const struct lesson *lesson);

/* What the residuals say of the model's offset. */
struct offset_hint {
    double misfit;  /* comparable between offsets; the smaller the better */
    double step_ns; /* by which to change it; 0 where chance would explain them */
};

struct offset_hint noise_fit_hint(const struct noise_fit *fit, const struct model *model);

/* Fills the profiles' variances, and settles the slots. */
void noise_fit_settle(const struct noise_fit *fit, struct model *model);
