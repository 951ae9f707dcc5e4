/* The part of NVML that gpuprof uses. It comes with NVIDIA's driver and is loaded at run time. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct nvml_gpu *nvml_device;

enum nvml_result {
    NVML_SUCCESS = 0,
    NVML_NOT_SUPPORTED = 3,
    NVML_NOT_FOUND = 6,
};

enum { NVML_CLOCK_SM = 1, NVML_TEMPERATURE_GPU = 0 };

struct nvml_pci {
    char short_address[16];
    uint32_t domain, bus, slot;
    uint32_t ids; /* the device's above the vendor's */
    uint32_t subsystem_ids;
    char address[32];
};

struct nvml_utilization {
    uint32_t gpu_percent, memory_percent;
};

struct nvml_process {
    uint32_t pid;
    uint64_t memory_bytes; /* UINT64_MAX: unknown */
    uint32_t gpu_instance, compute_instance;
};

struct nvml_process_use {
    uint32_t pid;
    uint64_t wall_us;
    uint32_t sm_percent, memory_percent, encoder_percent, decoder_percent;
};

typedef enum nvml_result nvml_process_lister(nvml_device, uint32_t *count, struct nvml_process *);

struct nvml {
    enum nvml_result (*init)(void);
    const char *(*explain)(enum nvml_result);
    enum nvml_result (*count)(uint32_t *);
    enum nvml_result (*by_index)(uint32_t, nvml_device *);
    enum nvml_result (*by_address)(const char *, nvml_device *);
    enum nvml_result (*pci)(nvml_device, struct nvml_pci *);
    enum nvml_result (*name)(nvml_device, char *, uint32_t size);
    enum nvml_result (*uuid)(nvml_device, char *, uint32_t size);
    enum nvml_result (*minor)(nvml_device, uint32_t *);
    enum nvml_result (*clock_mhz)(nvml_device, int clock, uint32_t *);
    enum nvml_result (*max_clock_mhz)(nvml_device, int clock, uint32_t *);
    enum nvml_result (*celsius)(nvml_device, int sensor, uint32_t *);
    enum nvml_result (*millijoules)(nvml_device, uint64_t *);
    enum nvml_result (*throttle_reasons)(nvml_device, uint64_t *);
    enum nvml_result (*utilization)(nvml_device, struct nvml_utilization *);
    nvml_process_lister *compute_processes, *graphics_processes;
    enum nvml_result (*process_use)(nvml_device, struct nvml_process_use *, uint32_t *count,
                                    uint64_t since_wall_us);
};

/* Loads and starts it, once in a process, and finds the GPU at a PCI address. */
const struct nvml *nvml_open(const char *address, nvml_device *device, struct error *error);
