#include "source/monitor/clients.h"

#include "base/text.h"

/* These open or keep a node on behalf of the program that really uses it. */
static const char *const brokers[] = {"systemd-logind", "elogind", "elogind-daemon", "seatd"};

/* Of the processes that hold a client, the one with the strongest claim is credited. */
enum claim { CLAIM_INIT, CLAIM_BROKER, CLAIM_ORDINARY, CLAIM_PROFILED };

static enum claim claim_of(const struct process *process)
{
    if (process->pid == 1)
        return CLAIM_INIT;
    for (size_t i = 0; i < LENGTH(brokers); i++)
        if (strcmp(process->name, brokers[i]) == 0)
            return CLAIM_BROKER;
    return process->profiled ? CLAIM_PROFILED : CLAIM_ORDINARY;
}

static bool is_on_device(const struct device *device, const struct process_table *processes,
                         uint32_t pid, int fd, const struct fdinfo *info)
{
    if (*info->address)
        return strcmp(info->address, device->gpu.address) == 0;
    struct path node = process_open_file(processes, pid, fd);
    return *node.text && (strcmp(node.text, device->card_node) == 0 ||
                          strcmp(node.text, device->render_node) == 0);
}

static struct client *client_with_id(struct client_table *table, uint64_t id)
{
    ARRAY_FOREACH (client, &table->clients)
        if (client->id == id)
            return client;
    struct client *client = array_append(&table->clients);
    if (client)
        *client = (struct client){.id = id, .is_newborn = true};
    return client;
}

static void note_holder(struct client *client, struct process *process, int fd)
{
    if (client->owner && claim_of(process) <= claim_of(client->owner))
        return;
    client->owner = process;
    client->pid = process->pid;
    client->fd = fd;
}

static bool read_descriptor(struct client_table *table, const struct process_table *processes,
                            struct process *process, int fd, bool is_fresh, int64_t now_ns)
{
    struct fdinfo info;
    if (!fdinfo_read(&info, processes->proc, process->pid, fd) ||
        !is_on_device(table->device, processes, process->pid, fd, &info))
        return true;
    engine_classes_learn(&table->classes, &info, now_ns);
    /* Where the driver gives no id, each descriptor has to pass for a client of its own. */
    uint64_t id = value_known(info.client_id) ? info.client_id.integer
                                              : ~((uint64_t)process->pid << 32 | (uint32_t)fd);
    struct client *client = client_with_id(table, id);
    if (!client)
        return false;
    client->is_newborn &= is_fresh;
    if (!client->owner)
        client->info = info;
    note_holder(client, process, fd);
    return true;
}

/* A sleeping GPU's clients stay as they were last read. */
static void recall_descriptor(struct client_table *table, const struct process_table *processes,
                              struct process *process, int fd)
{
    ARRAY_FOREACH (client, &table->clients)
        if (client->pid == process->pid && client->fd == fd &&
            *process_open_file(processes, process->pid, fd).text)
            note_holder(client, process, fd);
}

static bool find_clients(struct client_table *table, const struct process_table *processes,
                         struct process *process, struct client_step step, int64_t now_ns)
{
    bool is_fresh = step.follows_search && process->nodes_are_fresh;
    ARRAY_FOREACH (node, &process->node_fds) {
        if (*node->address && strcmp(node->address, table->address.text) != 0)
            continue;
        if (step.spares_gpu)
            recall_descriptor(table, processes, process, node->fd);
        else if (!read_descriptor(table, processes, process, node->fd, is_fresh, now_ns))
            return false;
    }
    return true;
}

/* One that was hard at work probably went on so. Any other may have done all its work at the end.
 */
static void note_departure(struct client_losses *losses, const struct client *client)
{
    bool was_steady = client->steps > 1 && client->busiest_percent > 0;
    losses->departures++;
    losses->last_percent += was_steady ? client->busiest_percent : 100;
    losses->overdue_ns = MAX(losses->overdue_ns, client->overdue_ns);
}

static void drop_closed_clients(struct client_table *table)
{
    for (size_t i = table->clients.count; i-- > 0;) {
        if (table->clients.items[i].owner)
            continue;
        note_departure(&table->losses, &table->clients.items[i]);
        table->clients.items[i] = table->clients.items[--table->clients.count];
    }
}

