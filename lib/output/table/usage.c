/* The sensors, engines and processes of a row. */
#include <inttypes.h>

#include "base/unit.h"
#include "output/table/table.h"

static bool print_sensors(const struct terminal *terminal, const struct reading *usage,
                          struct error *error)
{
    static const struct grid_column columns[] = {{NULL, GRID_LEFT, GRID_CUT},
                                                 {NULL, GRID_QUANTITY, GRID_KEEP}};
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    grid_add_line(&grid, STYLE_PLAIN, "");
    grid_add_line(&grid, STYLE_BOLD, "Sensors");
    for (const struct sensor_reading *sensor = usage->sensors;
         sensor < usage->sensors + usage->sensor_count; sensor++) {
        grid_add(&grid, STYLE_PLAIN, "  %s", sensor->label);
        struct value value = sensor->kind == SENSOR_FAN_RPM
                                 ? value_rounded(value_as_real(sensor->value))
                                 : sensor->value;
        grid_add(&grid, STYLE_BOLD, "%s",
                 quantity_text(value, unit_find(sensor_unit(sensor->kind))).text);
    }
    return grid_print(&grid, terminal, error);
}

static bool print_engines(const struct terminal *terminal, const struct reading *usage,
                          struct error *error)
{
    static const struct grid_column columns[] = {{NULL, GRID_LEFT, GRID_CUT},
                                                 {NULL, GRID_QUANTITY, GRID_KEEP},
                                                 {NULL, GRID_LEFT, GRID_DROP}};
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    grid_add_line(&grid, STYLE_PLAIN, "");
    grid_add_line(&grid, STYLE_BOLD, "Engines");
    for (const struct engine_reading *engine = usage->engines;
         engine < usage->engines + usage->engine_count; engine++) {
        if (engine->capacity > 1)
            grid_add(&grid, STYLE_PLAIN, "  %s (%" PRIu32 ")", engine->name, engine->capacity);
        else
            grid_add(&grid, STYLE_PLAIN, "  %s", engine->name);
        grid_add(&grid, STYLE_BOLD, "%s",
                 quantity_text(engine->busy_percent, unit_find("percent")).text);
        grid_add(&grid, STYLE_ACCENT, "%s", table_bar(terminal, engine->busy_percent).text);
    }
    return grid_print(&grid, terminal, error);
}

static struct quantity resident_memory(const struct process_reading *process)
{
    uint64_t bytes = 0;
    bool is_known = false;
    for (const struct memory_reading *memory = process->memory;
         memory < process->memory + process->region_count; memory++) {
        if (memory->resident_bytes.kind != VALUE_INTEGER)
            continue;
        bytes += memory->resident_bytes.integer;
        is_known = true;
    }
    return is_known ? quantity_size(bytes) : (struct quantity){"-"};
}

static bool print_processes(const struct terminal *terminal, const struct reading *usage,
                            struct error *error)
{
    struct grid_column columns[5 + ENGINES_MAX] = {
        {"Processes", GRID_LEFT, GRID_CUT},
        {"pid", GRID_RIGHT, GRID_KEEP},
        {"resident", GRID_QUANTITY, GRID_DROP},
    };
    struct grid grid = {.columns = columns, .column_count = 3};
    for (size_t i = 0; i < usage->engine_count; i++)
        columns[grid.column_count++] =
            (struct grid_column){usage->engines[i].name, GRID_QUANTITY, GRID_DROP};
    bool has_users = false, has_containers = false;
    ARRAY_FOREACH (process, &usage->processes) {
        has_users |= *process->user != '\0';
        has_containers |= *process->container != '\0';
    }
    if (has_users)
        columns[grid.column_count++] = (struct grid_column){"user", GRID_LEFT, GRID_DROP};
    if (has_containers)
        columns[grid.column_count++] = (struct grid_column){"container", GRID_LEFT, GRID_DROP};
    ARRAY_FOREACH (process, &usage->processes) {
        grid_add(&grid, process->profiled ? STYLE_BOLD : STYLE_PLAIN, "  %s%s", process->name,
                 process->profiled ? " (profiled)" : "");
        grid_add(&grid, STYLE_PLAIN, "%" PRIu32, process->pid);
        grid_add(&grid, STYLE_PLAIN, "%s", resident_memory(process).text);
        for (size_t i = 0; i < usage->engine_count; i++)
            grid_add(&grid, STYLE_PLAIN, "%s",
                     quantity_text(process->busy_percent[i], unit_find("percent")).text);
        if (has_users)
            grid_add(&grid, STYLE_PLAIN, "%s", process->user);
        if (has_containers)
            grid_add(&grid, STYLE_PLAIN, "%s", process->container);
    }
    fputc('\n', terminal->out);
    return grid_print(&grid, terminal, error);
}

bool table_print_usage(const struct terminal *terminal, const struct reading *usage,
                       struct error *error)
{
    return (usage->sensor_count == 0 || print_sensors(terminal, usage, error)) &&
           (usage->engine_count == 0 || print_engines(terminal, usage, error)) &&
           (usage->processes.count == 0 || print_processes(terminal, usage, error));
}
