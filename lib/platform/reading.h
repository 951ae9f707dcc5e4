/* One look of the device monitor: what happened since the look before. */
#pragma once

#include "base/array.h"
#include "base/value.h"

/* Stored by number: add at the end. */
enum gauge {
    GAUGE_FREQUENCY,           /* Hz, at one moment of the span */
    GAUGE_REQUESTED_FREQUENCY, /* Hz, likewise */
    GAUGE_TEMPERATURE,         /* degrees Celsius, likewise */
    GAUGE_THROTTLED,           /* 0 or 100, likewise */
    GAUGE_GPU_ENERGY,          /* joules used during the span */
    GAUGE_PACKAGE_ENERGY,      /* the same for the CPU package that holds an integrated GPU */
    GAUGE_MEMORY_USED,         /* bytes of the card's own memory, at one moment */
    GAUGE_MEMORY_TOTAL,        /* bytes, likewise */
    GAUGE_ASLEEP,              /* 0 or 100, likewise: whether the GPU is suspended */
    GAUGE_MEDIA_FREQUENCY,     /* Hz, likewise, where the video engines have their own clock */
    /* The percentage of the span that engine use may lack. */
    GAUGE_MISSED,  /* for clients that ended before their work was read */
    GAUGE_HIDDEN,  /* for clients that cannot be seen */
    GAUGE_OVERDUE, /* for work that the driver has yet to credit */
    GAUGE_COUNT,
};

enum { ENGINES_MAX = 12, REGIONS_MAX = 8, SHORT_NAME_SIZE = 24, PROCESS_NAME_SIZE = 64 };
enum { SENSORS_MAX = 16, USER_NAME_SIZE = 33, CONTAINER_NAME_SIZE = 33 };

/* Stored by number: add at the end. */
enum sensor_kind {
    SENSOR_TEMPERATURE, /* degrees Celsius */
    SENSOR_FAN_RPM,
    SENSOR_FAN_PERCENT, /* of its top speed */
    SENSOR_KIND_COUNT,
};

/* Its unit, as a column names it. */
const char *sensor_unit(enum sensor_kind kind);

/* A fan, or a thermometer other than that of GAUGE_TEMPERATURE. */
struct sensor_reading {
    enum sensor_kind kind;
    char label[SHORT_NAME_SIZE]; /* "vram", "junction", "fan1" */
    struct value value;
};

/*
 * An engine class. Some drivers credit a long job only when it leaves the engine, so one reading
 * may pass 100 percent. It is kept so, for sums over longer times to be right.
 */
struct engine_reading {
    char name[SHORT_NAME_SIZE]; /* "render", "copy", "video", "video-enhance", "compute", ... */
    uint32_t capacity;          /* engines in the class */
    struct value busy_percent;  /* of the span, with the capacity applied */
};

struct memory_reading {
    char region[SHORT_NAME_SIZE]; /* "system0", "vram0" */
    struct value total_bytes, resident_bytes;
};

/* All clients of one process together. */
struct process_reading {
    uint32_t pid;
    char name[PROCESS_NAME_SIZE];
    char user[USER_NAME_SIZE];           /* a name, or else the number; "" when unknown */
    char container[CONTAINER_NAME_SIZE]; /* a short id or a name; "" when none is known */
    bool profiled;                       /* the profiled command or one of its descendants */
    bool is_overdue; /* it seems to run a job that the driver has yet to credit */
    struct value busy_percent[ENGINES_MAX]; /* in the order of the reading's engines */
    size_t region_count;
    struct memory_reading memory[REGIONS_MAX];
};

/* In a zeroed reading everything is unknown. */
struct reading {
    int64_t start_ns, end_ns;
    struct value gauges[GAUGE_COUNT];
    char throttle_reasons[96]; /* "pl1,thermal" */
    size_t sensor_count;
    struct sensor_reading sensors[SENSORS_MAX];
    size_t engine_count;
    struct engine_reading engines[ENGINES_MAX];
    /*
     * In a row only: each class's busy time that was credited during it, whenever in the capture
     * the work was done. Unlike the percentage it is never withheld, so it adds up over rows.
     */
    double credited_ns[ENGINES_MAX];
    double busiest_credited_ns; /* likewise, and in a window only */
    ARRAY(struct process_reading) processes;
};

/* Finds a region among the first `*count`, or adds it. NULL when there is no room. */
struct memory_reading *region_named(struct memory_reading regions[REGIONS_MAX], size_t *count,
                                    const char *name);

/* Finds a sensor of the reading, or adds it with an unknown value. NULL when there is no room. */
struct sensor_reading *sensor_named(struct reading *reading, enum sensor_kind kind,
                                    const char *label);

/* Stores a class over the one of its name, or adds it. ENGINES_MAX when there is no room. */
size_t reading_place_engine(struct reading *reading, const struct engine_reading *engine);

/* NULL when it is not listed. */
struct process_reading *reading_find_process(const struct reading *reading, uint32_t pid);

/* Adds those of "pl1,thermal" that it lacks. */
void reading_add_throttle_reasons(struct reading *reading, const char *reasons);

/* The percentage of the busiest engine class; 0 when none is known. */
double reading_busiest(const struct reading *reading);

/* The percentage of the engine class that it used most; 0 when none is known. */
double process_busiest(const struct process_reading *process);

/* The same for the profiled processes together, and for all the others together. */
double usage_of_command(const struct reading *usage);
double usage_of_others(const struct reading *usage);
