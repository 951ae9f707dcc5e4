#include "rows/span_metrics.h"

#include <string.h>

enum {
    OF_CALLS = 1U << BY_CALL,
    OF_LAUNCHES = 1U << BY_LAUNCH,
    OF_GAPS = 1U << BY_GAP,
    OF_REGIONS = 1U << BY_REGION,
    OF_FRAMES = 1U << BY_FRAME,
    OF_WORK = 1U << BY_KERNEL | 1U << BY_COPY | 1U << BY_REGION,
    OF_TRANSFERS = 1U << BY_COPY | OF_CALLS | OF_LAUNCHES,
    OF_NAMES = OF_WORK | OF_CALLS,
    OF_ALL = OF_NAMES | OF_LAUNCHES | OF_GAPS,
};

const struct span_metric_facts span_metrics[SPAN_METRIC_COUNT] = {
    [METRIC_FRAME_TIME] =
        {OF_FRAMES,
         .column = COLUMN(SPAN_GROUP, "FrameTime", "Frame time", "ns",
                          "From the return of the present before it to the return of its own.")},
    [METRIC_FRAME_GPU_TIME] =
        {OF_FRAMES,
         .column =
             COLUMN(SPAN_GROUP, "FrameGpuTime", "Time on the GPU", "ns",
                    "That of its submissions, overlaps counted once; without those, GpuBusyTime.")},
    [METRIC_FRAME_CPU_TIME] =
        {OF_FRAMES,
         .column = COLUMN(SPAN_GROUP, "FrameCpuTime", "Time on the CPU", "ns",
                          "The part in which it waited neither to present nor for the GPU.")},
    [METRIC_PRESENT_WAIT_TIME] = {OF_FRAMES,
                                  .column = COLUMN(
                                      SPAN_GROUP, "PresentWaitTime", "Waiting to present", "ns",
                                      "The part in calls that acquire, present or swap.")},
    [METRIC_COMPILE_TIME] = {OF_FRAMES,
                             .column = COLUMN(
                                 SPAN_GROUP, "CompileTime", "Compiling", "ns",
                                 "The part in which any thread compiled shaders or pipelines.")},
    [METRIC_COUNT] = {OF_NAMES, .column = COLUMN(SPAN_GROUP, "Count", "Count", "events",
                                                 "How often it ran.")},
    [METRIC_TOTAL_TIME] = {OF_ALL, .column = COLUMN(SPAN_GROUP, "TotalTime", "Total time", "ns",
                                                    "The sum of its durations.")},
    [METRIC_MEDIAN_TIME] = {OF_NAMES, .column = COLUMN(SPAN_GROUP, "MedianTime", "Median time",
                                                       "ns", "The median of its durations.")},
    [METRIC_MIN_TIME] = {OF_NAMES, .column = COLUMN(SPAN_GROUP, "MinTime", "Shortest time", "ns",
                                                    "Its shortest duration.")},
    [METRIC_MAX_TIME] = {OF_NAMES, .column = COLUMN(SPAN_GROUP, "MaxTime", "Longest time", "ns",
                                                    "Its longest duration.")},
    [METRIC_ACTIVE_TIME] = {OF_WORK,
                            .column =
                                COLUMN(SPAN_GROUP, "ActiveTime", "Active time", "ns",
                                       "Time in which it ran at least once; overlaps count once.")},
    [METRIC_OVERLAP] = {OF_WORK | OF_LAUNCHES,
                        .column =
                            COLUMN(SPAN_GROUP, "Overlap", "Overlap", "percent",
                                   "Share of ActiveTime in which one of another name ran too.")},
    [METRIC_SAMPLED] =
        {OF_WORK | OF_LAUNCHES | OF_FRAMES, true,
         .column = COLUMN(
             SPAN_GROUP,
             "Sampled", "Sampled",
             "percent",
             "Share of ActiveTime, or of a region's launched work, for which there are counters.")},
    [METRIC_SHORT] = {OF_WORK, true,
                      .column = COLUMN(
                          SPAN_GROUP, "ShorterThanPeriod", "Shorter than the period", "percent",
                          "Share of TotalTime spent in runs shorter than the period.")},
    [METRIC_FAILED] = {OF_CALLS | OF_LAUNCHES,
                       .column = COLUMN(SPAN_GROUP, "Failed", "Failed", "events",
                                        "Calls that returned an error.")},
    [METRIC_DEVICE_TIME] = {OF_CALLS,
                            .column = COLUMN(
                                SPAN_GROUP, "DeviceTime", "Device time", "ns",
                                "Time on the device of the commands that the calls enqueued.")},
    [METRIC_BYTES] = {OF_TRANSFERS,
                      .column = COLUMN(
                          SPAN_GROUP, "Bytes",
                          "Transferred", "bytes",
                          "Bytes copied or filled; for a call, by the commands that it enqueued.")},
    [METRIC_BANDWIDTH] = {OF_TRANSFERS,
                          .column = COLUMN(
                              SPAN_GROUP, "Bandwidth", "Bandwidth", "gbps",
                              "Bytes for each second that their transfers took on the device.")},
    [METRIC_TIME_SHARE] = {OF_ALL,
                           .column = COLUMN(SPAN_GROUP, "TimeShare", "Share of the time", "percent",
                                            "Its part of the TotalTime of all of its kind.")},
    [METRIC_P95_TIME] = {OF_NAMES,
                         .column =
                             COLUMN(
                                 SPAN_GROUP, "P95Time", "95th percentile", "ns",
                                 "The shortest of its durations that 95% of them do not exceed.")},
    [METRIC_P99_TIME] = {OF_NAMES,
                         .column =
                             COLUMN(
                                 SPAN_GROUP, "P99Time", "99th percentile", "ns",
                                 "The shortest of its durations that 99% of them do not exceed.")},
    [METRIC_COVERED] = {OF_GAPS,
                        .column = COLUMN(SPAN_GROUP, "Covered", "Covered", "percent",
                                         "Share of the gap in which the call or region was open.")},
    [METRIC_KERNELS] = {OF_REGIONS | OF_LAUNCHES, .needs_launches = true,
                        COLUMN(SPAN_GROUP, "Kernels", "Kernels launched", "events",
                               "Kernels that were launched in the region, whenever they ran.")},
    [METRIC_KERNEL_TIME] = {OF_REGIONS | OF_LAUNCHES, .needs_launches = true,
                            COLUMN(SPAN_GROUP, "KernelTime", "Time in kernels", "ns",
                                   "The sum of those kernels' durations.")},
};

