#include "output/prometheus/families.h"

#include "base/array.h"

const struct family families[] = {
    [FAMILY_DEVICE] = {.name = "device_info",
                       .help = "The GPU, the metric set, and whether it is simulated."},
    [FAMILY_TIME] = {.name = "sample_timestamp_seconds",
                     .help = "When the sample ended, since 1970."},
    [FAMILY_DURATION] = {.name = "sample_duration_seconds",
                         .help = "The time that the gauges cover."},
    [FAMILY_MEASURED] = {.name = "measured_seconds_total", .help = "Time measured, without holes."},
    [FAMILY_SAMPLES] = {.name = "samples_total", .help = "Samples taken."},
    [FAMILY_LOST_REPORTS] = {.name = "lost_reports_total",
                             .help = "Times that the GPU dropped reports."},
    [FAMILY_LOST_BUFFERS] = {.name = "lost_buffers_total",
                             .help = "Holes: overflows, and times that the counters were off."},
    [FAMILY_COMPLETE] = {.name = "capture_complete",
                         .help = "0 when the recording was cut short, else 1."},
    [FAMILY_WARNING] = {.name = "warning_info", .help = "A warning about these figures."},
    [FAMILY_VERDICT] = {.name = "verdict_info",
                        .help = "What limits the workload, by a heuristic."},
    [FAMILY_EXECUTIONS] = {.name = "executions_total",
                           .help = "Times that a kernel, call or region ran."},
    [FAMILY_THROTTLE_REASON] = {.name = "throttle_reason_info",
                                .help = "A limit that held the frequency down."},
    [FAMILY_ENGINE_BUSY] = {.name = "engine_busy_ratio", .help = "Use of an engine class."},
    [FAMILY_PROCESS_BUSY] = {.name = "process_engine_busy_ratio",
                             .help = "Use of an engine class by the processes of one name."},
    [FAMILY_PROCESS_RESIDENT] = {.name = "process_memory_resident_bytes",
                                 .help = "Resident GPU memory of the processes of one name."},
    [FAMILY_PROCESS_ALLOCATED] = {.name = "process_memory_allocated_bytes",
                                  .help = "All GPU memory of the processes of one name."},

    [FAMILY_BY_UNIT +
        UNIT_COUNT] = {.name = "metric_events_total", .help = "A count from the metric set."},
    [FAMILY_BY_UNIT +
        UNIT_BYTES] = {.name = "metric_bytes_total", .help = "Bytes from the metric set."},
    [FAMILY_BY_UNIT +
        UNIT_ENERGY] = {.name = "metric_joules_total", .help = "Energy from the metric set."},
    [FAMILY_BY_UNIT +
        UNIT_DURATION] = {.name = "metric_seconds_total", .help = "A time from the metric set."},
    [FAMILY_BY_UNIT +
        UNIT_PERCENT] = {.name = "metric_ratio", .help = "A share from the metric set."},
    [FAMILY_BY_UNIT +
        UNIT_FREQUENCY] = {.name = "metric_hertz", .help = "A frequency from the metric set."},
    [FAMILY_BY_UNIT +
        UNIT_POWER] = {.name = "metric_watts", .help = "A power from the metric set."},
    [FAMILY_BY_UNIT + UNIT_TEMPERATURE] = {.name = "metric_celsius",
                                           .help = "A temperature from the metric set."},
    [FAMILY_BY_UNIT + UNIT_BANDWIDTH] = {.name = "metric_bytes_per_second",
                                         .help = "A bandwidth from the metric set."},
    [FAMILY_BY_UNIT +
        UNIT_NUMBER] = {.name = "metric_value", .help = "A plain number from the metric set."},

    [FAMILY_COMMON] = {"gpu_busy_ratio", "Share of the cycles with work.", "GpuBusy", UNIT_PERCENT},
    {"gpu_utilization_ratio", "Share of the time with work.", "GpuUtilization", UNIT_PERCENT},
    {"gpu_busy_seconds_total", "Time with work.", "GpuBusyTime", UNIT_DURATION},
    {"gpu_time_seconds_total", "Time measured by the GPU's clock.", "GpuTime", UNIT_DURATION},
    {"gpu_core_clocks_total", "Cycles of the core clock.", "GpuCoreClocks", UNIT_COUNT},
    {"gpu_core_frequency_hertz", "Core clock cycles for each second measured.",
     "AvgGpuCoreFrequency", UNIT_FREQUENCY},
    {"eu_active_ratio", "Share of the cycles in which an EU ran.", "EuActive", UNIT_PERCENT},
    {"eu_stall_ratio", "Share of the cycles in which an EU waited.", "EuStall", UNIT_PERCENT},
    {"eu_thread_occupancy_ratio", "Share of the thread slots in use.", "EuThreadOccupancy",
     UNIT_PERCENT},
    {"samplers_busy_ratio", "Share of the cycles with sampler work.", "SamplersBusy", UNIT_PERCENT},
    {"memory_read_bytes_total", "Bytes read from memory.", "MemoryBytesRead", UNIT_BYTES},
    {"memory_written_bytes_total", "Bytes written to memory.", "MemoryBytesWritten", UNIT_BYTES},
    {"busiest_engine_ratio", "Use of the busiest engine class.", "EngineBusy", UNIT_PERCENT},
    {"busiest_engine_seconds_total", "Time in use of each sample's busiest engine class.",
     "EngineBusyTime", UNIT_DURATION},
    {"gpu_actual_frequency_hertz", "Frequency that the driver measured.", "GpuActualFrequency",
     UNIT_FREQUENCY},
    {"gpu_requested_frequency_hertz", "Frequency that the driver asked for.",
     "GpuRequestedFrequency", UNIT_FREQUENCY},
    {"gpu_throttled_ratio", "Share of the time throttled.", "GpuThrottled", UNIT_PERCENT},
    {"gpu_power_watts", "Power of the GPU.", "GpuPower", UNIT_POWER},
    {"gpu_energy_joules_total", "Energy that the GPU used.", "GpuEnergy", UNIT_ENERGY},
    {"package_power_watts", "Power of the CPU package.", "PackagePower", UNIT_POWER},
    {"package_energy_joules_total", "Energy that the CPU package used.", "PackageEnergy",
     UNIT_ENERGY},
    {"gpu_temperature_celsius", "Temperature of the GPU.", "GpuTemperature", UNIT_TEMPERATURE},
    {"execution_median_seconds", "The median duration of a kernel, call or region.", "MedianTime",
     UNIT_DURATION},
    {"execution_min_seconds", "The shortest duration of a kernel, call or region.", "MinTime",
     UNIT_DURATION},
    {"execution_max_seconds", "The longest duration of a kernel, call or region.", "MaxTime",
     UNIT_DURATION},
};

const size_t family_count = LENGTH(families);

bool family_is_counter(enum family_id family)
{
    return strcmp(strrchr(families[family].name, '_'), "_total") == 0;
}

enum family_id family_of_column(const struct column *column)
{
    enum unit_kind kind = unit_find(column->unit)->kind;
    for (enum family_id family = FAMILY_COMMON; family < family_count; family++)
        if (families[family].kind == kind && strcasecmp(families[family].column, column->name) == 0)
            return family;
    return FAMILY_BY_UNIT + kind;
}
