/* Kernels that editing their source could break. All of them can be probed. */
#ifndef GPUPROF_POINT
#define GPUPROF_POINT(name)
#endif
#define LEAVE_IF(condition) \
    if (condition)          \
    return
#define ID (get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2)))

constant char decoy[] = "kernel void early(global uint *out) { return; }";
// kernel void early(global uint *out) {
kernel void early(global uint *out);

kernel void early(global uint *out)
{
    LEAVE_IF(ID % 4 == 1);
    if (ID % 4 == 2)
        return;
    else
        out[ID] += __LINE__ + decoy[ID % 8];
}

kernel void caller(global uint *out)
{
    early(out);
    out[ID] *= 3;
}

kernel void nothing(void)
{
}

#ifdef WIDE
__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void branched(__global uint *out) {
#else
__kernel __attribute__((reqd_work_group_size(4, 1, 1))) void branched(__global uint *out) {
#endif
    out[ID] += get_local_size(0);
}

kernel void reduce(global uint *out)
{
    local uint parts[256];
    parts[get_local_id(0)] = ID * ID;
    GPUPROF_POINT("filled in");
    for (uint step = get_local_size(0) / 2; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        GPUPROF_POINT(round);
        if (get_local_id(0) < step)
            parts[get_local_id(0)] += parts[get_local_id(0) + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_group_id(0) == 3) {
        GPUPROF_POINT(rare);
    }
    out[ID] += parts[0];
}
