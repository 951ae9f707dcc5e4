#include "source/nvidia/work.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"

/* The driver looks at its processes at least once a second. */
#define HOLD_US UINT64_C(1200000)
/* The two figures lag differently, which over this time cannot make them differ by so much. */
#define COMPARISON_NS (2 * NS_PER_S)
#define UNLISTED_PERCENT 40

enum engine { ENGINE_COMPUTE, ENGINE_ENCODE, ENGINE_DECODE, ENGINE_COUNT };

static const char *const engine_names[ENGINE_COUNT] = {"compute", "encode", "decode"};

static struct value read_engine(const struct nvml_work *work, enum engine engine)
{
    struct nvml_utilization use;
    uint32_t period_us;
    enum nvml_result result =
        engine == ENGINE_COMPUTE ? NVML_ASK(work->nvml, utilization, work->device, &use)
        : engine == ENGINE_ENCODE
            ? NVML_ASK(work->nvml, encoder_percent, work->device, &use.gpu_percent, &period_us)
            : NVML_ASK(work->nvml, decoder_percent, work->device, &use.gpu_percent, &period_us);
    return result == NVML_SUCCESS ? value_real(use.gpu_percent) : value_unknown();
}

static void add_engine(struct reading *reading, enum engine engine, struct value percent)
{
    struct engine_reading *added = &reading->engines[reading->engine_count++];
    *added = (struct engine_reading){.capacity = 1, .busy_percent = percent};
    TEXT_SET(added->name, engine_names[engine]);
}

static struct identity identity_of(const struct nvml_work *work, uint32_t pid)
{
    ARRAY_FOREACH (known, &work->known)
        if (known->pid == pid)
            return known->identity;
    return identity_read("/proc", pid);
}

static void describe(struct process_reading *process, const struct nvml_process *listed,
                     const struct identity *identity)
{
    *process = (struct process_reading){listed->pid, .profiled = pid_descends_from_us(listed->pid)};
    char name[sizeof process->name];
    bool named = file_read_text(path_of("/proc/%u/comm", listed->pid).text, name, sizeof name);
    TEXT_SET(process->name, named ? name : "?");
    TEXT_SET(process->user, identity->user);
    TEXT_SET(process->container, identity->container);
    if (listed->memory_bytes != UINT64_MAX) {
        struct memory_reading *vram =
            region_named(process->memory, &process->region_count, "vram0");
        vram->total_bytes = vram->resident_bytes = value_integer(listed->memory_bytes);
    }
}

static bool read_processes(struct nvml_work *work, struct reading *reading)
{
    struct nvml_processes list;
    __typeof__(work->known) known = {0};
    work->lists_processes = nvml_list_processes(work->nvml, work->device, &list);
    if (!array_reserve(&reading->processes, list.count) || !array_reserve(&known, list.count))
        return false;
    reading->processes.count = known.count = list.count;
    for (uint32_t i = 0; i < list.count; i++) {
        known.items[i] =
            (struct known_process){list.items[i].pid, identity_of(work, list.items[i].pid)};
        describe(&reading->processes.items[i], &list.items[i], &known.items[i].identity);
    }
    array_free(&work->known);
    work->known = known;
    return true;
}

enum news { NEWS_UNTOLD, NEWS_NONE, NEWS_FRESH };

/* An answer is the mean since the time that is asked for, so that follows the answers closely. */
static enum news renew_uses(struct nvml_work *work)
{
    uint64_t now_us = (uint64_t)(clock_read_ns(CLOCK_REALTIME) / NS_PER_US);
    bool is_unbroken = work->asked_wall_us && work->asked_wall_us <= now_us;
    if (!is_unbroken)
        work->newest_wall_us = 0;
    uint64_t since_us = MAX(work->newest_wall_us,
                            (is_unbroken ? work->asked_wall_us : now_us) - NVML_USE_AGE_MAX_US);
    work->asked_wall_us = now_us;
    struct nvml_uses uses;
    if (!nvml_list_uses(work->nvml, work->device, since_us, &uses))
        return NEWS_UNTOLD;
    if (uses.count) {
        work->latest = uses;
        work->newest_wall_us = uses.newest_wall_us;
        return NEWS_FRESH;
    }
    if (now_us > work->newest_wall_us + HOLD_US)
        work->latest.count = 0;
    return NEWS_NONE;
}

/* The driver names only those that worked. */
static double percent_of(const struct nvml_uses *uses, uint32_t pid, enum engine engine)
{
    for (const struct nvml_process_use *use = uses->items; use < uses->items + uses->count; use++)
        if (use->pid == pid)
            return (const uint32_t[]){use->sm_percent, use->encoder_percent,
                                      use->decoder_percent}[engine];
    return 0;
}

static void compare(struct nvml_work *work, double unlisted_percent, int64_t span_ns)
{
    work->unlisted_percent_ns += unlisted_percent * (double)span_ns;
    work->compared_ns += span_ns;
    if (work->compared_ns < COMPARISON_NS)
        return;
    work->has_unlisted |= work->unlisted_percent_ns > UNLISTED_PERCENT * (double)work->compared_ns;
    work->unlisted_percent_ns = 0;
    work->compared_ns = 0;
}

/* Gives each process its share of the reading's last engine, and returns what is left of that. */
static double share_out(const struct nvml_work *work, struct reading *reading, enum engine engine,
                        enum news news)
{
    size_t place = reading->engine_count - 1;
    double whole = reading->engines[place].busy_percent.real, left = whole;
    /* The engine's figure is of this moment. Only in a long reading may a process have had more. */
    bool is_of_its_own =
        news == NEWS_FRESH && reading->end_ns - reading->start_ns > NVML_USE_AGE_MAX_US * NS_PER_US;
    ARRAY_FOREACH (process, &reading->processes) {
        double percent = percent_of(&work->latest, process->pid, engine);
        process->busy_percent[place] = value_real(is_of_its_own ? percent : fmin(percent, whole));
        left -= process->busy_percent[place].real;
    }
    return left;
}

bool nvml_work_read(struct nvml_work *work, struct reading *reading, struct error *error)
{
    if (!read_processes(work, reading))
        return fail_no_memory(error);
    bool has_span = work->asked_wall_us != 0;
    enum news news = work->lists_processes ? renew_uses(work) : NEWS_UNTOLD;
    double unlisted_percent = 0;
    for (enum engine engine = 0; engine < ENGINE_COUNT; engine++) {
        struct value percent = read_engine(work, engine);
        if (!value_known(percent))
            continue;
        add_engine(reading, engine, percent);
        if (news != NEWS_UNTOLD)
            unlisted_percent = fmax(unlisted_percent, share_out(work, reading, engine, news));
    }
    /* One long reading is one look, which proves nothing. */
    if (has_span)
        compare(work, unlisted_percent,
                MIN(reading->end_ns - reading->start_ns, COMPARISON_NS / 4));
    return true;
}

void nvml_work_read_none(struct reading *reading)
{
    reading->processes.count = 0;
    add_engine(reading, ENGINE_COMPUTE, value_real(0));
}

void nvml_work_free(struct nvml_work *work)
{
    array_free(&work->known);
}
