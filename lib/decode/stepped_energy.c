#include "decode/stepped_energy.h"

#include "base/clock.h"

/* A step is 100 ms at the most, and readings of that period come a little early or late. */
#define WHOLE_STEP_NS (90 * NS_PER_MS)

void stepped_energy_mend(struct stepped_energy *energy, const struct gpu *gpu,
                         struct reading *reading)
{
    if (strcmp(gpu->driver, NVIDIA_DRIVER) != 0)
        return;
    struct value *joules = &reading->gauges[GAUGE_GPU_ENERGY];
    int64_t span_ns = reading->end_ns - reading->start_ns;
    double seconds = (double)span_ns / NS_PER_S;
    bool is_whole = span_ns >= WHOLE_STEP_NS;
    if (!is_whole && value_known(*joules) && value_known(energy->watts))
        *joules = value_real(energy->watts.real * seconds);
    energy->watts = is_whole ? value_real(value_as_real(*joules) / seconds) : value_unknown();
}
