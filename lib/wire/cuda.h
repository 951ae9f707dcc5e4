/* How the recorder tells the library inside a CUDA program what to do. */
#pragma once

#define CUDA_INJECTION_FILE "libgpuprof-cuda.so"
#define CUDA_PRODUCER "cuda"

/* "1": replay each kernel for its exact counters. */
#define CUDA_COUNTERS_VARIABLE "GPUPROF_CUDA_COUNTERS"
