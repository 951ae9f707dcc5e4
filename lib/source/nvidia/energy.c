#include "source/nvidia/energy.h"

#include <sys/param.h>

#include "base/clock.h"

/* Ten of the counter's steps. Over such a time it is the better source, and it must have moved. */
#define TRUSTED_NS NS_PER_S
/* A counter that rises faster has run away. */
#define IMPOSSIBLE_WATTS 10000.0

/* NaN when the counter is missing, dead or wild. */
static double counter_rise(struct nvml_meter *meter, struct energy_sample sample)
{
    double rise = value_as_real(sample.joules) - value_as_real(meter->last.joules);
    double seconds = (double)MAX(sample.time_ns - meter->last.time_ns, TRUSTED_NS) / NS_PER_S;
    if (rise > 0)
        meter->risen_ns = sample.time_ns;
    bool is_alive = meter->risen_ns && sample.time_ns - meter->risen_ns < TRUSTED_NS / 2;
    return is_alive && rise >= 0 && rise < IMPOSSIBLE_WATTS * seconds ? rise : NAN;
}

struct value nvml_meter_advance(struct nvml_meter *meter, struct energy_sample sample)
{
    double span_ns = (double)(sample.time_ns - meter->last.time_ns);
    double watts = (value_as_real(meter->last.watts) + value_as_real(sample.watts)) / 2;
    double joules = watts * span_ns / NS_PER_S, rise = counter_rise(meter, sample);
    meter->last = sample;
    if (isnan(joules) || isnan(rise)) {
        meter->owed_joules = 0;
        return value_real(isnan(joules) && span_ns >= TRUSTED_NS ? rise : joules);
    }
    meter->owed_joules += rise - joules;
    double paid = fmax(meter->owed_joules * fmin(pow(span_ns / TRUSTED_NS, 2), 1), -joules);
    meter->owed_joules -= paid;
    return value_real(joules + paid);
}
