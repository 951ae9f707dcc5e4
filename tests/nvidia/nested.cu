/* A kernel that launches work by itself. Built as it is, that is a kernel; with -DGRAPH, a graph. */
__global__ void inner() {}

__global__ void outer(cudaGraphExec_t graph)
{
#ifdef GRAPH
    cudaGraphLaunch(graph, cudaStreamGraphFireAndForget);
#else
    inner<<<1, 1>>>();
#endif
}

template <typename Work> static cudaGraphExec_t captured(cudaStream_t stream, unsigned long long flags, Work work)
{
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    work();
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&runnable, graph, flags);
    cudaGraphUpload(runnable, stream);
    return runnable;
}

int main()
{
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    auto graph = captured(stream, cudaGraphInstantiateFlagDeviceLaunch, [=] { inner<<<1, 1, 0, stream>>>(); });
    cudaGraphLaunch(captured(stream, 0, [=] { outer<<<1, 1, 0, stream>>>(graph); }), stream);
    return cudaStreamSynchronize(stream) != cudaSuccess || cudaGetLastError() != cudaSuccess;
}
