/* What limits the frame rate, and what was different in the worst frames. */
#pragma once

#include "analysis/frames/presenters.h"
#include "rows/verdict.h"

/*
 * Adds the findings on the frames that end in the range. `engine_percent` is how busy the driver
 * says that the GPU was, or NaN. False when memory runs out.
 */
bool frames_judge(struct verdict *verdict, const struct presenters *presenters, struct range range,
                  double engine_percent);
