/*
 * Every way to divide a recording into rows. A row holds the grouping's name in C, its grouper in
 * lib/analysis, and the members of struct grouping_facts. Whoever includes this defines GROUPING.
 */
GROUPING(BY_TOTAL, by_window, "total", .follows_time = true, .takes_windows = true,
         .compares = true)
GROUPING(BY_CONTEXT, by_context, "context", .takes_windows = true, .needs_counters = true,
         .needs_contexts = true)
GROUPING(BY_REPORT, by_report, "report", .follows_time = true, .needs_counters = true)
GROUPING(BY_KERNEL, by_span, "kernel", "Kernel", 1U << SPAN_KERNEL, "kernel",
         "record a program with " WORK_TRACERS, .compares = true, .takes_sizes = true)
/* What the GPU does during a call has little to do with that call. */
GROUPING(BY_CALL, by_span, "call", "Call", 1U << SPAN_CALL, "call",
         "record a program with " WORK_TRACERS, .compares = true, .lacks_counters = true)
GROUPING(BY_REGION, by_span, "region", "Region", 1U << SPAN_REGION, "region",
         "mark some with libgpuprof, or record NVTX or ITT with --markers", .compares = true,
         .may_be_absent = true)
GROUPING(BY_COPY, by_span, "copy", "Copy", 1U << SPAN_TRANSFER, "transfer",
         "record a program with " COMPUTE_TRACERS, .compares = true)
GROUPING(BY_LAUNCH, by_launch, "launch", "Launch",
         SPAN_KINDS_OF_WORK | 1U << SPAN_CALL | 1U << SPAN_REGION, "span",
         "record a program with " WORK_TRACERS ", or mark regions with libgpuprof",
         .is_single = true)
GROUPING(BY_GAP, by_gap, "gap", "Open on the CPU", SPAN_KINDS_OF_WORK, "kernel",
         "record a program with " WORK_TRACERS, .is_single = true, .lacks_counters = true)
GROUPING(BY_FRAME, by_launch, "frame", "Frame", 1U << SPAN_FRAME, "frame",
         "record a program that draws with --vulkan or --opengl", .is_single = true)
