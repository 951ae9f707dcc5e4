/* The part of NVML that gpuprof uses. It comes with NVIDIA's driver and is loaded at run time. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct nvml_gpu *nvml_device;

enum nvml_result {
    NVML_SUCCESS = 0,
    NVML_NOT_SUPPORTED = 3,
    NVML_NOT_FOUND = 6,
    NVML_GPU_IS_LOST = 15,
};

enum { NVML_CLOCK_SM = 1, NVML_TEMPERATURE_GPU = 0 };

/* The first member of some structures, which tells NVML their form. */
#define NVML_VERSION(name, number) ((uint32_t)sizeof(struct nvml_##name) | UINT32_C(number) << 24)

struct nvml_temperature {
    uint32_t version;
    int sensor, celsius;
};

struct nvml_memory {
    uint32_t version;
    uint64_t total_bytes, reserved_bytes, free_bytes, used_bytes;
};

enum nvml_field_id { NVML_FIELD_MEMORY_CELSIUS = 82, NVML_FIELD_INSTANT_MILLIWATTS = 186 };
enum nvml_type {
    NVML_DOUBLE,
    NVML_UNSIGNED,
    NVML_ULONG,
    NVML_ULONG_LONG,
    NVML_LONG_LONG,
    NVML_INT
};

struct nvml_field {
    uint32_t id, scope;
    int64_t wall_us, latency_us;
    enum nvml_type type;
    enum nvml_result result;
    union {
        double real;
        uint32_t narrow;
        uint64_t wide;
    };
};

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

    /* A driver may lack any of the rest, so they are called through NVML_ASK(). */
    enum nvml_result (*driver_version)(char *, uint32_t size);
    enum nvml_result (*name)(nvml_device, char *, uint32_t size);
    enum nvml_result (*uuid)(nvml_device, char *, uint32_t size);
    enum nvml_result (*minor)(nvml_device, uint32_t *);
    enum nvml_result (*clock_mhz)(nvml_device, int clock, uint32_t *);
    enum nvml_result (*max_clock_mhz)(nvml_device, int clock, uint32_t *);
    enum nvml_result (*temperature)(nvml_device, struct nvml_temperature *);
    enum nvml_result (*old_celsius)(nvml_device, int sensor, uint32_t *);
    enum nvml_result (*fields)(nvml_device, int count, struct nvml_field *);
    enum nvml_result (*memory)(nvml_device, struct nvml_memory *);
    enum nvml_result (*fan_count)(nvml_device, uint32_t *);
    enum nvml_result (*fan_percent)(nvml_device, uint32_t fan, uint32_t *);
    enum nvml_result (*milliwatts)(nvml_device, uint32_t *);
    enum nvml_result (*millijoules)(nvml_device, uint64_t *);
    enum nvml_result (*throttle_reasons)(nvml_device, uint64_t *);
    enum nvml_result (*utilization)(nvml_device, struct nvml_utilization *);
    enum nvml_result (*encoder_percent)(nvml_device, uint32_t *, uint32_t *period_us);
    enum nvml_result (*decoder_percent)(nvml_device, uint32_t *, uint32_t *period_us);
    nvml_process_lister *compute_processes, *graphics_processes;
    enum nvml_result (*process_use)(nvml_device, struct nvml_process_use *, uint32_t *count,
                                    uint64_t since_wall_us);
};

#define NVML_ASK(nvml, function, ...)                                                              \
    ((nvml)->function ? (nvml)->function(__VA_ARGS__) : NVML_NOT_SUPPORTED)

/* Loads and starts it, once in a process, and finds the GPU at a PCI address. */
const struct nvml *nvml_open(const char *address, nvml_device *device, struct error *error);
