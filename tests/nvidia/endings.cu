/*
 * Short CUDA kernels, and the ways to wait for them and to end: endings WORK LAUNCHES END
 * WORK is a row of `works`. END is "return", "_exit" or "kill".
 * It prints how many runs of the kernel `tick` must be in the recording, and the seconds they took.
 */
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>

using namespace std::chrono;

static void check(cudaError_t result)
{
    if (result == cudaSuccess)
        return;
    fprintf(stderr, "endings: %s\n", cudaGetErrorString(result));
    exit(1);
}

static __device__ void spin(unsigned long long ns)
{
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < ns);
}

__global__ void tick(unsigned *count, unsigned long long ns)
{
    spin(ns);
    atomicAdd(count, 1);
}

__global__ void linger()
{
    spin(3000000000);
}

__global__ void repeat_until(cudaGraphConditionalHandle loop, const unsigned *count, unsigned last)
{
    cudaGraphSetConditional(loop, *count < last);
}

static unsigned launches, *count;
static cudaStream_t stream;

static cudaStream_t new_stream()
{
    cudaStream_t made;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
    return made;
}

static void launch(unsigned times, cudaStream_t on = stream, unsigned long long ns = 0)
{
    for (unsigned i = 0; i < times; i++)
        tick<<<1, 1, 0, on>>>(count, ns);
}

static cudaEvent_t event_after_launches()
{
    cudaEvent_t event;
    check(cudaEventCreate(&event));
    launch(launches);
    check(cudaEventRecord(event, stream));
    return event;
}

static cudaGraphExec_t captured(const std::function<void()> &work)
{
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&runnable, graph));
    return runnable;
}

static void run_graph(cudaGraphExec_t graph, unsigned times)
{
    for (unsigned i = 0; i < times; i++)
        check(cudaGraphLaunch(graph, stream));
    check(cudaStreamSynchronize(stream));
}

static void wait_for_each(unsigned times, cudaStream_t on)
{
    for (unsigned i = 0; i < times; i++) {
        launch(1, on);
        check(cudaStreamSynchronize(on));
    }
}

static void wait_in_threads()
{
    std::vector<std::thread> threads;
    for (unsigned i = 0; i < 4; i++)
        threads.emplace_back(wait_for_each, (launches + i) / 4, new_stream());
    for (std::thread &thread : threads)
        thread.join();
}

static cudaGraphExec_t looping_graph(unsigned long long ns)
{
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaGraphNode_t node;
    cudaGraphNodeParams loop = {cudaGraphNodeTypeConditional};
    check(cudaGraphCreate(&graph, 0));
    check(cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1, cudaGraphCondAssignDefault));
    loop.conditional.type = cudaGraphCondTypeWhile;
    loop.conditional.size = 1;
#if CUDART_VERSION >= 13000
    check(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop));
#else
    check(cudaGraphAddNode(&node, graph, nullptr, 0, &loop));
#endif
    check(cudaStreamBeginCaptureToGraph(stream, loop.conditional.phGraph_out[0], nullptr, nullptr, 0,
                                        cudaStreamCaptureModeGlobal));
    launch(1, stream, ns);
    repeat_until<<<1, 1, 0, stream>>>(loop.conditional.handle, count, launches);
    check(cudaStreamEndCapture(stream, nullptr));
    check(cudaGraphInstantiate(&runnable, graph));
    return runnable;
}

static void wait_for_event_behind(cudaGraphExec_t graph)
{
    cudaEvent_t event;
    check(cudaEventCreate(&event));
    check(cudaGraphLaunch(graph, stream));
    check(cudaEventRecord(event, stream));
    check(cudaEventSynchronize(event));
}

static void wait_beside(cudaGraphExec_t graph)
{
    cudaStream_t other = new_stream();
    check(cudaGraphLaunch(graph, stream));
    check(cudaStreamSynchronize(other));
}

/* Keeps the GPU busy and never waits. What had ended 100 ms before the process must be kept. */
static void never_wait(const std::function<void()> &enqueue)
{
    check(cudaMallocHost(&count, sizeof *count));
    volatile unsigned *ended = count;
    *ended = 0;
    enqueue();
    while (*ended < launches / 2)
        continue;
    launches = *ended;
    std::this_thread::sleep_for(100ms);
}

static const std::map<std::string, std::function<void()>> works = {
    {"device", [] { launch(launches), check(cudaDeviceSynchronize()); }},
    {"stream", [] { launch(launches), check(cudaStreamSynchronize(stream)); }},
    {"event", [] { check(cudaEventSynchronize(event_after_launches())); }},
    {"event-ahead", [] { cudaEvent_t event = event_after_launches(); linger<<<1, 1, 0, stream>>>(), check(cudaEventSynchronize(event)); }},
    {"query", [] { for (cudaEvent_t event = event_after_launches(); cudaEventQuery(event);); }},
    {"copy", [] { unsigned seen; launch(launches, 0), check(cudaMemcpy(&seen, count, sizeof seen, cudaMemcpyDeviceToHost)); }},
    {"free", [] { launch(launches), check(cudaFree(count)); }},
    {"reset", [] { launch(launches), check(cudaDeviceReset()); }},
    {"each", [] { wait_for_each(launches, stream); }},
    {"threads", wait_in_threads},
    {"beside", [] { linger<<<1, 1, 0, new_stream()>>>(), wait_for_each(launches, stream); }},
    {"beside-thread", [] { std::thread([] { linger<<<1, 1, 0, new_stream()>>>(); }).join(), wait_for_each(launches, stream); }},
    {"graph", [] { run_graph(captured([] { launch(1); }), launches); }},
    {"long-graph", [] { run_graph(captured([] { launch(100); }), launches / 100); }},
    {"loop-graph", [] { run_graph(looping_graph(0), 1); }},
    {"graph-event", [] { wait_for_event_behind(captured([] { launch(launches); })); }},
    {"graph-device", [] { check(cudaGraphLaunch(captured([] { launch(launches); }), stream)), check(cudaDeviceSynchronize()); }},
    {"beside-loop-graph", [] { wait_beside(looping_graph(2000000)); }},
    {"busy", [] { never_wait([] { launch(launches, stream, 2000000); }); }},
    {"busy-graph", [] { never_wait([] { cudaGraphLaunch(captured([] { launch(launches, stream, 2000000); }), stream); }); }},
};

int main(int argc, char **argv)
{
    if (argc != 4 || !works.count(argv[1])) {
        fputs("usage: endings WORK LAUNCHES return|_exit|kill\n", stderr);
        return 2;
    }
    /* Loading a kernel on first use would wait for those that are running. */
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    launches = atoi(argv[2]);
    stream = new_stream();
    check(cudaMalloc(&count, sizeof *count));
    check(cudaMemset(count, 0, sizeof *count));
    check(cudaDeviceSynchronize());

    auto start = steady_clock::now();
    works.at(argv[1])();
    printf("%u %.6f\n", launches, duration<double>(steady_clock::now() - start).count());
    fflush(stdout);
    if (argv[3] == std::string("kill"))
        raise(SIGKILL);
    if (argv[3] == std::string("_exit"))
        _exit(0);
}
