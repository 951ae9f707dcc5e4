#include "rows/traits.h"

#include "base/array.h"

/* Prometheus gets them in this order. */
const struct traits traits[] = {
    {"GpuBusy", BAND_HEADLINE, 17, .kind = UNIT_PERCENT, "gpu_busy_ratio",
     "Share of the cycles with work."},
    {"GpuUtilization", BAND_HEADLINE, 0, .kind = UNIT_PERCENT, "gpu_utilization_ratio",
     "Share of the time with work."},
    {"GpuBusyTime", BAND_HEADLINE, 15, .kind = UNIT_DURATION, "gpu_busy_seconds_total",
     "Time with work."},
    {"GpuTime", .kind = UNIT_DURATION, "gpu_time_seconds_total",
     "Time measured by the GPU's clock."},
    {"GpuCoreClocks", .kind = UNIT_COUNT, "gpu_core_clocks_total", "Cycles of the core clock."},
    {"AvgGpuCoreFrequency", BAND_HEADLINE, 1, .kind = UNIT_FREQUENCY, "gpu_core_frequency_hertz",
     "Core clock cycles for each second measured."},
    {"EuActive", BAND_HEADLINE, 2, .kind = UNIT_PERCENT, "eu_active_ratio",
     "Share of the cycles in which an EU ran."},
    {"EuStall", BAND_HEADLINE, 3, .kind = UNIT_PERCENT, "eu_stall_ratio",
     "Share of the cycles in which an EU waited."},
    {"EuThreadOccupancy", BAND_HEADLINE, 4, .kind = UNIT_PERCENT, "eu_thread_occupancy_ratio",
     "Share of the thread slots in use."},
    {"SamplersBusy", BAND_HEADLINE, 10, .kind = UNIT_PERCENT, "samplers_busy_ratio",
     "Share of the cycles with sampler work."},
    {"MemoryBytesRead", BAND_HEADLINE, 8, .kind = UNIT_BYTES, "memory_read_bytes_total",
     "Bytes read from memory."},
    {"MemoryBytesWritten", BAND_HEADLINE, 9, .kind = UNIT_BYTES, "memory_written_bytes_total",
     "Bytes written to memory."},
    {"EngineBusy", BAND_HEADLINE, 11, .kind = UNIT_PERCENT, "busiest_engine_ratio",
     "Use of the busiest engine class."},
    {"EngineBusyTime", .kind = UNIT_DURATION, "busiest_engine_seconds_total",
     "Time in use of each sample's busiest engine class."},
    {"GpuActualFrequency", BAND_HEADLINE, 13, .kind = UNIT_FREQUENCY, "gpu_actual_frequency_hertz",
     "Frequency that the driver measured."},
    {"GpuRequestedFrequency", .kind = UNIT_FREQUENCY, "gpu_requested_frequency_hertz",
     "Frequency that the driver asked for."},
    {"GpuThrottled", .kind = UNIT_PERCENT, "gpu_throttled_ratio", "Share of the time throttled."},
    {"GpuPower", BAND_HEADLINE, 12, .kind = UNIT_POWER, "gpu_power_watts", "Power of the GPU."},
    {"GpuEnergy", BAND_HEADLINE, 16, .kind = UNIT_ENERGY, "gpu_energy_joules_total",
     "Energy that the GPU used."},
    {"PackagePower", .kind = UNIT_POWER, "package_power_watts", "Power of the CPU package."},
    {"PackageEnergy", .kind = UNIT_ENERGY, "package_energy_joules_total",
     "Energy that the CPU package used."},
    {"GpuTemperature", BAND_HEADLINE, 14, .kind = UNIT_TEMPERATURE, "gpu_temperature_celsius",
     "Temperature of the GPU."},
    {"GpuMediaFrequency", .kind = UNIT_FREQUENCY, "gpu_media_frequency_hertz",
     "Frequency of the video engines."},
    {"GpuMemoryUsed", .kind = UNIT_SIZE, "gpu_memory_used_bytes", "The card's memory in use.", true,
     NATURE_MAXIMUM},
    {"GpuMemoryTotal", .kind = UNIT_SIZE, "gpu_memory_size_bytes", "All of the card's memory."},
    {"GpuFanSpeed", .kind = UNIT_ROTATION, "gpu_fan_rpm", "Speed of the fastest fan."},
    {"GpuAsleep", .kind = UNIT_PERCENT, "gpu_asleep_ratio", "Share of the time suspended."},
    {"MedianTime", BAND_SPAN_USUAL, 2, .kind = UNIT_DURATION, "execution_median_seconds",
     "The median duration of a kernel, call or region.", true, NATURE_LEVEL},
    {"MinTime", BAND_SPAN_RARE, 1, .kind = UNIT_DURATION, "execution_min_seconds",
     "The shortest duration of a kernel, call or region.", true, NATURE_MINIMUM},
    {"MaxTime", BAND_SPAN_RARE, 2, .kind = UNIT_DURATION, "execution_max_seconds",
     "The longest duration of a kernel, call or region.", true, NATURE_MAXIMUM},
    {"P95Time", BAND_SPAN_USUAL, 4, .kind = UNIT_DURATION, "execution_p95_seconds",
     "The 95th percentile of the durations of a kernel, call or region.", true, NATURE_LEVEL},
    {"P99Time", BAND_SPAN_USUAL, 5, .kind = UNIT_DURATION, "execution_p99_seconds",
     "The 99th percentile of the durations of a kernel, call or region.", true, NATURE_LEVEL},
    {"Frames", .kind = UNIT_COUNT, "frames_total", "Frames presented."},
    {"Fps", BAND_FRAMES, 0, .kind = UNIT_FRAME_RATE, "frames_per_second",
     "Frames over their time."},
    {"Fps1PercentLow", .kind = UNIT_FRAME_RATE, "slowest_frames_per_second",
     "The rate of the slowest 1% of the frames."},
    {"FrameTimeMedian", .kind = UNIT_DURATION, "frame_median_seconds", "The median frame time.",
     true, NATURE_LEVEL},
    {"FrameTimeP99", .kind = UNIT_DURATION, "frame_p99_seconds",
     "The 99th percentile of the frame times.", true, NATURE_LEVEL},
    {"FrameTimeMax", BAND_FRAMES, 1, .kind = UNIT_DURATION, "frame_max_seconds",
     "The longest frame time.", true, NATURE_MAXIMUM},
    {"SmActive", BAND_HEADLINE, .place = 5},
    {"SmOccupancy", BAND_HEADLINE, .place = 6},
    {"TensorActive", BAND_HEADLINE, .place = 7},
    {"MemoryOfPeak", BAND_PEAK, .place = 0},
    {"VectorOfPeak", BAND_PEAK, .place = 1},
    {"MatrixOfPeak", BAND_PEAK, .place = 2},
    {"Bandwidth", BAND_SPAN_USUAL, .place = 0},
    {"Bytes", BAND_SPAN_USUAL, .place = 1},
    {"DeviceTime", BAND_SPAN_USUAL, .place = 3},
    {"Failed", BAND_SPAN_RARE, .place = 3},
};

const size_t traits_count = LENGTH(traits);

const struct traits *column_traits(const struct column *column)
{
    for (size_t i = 0; i < traits_count; i++)
        if (strcasecmp(traits[i].name, column->name) == 0)
            return &traits[i];
    return NULL;
}

enum metric_nature metric_nature(const struct column *column)
{
    const struct traits *own = column_traits(column);
    if (own && own->is_no_sum)
        return own->nature;
    return unit_adds_up(unit_find(column->unit)) ? NATURE_SUM : NATURE_LEVEL;
}

size_t table_band(const struct table *table, enum band band, size_t columns[BAND_SIZE_MAX])
{
    size_t count = 0;
    for (size_t place = 0; place < BAND_SIZE_MAX; place++)
        for (const struct traits *at = traits; at < traits + traits_count; at++) {
            ptrdiff_t column =
                at->band == band && at->place == place ? table_find(table, at->name) : -1;
            if (column >= 0)
                columns[count++] = (size_t)column;
        }
    return count;
}
