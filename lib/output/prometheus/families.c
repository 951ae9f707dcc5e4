#include "output/prometheus/families.h"

#include "base/array.h"

static const struct family families[] = {
    [FAMILY_DEVICE] = {"device_info", "The GPU, the metric set, and whether it is simulated."},
    [FAMILY_UP] = {"device_up", "0 while the GPU is lost, else 1."},
    [FAMILY_TIME] = {"sample_timestamp_seconds", "When the sample ended, since 1970."},
    [FAMILY_DURATION] = {"sample_duration_seconds", "The time that the gauges cover."},
    [FAMILY_MEASURED] = {"measured_seconds_total", "Time measured, without holes."},
    [FAMILY_SAMPLES] = {"samples_total", "Samples taken."},
    [FAMILY_LOST_REPORTS] = {"lost_reports_total", "Times that the GPU dropped reports."},
    [FAMILY_LOST_BUFFERS] = {"lost_buffers_total",
                             "Holes: overflows, and times that the counters were off."},
    [FAMILY_COMPLETE] = {"capture_complete", "0 when the recording was cut short, else 1."},
    [FAMILY_WARNING] = {"warning_info", "A warning about these figures."},
    [FAMILY_VERDICT] = {"verdict_info", "What limits the workload, by a heuristic."},
    [FAMILY_EXECUTIONS] = {"executions_total", "Times that a kernel, call or region ran."},
    [FAMILY_UNCERTAINTY] = {"metric_uncertainty",
                            "Half the width of an estimate's 95% interval, in its base unit."},
    [FAMILY_THROTTLE_REASON] = {"throttle_reason_info", "A limit that held the frequency down."},
    [FAMILY_ENGINE_BUSY] = {"engine_busy_ratio", "Use of an engine class."},
    [FAMILY_ENGINE_TIME] = {"engine_busy_seconds_total",
                            "Busy time of an engine class, for each of its engines."},
    [FAMILY_PROCESS_BUSY] = {"process_engine_busy_ratio",
                             "Use of an engine class by the processes of one name."},
    [FAMILY_PROCESS_RESIDENT] = {"process_memory_resident_bytes",
                                 "Resident GPU memory of the processes of one name."},
    [FAMILY_PROCESS_ALLOCATED] = {"process_memory_allocated_bytes",
                                  "All GPU memory of the processes of one name."},
    [FAMILY_THERMOMETER] = {"sensor_temperature_celsius", "A further thermometer of the card."},
    [FAMILY_FAN_RPM] = {"sensor_fan_rpm", "The speed of one fan."},
    [FAMILY_FAN_SHARE] = {"sensor_fan_ratio", "The speed of one fan, as a share of its top speed."},

    [FAMILY_BY_UNIT + UNIT_COUNT] = {"metric_events_total", "A count from the metric set."},
    [FAMILY_BY_UNIT + UNIT_BYTES] = {"metric_bytes_total", "Bytes from the metric set."},
    [FAMILY_BY_UNIT + UNIT_ENERGY] = {"metric_joules_total", "Energy from the metric set."},
    [FAMILY_BY_UNIT + UNIT_DURATION] = {"metric_seconds_total", "A time from the metric set."},
    [FAMILY_BY_UNIT + UNIT_PERCENT] = {"metric_ratio", "A share from the metric set."},
    [FAMILY_BY_UNIT + UNIT_FREQUENCY] = {"metric_hertz", "A frequency from the metric set."},
    [FAMILY_BY_UNIT + UNIT_POWER] = {"metric_watts", "A power from the metric set."},
    [FAMILY_BY_UNIT + UNIT_TEMPERATURE] = {"metric_celsius", "A temperature from the metric set."},
    [FAMILY_BY_UNIT +
        UNIT_BANDWIDTH] = {"metric_bytes_per_second", "A bandwidth from the metric set."},
    [FAMILY_BY_UNIT + UNIT_SIZE] = {"metric_bytes", "An amount of memory from the metric set."},
    [FAMILY_BY_UNIT + UNIT_ROTATION] = {"metric_rpm", "A fan's speed from the metric set."},
    [FAMILY_BY_UNIT + UNIT_FRAME_RATE] = {"metric_frames_per_second", "A rate of frames."},
    [FAMILY_BY_UNIT + UNIT_NUMBER] = {"metric_value", "A plain number from the metric set."},
};

struct family family_of(enum family_id id)
{
    if (id < FAMILY_COMMON)
        return families[id];
    return (struct family){traits[id - FAMILY_COMMON].series, traits[id - FAMILY_COMMON].help};
}

bool family_is_counter(enum family_id id)
{
    const char *name = family_of(id).name;
    return name && strcmp(strrchr(name, '_'), "_total") == 0;
}

enum family_id family_of_column(const struct column *column)
{
    enum unit_kind kind = unit_find(column->unit)->kind;
    const struct traits *own = column_traits(column);
    if (own && own->series && own->kind == kind)
        return (enum family_id)(FAMILY_COMMON + (own - traits));
    return FAMILY_BY_UNIT + kind;
}
