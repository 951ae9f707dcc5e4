#include "source/monitor/inputs.h"

#include <fcntl.h>
#include <unistd.h>

#include "source/monitor/own_node.h"

/* Of a step: a GPU that is this busy uses energy, and a load this far above the clients' is not
 * theirs. */
enum { CLEAR_WORK_PERCENT = 25 };

enum card_state { CARD_AWAKE, CARD_RESTING, CARD_ASLEEP };

void monitor_inputs_open(struct monitor_inputs *inputs, const struct monitor_request *request,
                         struct process_table *processes, const char *sys)
{
    const struct device *device = request->device;
    *inputs = (struct monitor_inputs){
        .device = *device,
        .sys = sys,
        .may_keep_awake = request->may_keep_awake,
        .processes = processes,
        .clients = {.device = &inputs->device,
                    .address = link_name(path_of("%s/device", device->card_sysfs).text)},
        .node = -1,
    };
}

bool monitor_inputs_search(struct monitor_inputs *inputs, int64_t now_ns, struct error *error)
{
    bool is_new = inputs->searched_at != inputs->processes->refreshes;
    bool searched = is_new || process_table_refresh(inputs->processes, now_ns, error);
    inputs->searched_at = inputs->processes->refreshes;
    return searched;
}

static void close_node(struct monitor_inputs *inputs)
{
    if (inputs->node < 0)
        return;
    close(inputs->node);
    inputs->node = -1;
    inputs->gaps.expected_closings++;
}

static void read_memory(struct monitor_inputs *inputs)
{
    if (inputs->node < 0)
        inputs->node = open(inputs->device.render_node, O_RDONLY | O_CLOEXEC);
    own_node_read_memory(inputs->node, inputs->device.gpu.driver, &inputs->reading);
}

/*
 * A client of our own names the engine classes even when the GPU has no other, and dates the clock
 * that the first cycles of a newcomer are measured against.
 */
static void meet_card(struct monitor_inputs *inputs, int64_t now_ns)
{
    const struct device *device = &inputs->device;
    struct fdinfo info;
    read_memory(inputs);
    inputs->has_memory = value_known(inputs->reading.gauges[GAUGE_MEMORY_TOTAL]);
    if (fdinfo_read(&info, inputs->processes->proc, inputs->processes->own_pid, inputs->node))
        engine_classes_learn(&inputs->clients.classes, &info, now_ns);
    pmu_open(&inputs->pmu, inputs->sys, &device->gpu, inputs->may_keep_awake ? inputs->node : -1,
             &inputs->clients.classes);
    sensors_find(&inputs->sensors, device->card_sysfs);
    residency_find(&inputs->residency, device->card_sysfs);
    energy_open_gpu(&inputs->gpu_energy, inputs->sys, device);
    energy_open_package(&inputs->package_energy, inputs->sys, device);
    inputs->has_met_card = true;
}

static enum card_state state_of(const struct monitor_inputs *inputs, struct value asleep_percent,
                                int64_t now_ns)
{
    if (value_as_real(asleep_percent) > 0)
        return CARD_ASLEEP;
    return now_ns < inputs->doze.rest_until_ns ? CARD_RESTING : CARD_AWAKE;
}

static void take_glance(struct monitor_inputs *inputs, enum card_state state, int64_t now_ns)
{
    struct reading *glance = &inputs->glance;
    *glance = (struct reading){0};
    if (state == CARD_AWAKE)
        sensors_read(&inputs->sensors, now_ns, glance);
    if (state == CARD_ASLEEP)
        glance->gauges[GAUGE_FREQUENCY] = value_integer(0);
    if (state == CARD_ASLEEP && *inputs->sensors.gauges[GAUGE_MEDIA_FREQUENCY].text)
        glance->gauges[GAUGE_MEDIA_FREQUENCY] = value_integer(0);
}

void monitor_inputs_glance(struct monitor_inputs *inputs, int64_t now_ns)
{
    enum card_state state = state_of(inputs, doze_asleep_percent(&inputs->device), now_ns);
    inputs->has_glanced = state == CARD_AWAKE && inputs->has_met_card;
    if (inputs->has_glanced)
        take_glance(inputs, state, now_ns);
}

static void read_card(struct monitor_inputs *inputs, enum card_state state)
{
    struct reading *reading = &inputs->reading;
    const struct reading *glance = &inputs->glance;
    if (state == CARD_AWAKE && !inputs->has_met_card)
        meet_card(inputs, reading->end_ns);
    else if (state == CARD_AWAKE && inputs->has_memory)
        read_memory(inputs);
    if (state != CARD_AWAKE || !value_known(reading->gauges[GAUGE_MEMORY_TOTAL]))
        close_node(inputs);

    if (!inputs->has_glanced)
        take_glance(inputs, state, reading->end_ns);
    inputs->has_glanced = false;
    for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++)
        if (value_known(glance->gauges[gauge]))
            reading->gauges[gauge] = glance->gauges[gauge];
    reading_add_throttle_reasons(reading, glance->throttle_reasons);
    reading->sensor_count = glance->sensor_count;
    memcpy(reading->sensors, glance->sensors, sizeof reading->sensors);
}

