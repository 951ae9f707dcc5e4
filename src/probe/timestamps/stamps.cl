/*
 * Goes before the source of a probed kernel, after the numbers of layout.h. It must build as
 * OpenCL C 1.1, which has no static functions. Every name has a prefix, since the program's -D
 * options reach this text too. Nothing here may wait for another work-item.
 */
typedef volatile __global ulong *gpuprof_words;

#if defined(GPUPROF_CLOCK_NVIDIA)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

/* Each SM has a count of its own, and a work-group stays on one SM. */
ulong gpuprof_now(void)
{
    ulong gpuprof_ticks;
    __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(gpuprof_ticks) : : "memory");
    return gpuprof_ticks;
}

uint gpuprof_unit(void)
{
    uint gpuprof_sm;
    __asm__ volatile("mov.u32 %0, %%smid;" : "=r"(gpuprof_sm));
    return gpuprof_sm;
}

/* The warps of a work-group share a record. One lane speaks for those that run with it. */
void gpuprof_raise(gpuprof_words gpuprof_word, ulong gpuprof_value)
{
    uint gpuprof_active, gpuprof_lower;
    __asm__ volatile("activemask.b32 %0;" : "=r"(gpuprof_active));
    __asm__ volatile("mov.u32 %0, %%lanemask_lt;" : "=r"(gpuprof_lower));
    if (!(gpuprof_active & gpuprof_lower))
        atom_max(gpuprof_word, gpuprof_value);
}

#define GPUPROF_THREAD 0
#define GPUPROF_MAY_BE_FIRST(word) 1
#else
/* One hardware thread has the record to itself, so only its first arrival need read the clock. */
#define GPUPROF_MAY_BE_FIRST(word) !(word)

void gpuprof_raise(gpuprof_words gpuprof_word, ulong gpuprof_value)
{
    if (gpuprof_value > *gpuprof_word)
        *gpuprof_word = gpuprof_value;
}
#endif

#if defined(GPUPROF_CLOCK_INTEL)
ulong __attribute__((overloadable)) intel_get_cycle_counter(void);
uint __attribute__((overloadable)) intel_get_slice_id(void);
uint __attribute__((overloadable)) intel_get_subslice_id(void);

ulong gpuprof_now(void)
{
    return intel_get_cycle_counter();
}

uint gpuprof_unit(void)
{
    return 100 * intel_get_slice_id() + intel_get_subslice_id();
}

#define GPUPROF_THREAD get_sub_group_id()
#endif

#if defined(GPUPROF_CLOCK_X86)
/*
 * Unlike rdtsc, this waits for the work before it. Linux keeps the core's number in its second
 * result. It is no inline assembly, on which PoCL 5 aborts the program.
 */
ulong gpuprof_now(void)
{
    uint gpuprof_place;
    return __builtin_ia32_rdtscp(&gpuprof_place);
}

uint gpuprof_unit(void)
{
    uint gpuprof_place;
    __builtin_ia32_rdtscp(&gpuprof_place);
    return gpuprof_place & 0xfff;
}

#define GPUPROF_THREAD 0
#endif

/*
 * Where the buffer cannot hold every work-group, each slot serves a run of them and takes one. A
 * hash picks which, since a fixed step could follow a pattern in the grid.
 */
gpuprof_words gpuprof_find_record(gpuprof_words gpuprof_buffer, ulong gpuprof_group)
{
    ulong gpuprof_last = (ulong)get_num_groups(0) * get_num_groups(1) * get_num_groups(2) - 1;
    ulong gpuprof_slots = gpuprof_buffer[GPUPROF_HEADER_SLOTS];
    ulong gpuprof_threads = gpuprof_buffer[GPUPROF_HEADER_THREADS];
    uint gpuprof_shift = 0;
    while (gpuprof_last >> gpuprof_shift >= gpuprof_slots)
        gpuprof_shift++;
    ulong gpuprof_slot = gpuprof_group >> gpuprof_shift;
    ulong gpuprof_pick = gpuprof_slot * 0x9e3779b97f4a7c15UL >> 32;
    if ((gpuprof_group ^ gpuprof_pick) & ((1UL << gpuprof_shift) - 1) ||
        GPUPROF_THREAD >= gpuprof_threads)
        return 0;
    return gpuprof_buffer + GPUPROF_HEADER_WORDS +
           (gpuprof_slot * gpuprof_threads + GPUPROF_THREAD) * GPUPROF_RECORD_WORDS;
}

/* The buffer is null where another kernel has called this one. */
gpuprof_words gpuprof_enter(gpuprof_words gpuprof_buffer)
{
    if (!gpuprof_buffer)
        return 0;
    ulong gpuprof_row = (ulong)get_group_id(2) * get_num_groups(1) + get_group_id(1);
    ulong gpuprof_group = gpuprof_row * get_num_groups(0) + get_group_id(0);
    if (gpuprof_group == 0) {
        gpuprof_buffer[GPUPROF_HEADER_GROUPS] = get_num_groups(0);
        gpuprof_buffer[GPUPROF_HEADER_GROUPS + 1] = get_num_groups(1);
        gpuprof_buffer[GPUPROF_HEADER_GROUPS + 2] = get_num_groups(2);
    }
    gpuprof_words gpuprof_record = gpuprof_find_record(gpuprof_buffer, gpuprof_group);
    if (gpuprof_record && GPUPROF_MAY_BE_FIRST(gpuprof_record[GPUPROF_RECORD_START])) {
        gpuprof_record[GPUPROF_RECORD_GROUP] = gpuprof_group;
        gpuprof_record[GPUPROF_RECORD_UNIT] = gpuprof_unit();
        gpuprof_raise(gpuprof_record + GPUPROF_RECORD_START, ~gpuprof_now());
    }
    return gpuprof_record;
}

/* Returns the points that this work-item has passed, so that a point in a loop costs one test. */
uint gpuprof_mark(gpuprof_words gpuprof_record, uint gpuprof_passed, uint gpuprof_point)
{
    if (gpuprof_record && !(gpuprof_passed >> gpuprof_point & 1) &&
        GPUPROF_MAY_BE_FIRST(gpuprof_record[GPUPROF_RECORD_POINTS + gpuprof_point]))
        gpuprof_raise(gpuprof_record + GPUPROF_RECORD_POINTS + gpuprof_point, ~gpuprof_now());
    return gpuprof_passed | 1u << gpuprof_point;
}

void gpuprof_leave(gpuprof_words gpuprof_record)
{
    if (gpuprof_record) {
        ulong gpuprof_ticks = gpuprof_now();
        gpuprof_raise(gpuprof_record + GPUPROF_RECORD_FIRST_EXIT, ~gpuprof_ticks);
        gpuprof_raise(gpuprof_record + GPUPROF_RECORD_LAST_EXIT, gpuprof_ticks);
    }
}
