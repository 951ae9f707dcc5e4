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

static bool note_holder(struct client_table *table, const struct process *process, int fd,
                        const struct fdinfo *info)
{
    /* Where the driver gives no id, each descriptor has to pass for a client of its own. */
    uint64_t id = value_known(info->client_id) ? info->client_id.integer
                                               : ~((uint64_t)process->pid << 32 | (uint32_t)fd);
    struct client *client = client_with_id(table, id);
    if (!client)
        return false;
    client->is_newborn &= process->nodes_are_fresh;
    if (!client->owner)
        client->info = *info;
    if (!client->owner || claim_of(process) > claim_of(client->owner))
        client->owner = process;
    return true;
}

static bool read_descriptors(struct client_table *table, const struct process_table *processes,
                             struct process *process, int64_t now_ns)
{
    size_t kept = 0;
    ARRAY_FOREACH (fd, &process->node_fds) {
        struct fdinfo info;
        if (!fdinfo_read(&info, processes->proc, process->pid, *fd) ||
            !is_on_device(table->device, processes, process->pid, *fd, &info))
            continue;
        process->node_fds.items[kept++] = *fd;
        engine_classes_learn(&table->classes, &info, now_ns);
        if (!note_holder(table, process, *fd, &info))
            return false;
    }
    process->node_fds.count = kept;
    return true;
}

static void drop_closed_clients(struct client_table *table)
{
    for (size_t i = table->clients.count; i-- > 0;)
        if (!table->clients.items[i].owner)
            table->clients.items[i] = table->clients.items[--table->clients.count];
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

static struct process_reading *reading_for(struct reading *reading, const struct process *owner)
{
    ARRAY_FOREACH (process, &reading->processes)
        if (process->pid == owner->pid)
            return process;
    struct process_reading *process = array_append(&reading->processes);
    if (process) {
        process->pid = owner->pid;
        process->profiled = owner->profiled;
        TEXT_SET(process->name, owner->name);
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

static bool credit(const struct engine_classes *classes, struct client *client,
                   struct reading *reading)
{
    struct process_reading *process = reading_for(reading, client->owner);
    if (!process)
        return false;
    struct engine_step step = {reading->end_ns - reading->start_ns, client->is_newborn};
    struct value busy_percent[ENGINES_MAX] = {0};
    engine_counters_advance(&client->counters, classes, &client->info, step, busy_percent);
    for (size_t i = 0; i < classes->count; i++) {
        add_to(&process->busy_percent[i], busy_percent[i]);
        add_to(&reading->engines[i].busy_percent, busy_percent[i]);
    }
    add_memory(process, &client->info);
    return true;
}

bool client_table_read(struct client_table *table, struct process_table *processes,
                       struct reading *reading, struct error *error)
{
    ARRAY_FOREACH (client, &table->clients) {
        client->owner = NULL;
        client->is_newborn = false;
    }
    ARRAY_FOREACH (process, &processes->processes)
        if (!process->is_our_copy && !read_descriptors(table, processes, process, reading->end_ns))
            return fail_no_memory(error);
    drop_closed_clients(table);

    reading->engine_count = table->classes.count;
    for (size_t i = 0; i < reading->engine_count; i++) {
        struct engine_reading *engine = &reading->engines[i];
        TEXT_SET(engine->name, table->classes.items[i].name);
        engine->capacity = table->classes.items[i].capacity;
        engine->busy_percent = table->clients.count ? value_unknown() : value_real(0);
    }
    reading->processes.count = 0;
    ARRAY_FOREACH (client, &table->clients)
        if (!credit(&table->classes, client, reading))
            return fail_no_memory(error);
    return true;
}