static double awake_percent(struct monitor_inputs *inputs, enum card_state state)
{
    const struct reading *reading = &inputs->reading;
    if (state == CARD_AWAKE)
        return residency_awake_percent(&inputs->residency, reading->end_ns - reading->start_ns);
    residency_skip(&inputs->residency);
    return state == CARD_ASLEEP ? 0 : NAN;
}

/* The load is not told by class, so a class in which the clients show nothing may have it all. */
static void add_loads(const struct reading *loads, struct reading *whole)
{
    bool is_unexplained = reading_busiest(loads) > reading_busiest(whole) + CLEAR_WORK_PERCENT;
    for (size_t i = 0; i < whole->engine_count && is_unexplained; i++)
        if (value_as_real(whole->engines[i].busy_percent) == 0)
            whole->engines[i].busy_percent = value_unknown();
    for (size_t i = 0; i < loads->engine_count && whole->engine_count < ENGINES_MAX; i++)
        whole->engines[whole->engine_count++] = loads->engines[i];
}

/* Replaces the sums of the clients with the GPU's own figures, or else says what they may lack. */
static void complete_engines(struct monitor_inputs *inputs, enum card_state state)
{
    struct reading *reading = &inputs->reading, whole = *reading;
    bool has_loads = inputs->glance.engine_count > 0;
    bool is_whole = pmu_read(&inputs->pmu, whole.engines, whole.engine_count) || has_loads;
    if (has_loads)
        add_loads(&inputs->glance, &whole);
    struct witness witness = {is_whole ? reading_busiest(&whole) : awake_percent(inputs, state),
                              is_whole, inputs->may_keep_awake};
    gaps_assess(&inputs->gaps, &inputs->clients, inputs->processes, witness, reading);
    /* The processes are shared with the copy, and so keep their marks. */
    if (is_whole)
        *reading = whole;
}

/* Any file of a sleeping card would wake it. RAPL's are the processor's. */
static void read_energy(struct monitor_inputs *inputs, enum card_state state)
{
    struct reading *reading = &inputs->reading;
    if (state != CARD_AWAKE && !gpu_is_integrated(&inputs->device.gpu)) {
        energy_skip(&inputs->gpu_energy);
        energy_skip(&inputs->package_energy);
        return;
    }
    struct energy_step step = {reading->start_ns, reading->end_ns,
                               reading_busiest(reading) >= CLEAR_WORK_PERCENT};
    reading->gauges[GAUGE_GPU_ENERGY] = energy_read(&inputs->gpu_energy, step);
    reading->gauges[GAUGE_PACKAGE_ENERGY] = energy_read(&inputs->package_energy, step);
}

static bool is_unused(const struct monitor_inputs *inputs, enum card_state state)
{
    const struct reading *reading = &inputs->reading;
    if (state == CARD_ASLEEP || inputs->clients.clients.count || reading_busiest(reading) > 0)
        return false;
    bool clocks_stand = value_as_real(reading->gauges[GAUGE_FREQUENCY]) == 0 &&
                        !(value_as_real(reading->gauges[GAUGE_MEDIA_FREQUENCY]) > 0);
    return state == CARD_RESTING || clocks_stand || inputs->glance.engine_count > 0;
}

bool monitor_inputs_read(struct monitor_inputs *inputs, int64_t now_ns, struct error *error)
{
    struct reading *reading = &inputs->reading;
    *reading = (struct reading){
        .start_ns = reading->end_ns ? reading->end_ns : now_ns,
        .end_ns = now_ns,
        .gauges[GAUGE_ASLEEP] = doze_asleep_percent(&inputs->device),
        .processes = reading->processes,
    };
    enum card_state state = state_of(inputs, reading->gauges[GAUGE_ASLEEP], now_ns);
    /* Before fdinfo, since reading that wakes an xe GPU and so raises its frequency. */
    read_card(inputs, state);
    struct client_step step = {
        .follows_search = inputs->processes->refreshes == inputs->read_at + 1,
        .spares_gpu = state == CARD_ASLEEP && strcmp(inputs->device.gpu.driver, "xe") == 0,
    };
    inputs->read_at = inputs->processes->refreshes;
    if (!client_table_read(&inputs->clients, inputs->processes, step, reading, error))
        return false;
    complete_engines(inputs, state);
    read_energy(inputs, state);
    doze_note(&inputs->doze, &inputs->device, is_unused(inputs, state), now_ns);
    return true;
}

void monitor_inputs_close(struct monitor_inputs *inputs)
{
    close_node(inputs);
    array_free(&inputs->clients.clients);
    pmu_close(&inputs->pmu);
    energy_close(&inputs->gpu_energy);
    energy_close(&inputs->package_energy);
    array_free(&inputs->reading.processes);
}
