/* Work-group 5 does ten times the work of the others, all of it between `loaded` and `mixed`. */
#ifndef GPUPROF_POINT
#define GPUPROF_POINT(name)
#endif

uint stir(uint state, uint rounds)
{
    for (uint i = 0; i < rounds; i++)
        state = (state ^ state >> 7) * 2654435761u + i;
    return state;
}

kernel void uneven(global uint *out)
{
    uint state = stir(out[get_global_id(0)] + get_global_id(0), 2000);
    GPUPROF_POINT(loaded);
    state = stir(state, get_group_id(0) == 5 ? 96000 : 6000);
    GPUPROF_POINT(mixed);
    out[get_global_id(0)] = stir(state, 2000);
}
