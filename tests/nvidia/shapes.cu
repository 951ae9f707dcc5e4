// Launches kernels of many shapes, with a rest after each. They differ in how
// their warps end, which is where CUPTI adds its timing code.
#include <initializer_list>
#include <unistd.h>

__global__ void straight(float *out)
{
    out[threadIdx.x] = 1;
}

__global__ void ends_early(float *out)
{
    if (threadIdx.x >= 32)
        return;
    out[threadIdx.x] = out[threadIdx.x + 1024] * 3;
}

__global__ void ends_apart(float *out)
{
    if (threadIdx.x % 2)
        return;
    for (int i = 0; i < threadIdx.x % 8; i++)
        out[threadIdx.x] += out[i + 1024];
}

int main()
{
    float *out;
    cudaMalloc(&out, 1 << 16);
    for (auto kernel : {straight, ends_early, ends_apart})
        for (int block : {32, 48, 128, 256, 1024})
            for (int grid : {1, 132, 1000, 100000}) {
                kernel<<<grid, block>>>(out);
                cudaDeviceSynchronize();
                usleep(8000);
            }
    return cudaGetLastError();
}
