/*
 * CUDA workloads whose counts are known: kernels MODE LAUNCHES
 *   copy    each launch reads and writes 1 GiB
 *   branch  each launch makes 8192 warps diverge once, and run 4 atomic adds and 2 CAS each
 *   both    the two in turn
 *   graph   `both`, captured into a graph and replayed
 *   abrupt  `both`, and then _exit()
 * It prints the seconds that the launches took.
 */
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <unistd.h>

constexpr size_t COPY_BYTES = size_t{1} << 30;
constexpr unsigned BLOCK = 256, BRANCH_BLOCKS = 1024, BRANCH_THREADS = BRANCH_BLOCKS * BLOCK;
constexpr unsigned ADDS = 4, SWAPS = 2;

__global__ void copy(const float4 *from, float4 *to)
{
    size_t i = blockIdx.x * size_t{BLOCK} + threadIdx.x;
    to[i] = from[i];
}

/* The counts are arguments, so that the loops stay branches. */
__global__ void branch_and_atomics(unsigned *cells, unsigned *seen, unsigned adds, unsigned swaps)
{
    unsigned i = blockIdx.x * BLOCK + threadIdx.x, sum = 0;
    if (i & 1) {
#pragma unroll 1
        for (unsigned n = 0; n < adds; n++)
            sum += atomicAdd(&cells[i], 1);
    } else {
#pragma unroll 1
        for (unsigned n = 0; n < swaps; n++)
            sum += atomicCAS(&cells[i], sum, n);
    }
    seen[i] = sum;
}

static void check(cudaError_t result)
{
    if (result == cudaSuccess)
        return;
    fprintf(stderr, "kernels: %s\n", cudaGetErrorString(result));
    exit(1);
}

template <typename T> static T *zeroed(size_t count)
{
    T *items;
    check(cudaMalloc(&items, count * sizeof(T)));
    check(cudaMemset(items, 0, count * sizeof(T)));
    return items;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: kernels copy|branch|both|graph|abrupt LAUNCHES\n", stderr);
        return 2;
    }
    const std::string mode = argv[1];
    const unsigned launches = atoi(argv[2]), elements = COPY_BYTES / sizeof(float4);
    float4 *from = zeroed<float4>(elements), *to = zeroed<float4>(elements);
    unsigned *cells = zeroed<unsigned>(BRANCH_THREADS), *seen = zeroed<unsigned>(BRANCH_THREADS);
    cudaStream_t stream;
    check(cudaStreamCreate(&stream));
    auto launch = [&] {
        if (mode != "branch")
            copy<<<elements / BLOCK, BLOCK, 0, stream>>>(from, to);
        if (mode != "copy")
            branch_and_atomics<<<BRANCH_BLOCKS, BLOCK, 0, stream>>>(cells, seen, ADDS, SWAPS);
    };
    cudaGraphExec_t replay = nullptr;
    if (mode == "graph") {
        cudaGraph_t graph;
        check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        launch();
        check(cudaStreamEndCapture(stream, &graph));
        check(cudaGraphInstantiate(&replay, graph));
    }
    check(cudaDeviceSynchronize());

    auto start = std::chrono::steady_clock::now();
    for (unsigned i = 0; i < launches; i++)
        replay ? check(cudaGraphLaunch(replay, stream)) : launch();
    check(cudaDeviceSynchronize());
    printf("%.6f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (mode == "abrupt")
        _exit(0);

    /* A profiler that replays a kernel must leave no trace of it in memory. */
    unsigned added;
    check(cudaMemcpy(&added, cells + 1, sizeof added, cudaMemcpyDeviceToHost));
    return added != (mode == "copy" ? 0 : launches * ADDS);
}