const struct program_metric program_metrics[PROGRAM_METRIC_COUNT] = {
    {SPAN_KERNEL, MEASURE_COUNT,
     COLUMN("Program", "Kernels", "Kernel launches; see --by kernel", "events",
            "Kernel launches that ran to their end.")},
    [PROGRAM_KERNEL_TIME] = {SPAN_KERNEL, MEASURE_TIME,
                             COLUMN("Program", "KernelTime", "Time in kernels", "ns",
                                    "The sum of the kernels' durations.")},
    {SPAN_TRANSFER, MEASURE_COUNT,
     COLUMN("Program", "Transfers", "Copies and fills", "events",
            "Copies and fills that ran to their end.")},
    {SPAN_TRANSFER, MEASURE_TIME,
     COLUMN("Program", "TransferTime", "Time in transfers", "ns",
            "The sum of the transfers' durations.")},
    {SPAN_TRANSFER, MEASURE_BYTES,
     COLUMN("Program", "TransferBytes", "Bytes transferred", "bytes", "Bytes copied or filled.")},
    {SPAN_CALL, MEASURE_COUNT,
     COLUMN("Program", "Calls", "Traced calls; see --by call", "events",
            "API calls that were traced.")},
    {SPAN_CALL, MEASURE_TIME,
     COLUMN("Program", "CallTime", "Time in traced calls", "ns",
            "The sum of the calls' durations, on all threads.")},
    {SPAN_REGION, MEASURE_COUNT,
     COLUMN("Program", "Regions", "Regions; see --by region", "events",
            "Regions that the program marked.")},
};

const struct column frame_metrics[FRAME_METRIC_COUNT] = {
    [FRAMES_COUNT] = COLUMN(FRAME_GROUP, "Frames", "Frames; see --by frame", "events",
                            "Presents and swaps, of all swapchains."),
    [FRAMES_RATE] = COLUMN(FRAME_GROUP, "Fps", "Frame rate", "fps",
                           "The frames that have a time, over the sum of their times."),
    [FRAMES_LOW_RATE] = COLUMN(FRAME_GROUP, "Fps1PercentLow", "1% low", "fps",
                               "Fps of the slowest hundredth of the frames. It takes 100 frames."),
    [FRAMES_MEDIAN_TIME] = COLUMN(FRAME_GROUP, "FrameTimeMedian", "Median frame time", "ns",
                                  "The median of the frames' times."),
    [FRAMES_P99_TIME] =
        COLUMN(FRAME_GROUP, "FrameTimeP99", "99th percentile", "ns",
               "The shortest frame time that 99% do not exceed. It takes 100 frames."),
    [FRAMES_MAX_TIME] = COLUMN(FRAME_GROUP, "FrameTimeMax", "Longest frame", "ns",
                               "The longest of the frames' times."),
};

bool metric_is_of_spans(enum grouping by, const char *name)
{
    bool of_one = grouping_is_by_span(by);
    for (size_t i = 0; i < (of_one ? SPAN_METRIC_COUNT : PROGRAM_METRIC_COUNT); i++)
        if (strcmp((of_one ? span_metrics[i].column : program_metrics[i].column).name, name) == 0)
            return true;
    return !of_one && column_find(frame_metrics, FRAME_METRIC_COUNT, name) >= 0;
}
