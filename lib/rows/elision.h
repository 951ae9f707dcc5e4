/* Names with parts left out, as tables show long ones and rules may give them. */
#pragma once

#include <stdbool.h>

/* Stands for any text, or none: "..elementwise_kernel<..MulFunctor..". */
#define ELISION ".."

/* Whether `name` is one that `elided` may stand for, in any letter case. */
bool elision_matches(const char *elided, const char *name);
