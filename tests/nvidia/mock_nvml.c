/*
 * A mock of NVML. $MOCK_GPUS lists its GPUs as BUS or BUS:PCI_ID, by default "c1". All have steady
 * readings, and the last has the process that $MOCK_PID or the file $MOCK_PID_FILE names.
 * $MOCK_NVML picks a situation.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/clock.h"
#include "mock_injection.h"
#include "source/nvidia/nvml.h"

#define MOCK(name, ...)                                                                            \
    __attribute__((visibility("default"))) enum nvml_result name(__VA_ARGS__);                     \
    enum nvml_result name(__VA_ARGS__)
#define UNUSED __attribute__((unused))
#define GPU UNUSED nvml_device device

/* The counter of energy and the figures of processes are renewed in steps. */
enum { WATTS = 250, ENERGY_STEP_US = 100000, USE_STEP_US = 167000, TURNING_POINT_US = 500000 };
enum { VERSION_MISMATCH = 25 };

static struct nvml_gpu {
    uint32_t bus, pci_id;
} gpus[8];
static uint32_t gpu_count;
static uint64_t started_us;

static bool is(const char *situation)
{
    const char *chosen = getenv("MOCK_NVML");
    return chosen && strcmp(chosen, situation) == 0;
}

static uint64_t now_us(void)
{
    return (uint64_t)(clock_read_ns(CLOCK_REALTIME) / NS_PER_US);
}

static bool has_turned(const char *situation, uint64_t time_us)
{
    return is(situation) && time_us > started_us + TURNING_POINT_US;
}

static enum nvml_result tell(uint32_t *answer, uint32_t number)
{
    *answer = number;
    return has_turned("lost", now_us()) ? NVML_GPU_IS_LOST : NVML_SUCCESS;
}

static uint32_t client(nvml_device device)
{
    char text[16] = "";
    const char *pid = getenv("MOCK_PID"), *path = getenv("MOCK_PID_FILE");
    FILE *file = path ? fopen(path, "re") : NULL;
    if (file) {
        pid = fgets(text, sizeof text, file);
        fclose(file);
    }
    return pid && device == &gpus[gpu_count - 1] ? (uint32_t)strtoul(pid, NULL, 10) : 0;
}

__attribute__((visibility("default"))) const char *nvmlErrorString(enum nvml_result result);

const char *nvmlErrorString(UNUSED enum nvml_result result)
{
    return "mock failure";
}

MOCK(nvmlInit_v2, void)
{
    mock_inject("MOCK_NVML_INJECTION");
    const char *list = getenv("MOCK_GPUS");
    started_us = now_us();
    for (char *at = (char *)(list ? list : "c1"); *at && gpu_count < LENGTH(gpus); gpu_count++) {
        gpus[gpu_count].bus = (uint32_t)strtoul(at, &at, 16);
        gpus[gpu_count].pci_id = *at == ':' ? (uint32_t)strtoul(at + 1, &at, 16) : 0x2330;
    }
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetCount_v2, uint32_t *count)
{
    return tell(count, gpu_count);
}

MOCK(nvmlDeviceGetHandleByIndex_v2, uint32_t index, nvml_device *device)
{
    *device = &gpus[index];
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetHandleByPciBusId_v2, const char *address, nvml_device *device)
{
    for (*device = gpus; *device < gpus + gpu_count; ++*device)
        if ((*device)->bus == strtoul(strchr(address, ':') + 1, NULL, 16))
            return NVML_SUCCESS;
    return NVML_NOT_FOUND;
}

MOCK(nvmlDeviceGetPciInfo_v3, GPU, struct nvml_pci *pci)
{
    *pci = (struct nvml_pci){.bus = device->bus, .ids = device->pci_id << 16 | 0x10de};
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetName, GPU, char *name, uint32_t size)
{
    snprintf(name, size, "Mock GPU");
    return NVML_SUCCESS;
}

MOCK(nvmlSystemGetDriverVersion, char *version, uint32_t size)
{
    snprintf(version, size, "580.65.06");
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetUUID, GPU, char *uuid, uint32_t size)
{
    snprintf(uuid, size, "GPU-ab%02x5678-0000-0000-0000-000000000000", device->bus);
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetMinorNumber, GPU, uint32_t *minor)
{
    return tell(minor, (uint32_t)(device - gpus));
}

MOCK(nvmlDeviceGetClockInfo, GPU, UNUSED int clock, uint32_t *mhz)
{
    return tell(mhz, 1500);
}

MOCK(nvmlDeviceGetMaxClockInfo, GPU, UNUSED int clock, uint32_t *mhz)
{
    return tell(mhz, 2000);
}

