#include "gpuprof/capture/follower.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"
#include "source/scout.h"

/* A driver takes longer than this from being opened to its first work. */
#define JOINING_PERIOD_NS (20 * NS_PER_MS)
#define WATCHING_PERIOD_NS (100 * NS_PER_MS)
/* A GPU with less than this part of the busiest one's work only assisted, as in showing frames. */
#define USED_PART_MIN 0.1
/* A GPU that was added has missed work when that is more than this part of all its work. */
#define MISSED_PART_MAX 0.01

struct followed {
    struct gpu_sources *gpu; /* NULL while it is not measured */
    bool was_tried, has_joined;
    struct value missed_ns;
    struct error refusal;
};

struct follower {
    struct source source;
    struct sources *sources;
    struct scout *scout;
    device_list devices;
    struct gpu_use uses[GPUS_MAX];
    struct followed followed[GPUS_MAX];
};

static struct follower *self(struct source *source)
{
    return CONTAINER_OF(source, struct follower, source);
}

static bool may_join(const struct follower *follower)
{
    return (*follower->sources->gpus.items)->header.may_gain_gpus;
}

static void join(struct follower *follower, size_t number)
{
    struct followed *followed = &follower->followed[number];
    followed->was_tried = true;
    followed->gpu =
        sources_join(follower->sources, &follower->devices.items[number], &followed->refusal);
    followed->has_joined = followed->gpu != NULL;
    scout_look(follower->scout, follower->uses);
    followed->missed_ns = follower->uses[number].busy_ns;
}

static bool drain(struct source *source, struct record_sink *sink, struct error *error)
{
    (void)sink, (void)error;
    struct follower *follower = self(source);
    scout_look(follower->scout, follower->uses);
    for (size_t i = 0; may_join(follower) && i < follower->devices.count; i++)
        if (follower->uses[i].is_held && !follower->followed[i].gpu &&
            !follower->followed[i].was_tried)
            join(follower, i);
    source->due_ns = clock_now_ns() + (may_join(follower) ? JOINING_PERIOD_NS : WATCHING_PERIOD_NS);
    return true;
}

/* Where no work is seen anywhere, or the driver tells none, holding a GPU is all the evidence. */
static bool is_used(const struct follower *follower, size_t number)
{
    double most_ns = 0, own_ns = value_as_real(follower->uses[number].busy_ns);
    for (size_t i = 0; i < follower->devices.count; i++)
        most_ns = fmax(most_ns, value_as_real(follower->uses[i].busy_ns));
    return follower->uses[number].is_held && !(own_ns < USED_PART_MIN * most_ns);
}

static bool warn_of_late_start(struct follower *follower, size_t number, struct error *error)
{
    const struct followed *followed = &follower->followed[number];
    const char *address = followed->gpu->device.gpu.address;
    double missed_ns = value_as_real(followed->missed_ns);
    if (!followed->has_joined ||
        missed_ns <= MISSED_PART_MAX * value_as_real(follower->uses[number].busy_ns))
        return true;
    struct warning warning = {.id = WARN_JOINED_LATE};
    text_append(warning.message, sizeof warning.message,
                "%s was measured only from when the command was seen to use it, and its figures "
                "%s%s of its work; measure with -d %s",
                address, isnan(missed_ns) ? "may lack the start" : "lack ",
                isnan(missed_ns) ? "" : quantity_duration((int64_t)missed_ns).text, address);
    return sources_warn(follower->sources, followed->gpu, &warning, error);
}

static bool warn_of_unmeasured(struct follower *follower, size_t number, struct error *error)
{
    const struct gpu *gpu = &follower->devices.items[number].gpu;
    const struct error *refusal = &follower->followed[number].refusal;
    struct warning warning = {.id = WARN_OTHER_GPU};
    text_append(warning.message, sizeof warning.message,
                "the command used %s (%s), which was not measured; ", gpu->address, gpu->name);
    if (refusal->kind)
        text_append(warning.message, sizeof warning.message, "%s", refusal->message);
    else
        text_append(warning.message, sizeof warning.message, "measure with -d %s, or -d all",
                    gpu->address);
    return sources_warn(follower->sources, NULL, &warning, error);
}

static bool finish(struct source *source, struct record_sink *sink, struct error *error)
{
    struct follower *follower = self(source);
    uint8_t used[GPUS_MAX] = {0};
    bool written = true;
    scout_look(follower->scout, follower->uses);
    for (size_t i = 0; written && i < follower->devices.count; i++) {
        const struct gpu_sources *gpu = follower->followed[i].gpu;
        if (!is_used(follower, i))
            continue;
        if (gpu)
            used[gpu->number] = true;
        written =
            gpu ? warn_of_late_start(follower, i, error) : warn_of_unmeasured(follower, i, error);
    }
    size_t count = follower->sources->gpus.count;
    return written && (!may_join(follower) || count == 1 ||
                       record_write_private(sink, RECORD_USED_GPUS, used, count, error));
}

static void close_source(struct source *source)
{
    scout_close(self(source)->scout);
    array_free(&self(source)->devices);
    free(self(source));
}

struct source *follower_open(struct sources *sources, const device_list *devices,
                             struct error *error)
{
    static const struct source_ops ops = {drain, drain, finish, .close = close_source};
    struct follower *follower = calloc(1, sizeof *follower);
    if (!follower) {
        (void)fail_no_memory(error);
        return NULL;
    }
    follower->source = (struct source){&ops, -1, NEVER_DUE};
    follower->sources = sources;
    if (!array_extend(&follower->devices, devices->items, MIN(devices->count, GPUS_MAX)) ||
        !(follower->scout = scout_open(&follower->devices))) {
        close_source(&follower->source);
        (void)fail_no_memory(error);
        return NULL;
    }
    ARRAY_FOREACH (gpu, &sources->gpus) {
        const struct device *device = devices_at(&follower->devices, (*gpu)->device.gpu.address);
        if (device)
            follower->followed[device - follower->devices.items].gpu = *gpu;
    }
    return &follower->source;
}
