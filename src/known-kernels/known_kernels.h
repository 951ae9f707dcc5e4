/* What doctor's self-test knows of the program that runs its kernels. */
#pragma once

#include <stdint.h>

#define KNOWN_KERNELS_PROGRAM "gpuprof-known-kernels"

/* Keeps every execution unit at work, and touches no memory. */
#define KNOWN_SPIN "spin"
/* A launch reads KNOWN_COPY_BYTES and writes as many, in passes over buffers that no cache holds.
 */
#define KNOWN_COPY "copy"
#define KNOWN_BUFFER_BYTES (UINT64_C(256) << 20)
#define KNOWN_COPY_BYTES (8 * KNOWN_BUFFER_BYTES)

/* Its arguments are a PCI address and one of these. It fails where OpenCL has no such device. */
#define KNOWN_KERNELS_FIND "find"
#define KNOWN_KERNELS_RUN "run"
