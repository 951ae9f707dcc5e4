/* From Xe2 on a counter's select register holds the number of an event. These say what it counts.
 */
#pragma once

#include "sim/model/machine.h"

/* An event that is not modelled is a share of the busy clocks that its number decides. */
struct wire event_of_render_unit(const struct chip *chip, uint32_t number);

/* One that is not modelled never happens. */
struct wire event_of_media_slice(uint32_t number);
