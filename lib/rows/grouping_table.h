/*
 * Every way to divide a recording into rows. A row holds the grouping's name in C, its grouper in
 * lib/analysis, and the members of struct grouping_facts. Whoever includes this defines GROUPING.
 */
GROUPING(BY_TOTAL, by_window, "total", .follows_time = true, .takes_windows = true,
         .compares = true)
GROUPING(BY_CONTEXT, by_context, "context", .takes_windows = true, .needs_counters = true,
         .needs_contexts = true)
GROUPING(BY_REPORT, by_report, "report", .follows_time = true, .needs_counters = true)
GROUPING(BY_KERNEL, by_span, "kernel", "Kernel", SPAN_KERNEL,
         "record a program with --opencl or --cuda", .compares = true)
/* What the GPU does during a call has little to do with that call. */
GROUPING(BY_CALL, by_span, "call", "Call", SPAN_CALL, "record an OpenCL program with --opencl",
         .compares = true, .lacks_counters = true)
GROUPING(BY_REGION, by_span, "region", "Region", SPAN_REGION,
         "mark some in the program with libgpuprof", .compares = true, .may_be_absent = true)