/* Like a driver to come, it lacks the functions that NVML 13 deprecates. */
MOCK(nvmlDeviceGetTemperatureV, GPU, struct nvml_temperature *temperature)
{
    temperature->celsius = 61;
    return getenv("MOCK_NO_THERMOMETER")       ? NVML_NOT_SUPPORTED
           : temperature->version == 0x100000c ? NVML_SUCCESS
                                               : (enum nvml_result)VERSION_MISMATCH;
}

MOCK(nvmlDeviceGetCurrentClocksEventReasons, GPU, uint64_t *bits)
{
    *bits = 0x01 | 0x04; /* idle, and at the power cap */
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetFieldValues, GPU, UNUSED int count, struct nvml_field *field)
{
    field->type = NVML_UNSIGNED;
    field->narrow = field->id == 186 ? WATTS * 1000 : field->id == 82 ? 72 : 0;
    field->result = is("pascal") ? NVML_NOT_SUPPORTED : NVML_SUCCESS;
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetPowerUsage, GPU, uint32_t *milliwatts)
{
    return tell(milliwatts, 180000);
}

MOCK(nvmlDeviceGetTotalEnergyConsumption, GPU, uint64_t *millijoules)
{
    *millijoules = now_us() / ENERGY_STEP_US * (ENERGY_STEP_US * WATTS / 1000);
    return is("pascal") ? NVML_NOT_SUPPORTED : NVML_SUCCESS;
}

MOCK(nvmlDeviceGetMemoryInfo_v2, GPU, struct nvml_memory *memory)
{
    memory->total_bytes = UINT64_C(80) << 30;
    memory->used_bytes = UINT64_C(5) << 30;
    return memory->version == 0x2000028 ? NVML_SUCCESS : (enum nvml_result)VERSION_MISMATCH;
}

MOCK(nvmlDeviceGetNumFans, GPU, uint32_t *count)
{
    return tell(count, 2);
}

MOCK(nvmlDeviceGetFanSpeed_v2, GPU, uint32_t fan, uint32_t *percent)
{
    return tell(percent, 30 + fan);
}

MOCK(nvmlDeviceGetUtilizationRates, GPU, struct nvml_utilization *use)
{
    bool is_idle =
        is("transcode") || has_turned("burst", now_us()) || (is("alone") && !client(device));
    return tell(&use->gpu_percent, is_idle ? 0 : 80);
}

MOCK(nvmlDeviceGetEncoderUtilization, GPU, uint32_t *percent, uint32_t *period_us)
{
    *period_us = USE_STEP_US;
    return is("transcode") ? tell(percent, 95) : NVML_NOT_SUPPORTED;
}

MOCK(nvmlDeviceGetDecoderUtilization, GPU, uint32_t *percent, uint32_t *period_us)
{
    *period_us = USE_STEP_US;
    return is("transcode") ? tell(percent, 40) : NVML_NOT_SUPPORTED;
}

MOCK(nvmlDeviceGetComputeRunningProcesses_v2, GPU, uint32_t *count, struct nvml_process *processes)
{
    *processes = (struct nvml_process){.pid = client(device), .memory_bytes = UINT64_C(3) << 30};
    return tell(count, processes->pid != 0);
}

/* A process that both computes and draws is in both lists. */
MOCK(nvmlDeviceGetGraphicsRunningProcesses_v2, GPU, uint32_t *count, struct nvml_process *processes)
{
    return nvmlDeviceGetComputeRunningProcesses_v2(device, count, processes);
}

/* As in driver 535.54, whose entries are too long. */
MOCK(nvmlDeviceGetComputeRunningProcesses_v3, GPU, uint32_t *count, struct nvml_process *processes)
{
    memset(processes, 0x55, 2 * sizeof *processes);
    return tell(count, 2);
}

MOCK(nvmlDeviceGetProcessUtilization, GPU, struct nvml_process_use *uses, uint32_t *count,
     uint64_t since_us)
{
    uint64_t looked_us = now_us() / USE_STEP_US * USE_STEP_US;
    if (has_turned("burst", looked_us))
        looked_us = started_us + TURNING_POINT_US;
    *uses = (struct nvml_process_use){client(device), looked_us,
                                      .sm_percent = is("neighbour") ? 10 : 70};
    if (is("transcode"))
        *uses = (struct nvml_process_use){uses->pid, looked_us, .encoder_percent = 90,
                                          .decoder_percent = 35};
    return uses->pid && looked_us > since_us ? tell(count, 1) : NVML_NOT_FOUND;
}