/* The sum of what is known, or unknown when nothing is. */
static void add_to(struct value *sum, struct value part)
{
    if (!value_known(*sum))
        *sum = part;
    else if (part.kind == VALUE_INTEGER)
        sum->integer += part.integer;
    else if (part.kind == VALUE_REAL)
        sum->real += part.real;
}

static struct process_reading *
reading_for(struct reading *reading, const struct process_table *processes, struct process *owner)
{
    struct process_reading *process = reading_find_process(reading, owner->pid);
    if (process)
        return process;
    const struct identity *identity = process_identity(processes, owner);
    process = identity ? array_append(&reading->processes) : NULL;
    if (process) {
        process->pid = owner->pid;
        process->profiled = owner->profiled;
        TEXT_SET(process->name, owner->name);
        TEXT_SET(process->user, identity->user);
        TEXT_SET(process->container, identity->container);
    }
    return process;
}

static void add_memory(struct process_reading *process, const struct fdinfo *info)
{
    for (size_t i = 0; i < info->region_count; i++) {
        const struct memory_reading *part = &info->memory[i];
        struct memory_reading *sum =
            region_named(process->memory, &process->region_count, part->region);
        if (!sum)
            continue;
        add_to(&sum->total_bytes, part->total_bytes);
        add_to(&sum->resident_bytes, part->resident_bytes);
    }
}

static void credit(struct client_table *table, struct client *client,
                   struct process_reading *process, struct reading *reading)
{
    struct engine_step step = {reading->end_ns - reading->start_ns, client->is_newborn};
    struct value busy_percent[ENGINES_MAX] = {0};
    engine_counters_advance(&client->counters, &table->classes, &client->info, step, busy_percent);
    client->steps++;
    client->busiest_percent = 0;
    for (size_t i = 0; i < table->classes.count; i++) {
        add_to(&process->busy_percent[i], busy_percent[i]);
        add_to(&reading->engines[i].busy_percent, busy_percent[i]);
        client->busiest_percent = fmax(client->busiest_percent, value_as_real(busy_percent[i]));
        if (client->info.engine_count && !value_known(busy_percent[i]))
            table->losses.last_percent = 100;
    }
}

/* The engines' clock may stop or restart in sleep, so no step is measured across it. */
static void credit_nothing(struct engine_classes *classes, struct client *client,
                           struct process_reading *process)
{
    client->busiest_percent = 0;
    for (size_t i = 0; i < classes->count; i++) {
        add_to(&process->busy_percent[i], value_real(0));
        client->counters.total_cycles[i] = value_unknown();
    }
}

static void list_engines(struct client_table *table, bool spares_gpu, struct reading *reading)
{
    bool is_unused = spares_gpu || !table->clients.count;
    reading->engine_count = table->classes.count;
    for (size_t i = 0; i < reading->engine_count; i++) {
        struct engine_reading *engine = &reading->engines[i];
        struct engine_class *class = &table->classes.items[i];
        TEXT_SET(engine->name, class->name);
        engine->capacity = class->capacity;
        engine->busy_percent = is_unused ? value_real(0) : value_unknown();
        if (spares_gpu)
            class->total_cycles = 0;
    }
}

bool client_table_read(struct client_table *table, struct process_table *processes,
                       struct client_step step, struct reading *reading, struct error *error)
{
    table->losses = (struct client_losses){0};
    ARRAY_FOREACH (client, &table->clients) {
        client->owner = NULL;
        client->is_newborn = false;
    }
    ARRAY_FOREACH (process, &processes->processes)
        if (process->node_fds.count && !process->is_our_copy &&
            !find_clients(table, processes, process, step, reading->end_ns))
            return fail_no_memory(error);
    drop_closed_clients(table);

    list_engines(table, step.spares_gpu, reading);
    reading->processes.count = 0;
    ARRAY_FOREACH (client, &table->clients) {
        struct process_reading *process = reading_for(reading, processes, client->owner);
        if (!process)
            return fail_no_memory(error);
        if (step.spares_gpu)
            credit_nothing(&table->classes, client, process);
        else
            credit(table, client, process, reading);
        add_memory(process, &client->info);
    }
    return true;
}
