/* What any DRM driver says of one client in /proc/PID/fdinfo/FD. */
#pragma once

#include "recording/reading.h"

/* Each figure is an integer, or unknown when the driver does not give it. */
struct fdinfo_engine {
    char name[SHORT_NAME_SIZE];
    uint32_t capacity;
    struct value busy_ns, cycles, total_cycles;
};

struct fdinfo {
    char driver[32];  /* "" when this is no DRM client, or the kernel is too old to say */
    char address[32]; /* "" when the GPU is not a PCI device */
    struct value client_id;
    bool has_active_memory; /* the GPU has yet to finish a job that uses it */
    size_t engine_count, region_count;
    struct fdinfo_engine engines[ENGINES_MAX];
    struct memory_reading memory[REGIONS_MAX];
};

/* Takes any bytes. Lines that it does not understand are skipped, as the format asks. */
void fdinfo_parse(struct fdinfo *info, const char *text, size_t size);

/* False when the process or its descriptor is gone. */
bool fdinfo_read(struct fdinfo *info, const char *proc, uint32_t pid, int fd);

/* One name for a class whatever the driver: "rcs" gives "render". Others stay as they are. */
const char *engine_class_name(const char *name);

/* The same for a class as xe numbers them; NULL for one that we do not know. */
const char *engine_class_numbered(size_t number);

/* Orders classes for display: render, copy, video, video-enhance, compute, then the rest. */
int engine_class_compare(const char *left, const char *right);
