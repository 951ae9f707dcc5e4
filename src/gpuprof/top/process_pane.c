/* The table of the processes that use the GPU. */
#include "analysis/usage/usage.h"
#include "base/text.h"
#include "base/unit.h"
#include "gpuprof/top/command_line.h"
#include "gpuprof/top/view.h"

enum { PID_WIDTH = 7, NAME_WIDTH = 16, BUSY_WIDTH = 8, MEMORY_WIDTH = 10, HEADING_LINES = 2 };
enum { USER_WIDTH = 9, CONTAINER_WIDTH = 13, COMMAND_MIN_WIDTH = 20, COMMAND_GAP = 2 };
enum process_order { ORDER_OF_USE, ORDER_OF_MEMORY, ORDER_OF_PID, ORDER_OF_NAME, PROCESS_ORDERS };

static const char *const order_names[PROCESS_ORDERS] = {"use", "memory", "pid", "name"};

struct process_columns {
    const struct reading *usage;
    enum process_order order;
    ARRAY(const struct process_reading *) processes;
    int name_width, user_width, container_width; /* each with its space; 0: no column */
    bool has_use;                                /* of the busiest class, in place of each class */
    bool has_command;
    int64_t seen_boot_ns;
    size_t engine_count; /* that there is room for */
    /* Those that have a column, the fullest first. */
    struct memory_reading regions[REGIONS_MAX];
    size_t region_count;
};

static const struct reading *usage_shown(const struct view *view)
{
    const struct row *row = history_row(&view->history);
    return row ? row->usage : NULL;
}

int processes_height(const struct view *view)
{
    const struct reading *usage = usage_shown(view);
    return usage ? HEADING_LINES + (int)MAX(usage->processes.count, 1) : 0;
}

static struct value bytes_of(const struct memory_reading *memory)
{
    return value_known(memory->resident_bytes) ? memory->resident_bytes : memory->total_bytes;
}

/* The larger comes first. */
static double weight_of(const struct process_reading *process, const struct process_columns *table)
{
    if (table->order == ORDER_OF_USE)
        return process_busiest(process);
    double bytes = 0;
    for (size_t i = 0; table->order == ORDER_OF_MEMORY && i < process->region_count; i++)
        bytes = fmax(bytes, value_as_real(bytes_of(&process->memory[i])));
    return bytes;
}

static int compare_processes(const void *left_item, const void *right_item, void *context)
{
    const struct process_columns *table = context;
    const struct process_reading *left = *(const struct process_reading *const *)left_item;
    const struct process_reading *right = *(const struct process_reading *const *)right_item;
    int order = table->order == ORDER_OF_NAME
                    ? strcasecmp(left->name, right->name)
                    : COMPARE(weight_of(right, table), weight_of(left, table));
    return order ? order : COMPARE(left->pid, right->pid);
}

static int compare_regions(const void *left, const void *right)
{
    return COMPARE(value_as_real(((const struct memory_reading *)right)->resident_bytes),
                   value_as_real(((const struct memory_reading *)left)->resident_bytes));
}

/* A region that nobody uses gets no column. */
static void note_regions(struct process_columns *table, const struct process_reading *process)
{
    for (size_t i = 0; i < process->region_count; i++) {
        double bytes = value_as_real(bytes_of(&process->memory[i]));
        struct memory_reading *region =
            bytes > 0
                ? region_named(table->regions, &table->region_count, process->memory[i].region)
                : NULL;
        if (region)
            region->resident_bytes = value_real(fmax(value_as_real(region->resident_bytes), bytes));
    }
}

static int column_width(const char *heading, int least)
{
    return MAX((int)text_width(heading) + 2, least);
}

/* "video-enhance" would take the room of two columns. */
static const char *engine_heading(const struct engine_reading *engine)
{
    return strcmp(engine->name, "video-enhance") == 0 ? "enhance" : engine->name;
}

static void widen(int *width, const char *heading, const char *text, int most)
{
    if (*text)
        *width = MIN(MAX(*width, 1 + (int)MAX(text_width(heading), text_width(text))), most);
}

static void note_texts(struct process_columns *table, const struct process_reading *process)
{
    widen(&table->name_width, "name", process->name, NAME_WIDTH);
    widen(&table->user_width, "user", process->user, USER_WIDTH);
    widen(&table->container_width, "container", process->container, CONTAINER_WIDTH);
}

/*
 * Who a process is comes first, then the fullest region, the engines, the other regions and the
 * command line. On a narrow screen the user and the container give way to one engine.
 */
static void fit_columns(struct process_columns *table, int width)
{
    qsort(table->regions, table->region_count, sizeof *table->regions, compare_regions);
    int room = width - PID_WIDTH - table->name_width - (table->has_use ? BUSY_WIDTH : 0);
    size_t regions = MIN(table->region_count, 1);
    room -= regions ? column_width(table->regions[0].region, MEMORY_WIDTH) : 0;
    if (room < table->user_width + table->container_width + BUSY_WIDTH)
        table->user_width = table->container_width = 0;
    room -= table->user_width + table->container_width;
    for (size_t i = 0; !table->has_use && i < table->usage->engine_count; i++) {
        room -= column_width(engine_heading(&table->usage->engines[i]), BUSY_WIDTH);
        table->engine_count += room >= 0;
    }
    for (size_t i = regions; !table->has_use && i < table->region_count; i++) {
        room -= column_width(table->regions[i].region, MEMORY_WIDTH);
        regions += room >= 0;
    }
    table->region_count = regions;
    table->has_command &= table->has_use || room >= COMMAND_MIN_WIDTH;
}

static void draw_column_names(const struct process_columns *table, struct pen pen)
{
    pen_right(&pen, STYLE_DIM, PID_WIDTH, "pid");
    pen_left(&pen, STYLE_DIM, table->name_width, " name");
    pen_left(&pen, STYLE_DIM, table->user_width, " user");
    pen_left(&pen, STYLE_DIM, table->container_width, " container");
    if (table->has_use)
        pen_right(&pen, STYLE_DIM, BUSY_WIDTH, "use");
    for (size_t i = 0; i < table->engine_count; i++) {
        const char *heading = engine_heading(&table->usage->engines[i]);
        pen_right(&pen, STYLE_DIM, column_width(heading, BUSY_WIDTH), heading);
    }
    for (size_t i = 0; i < table->region_count; i++) {
        const char *heading = table->regions[i].region;
        pen_right(&pen, STYLE_DIM, column_width(heading, MEMORY_WIDTH), heading);
    }
    if (table->has_command)
        pen_print(&pen, STYLE_DIM, "%*scommand", COMMAND_GAP, "");
}

static struct value bytes_in(const struct process_reading *process, const char *region)
{
    for (size_t i = 0; i < process->region_count; i++)
        if (strcmp(process->memory[i].region, region) == 0)
            return bytes_of(&process->memory[i]);
    return value_unknown();
}

/* Of its busiest class. With some unknown, 0 in the others says nothing. */
static struct value use_of(const struct process_reading *process, const struct reading *usage)
{
    bool is_known = usage->engine_count > 0;
    for (size_t i = 0; i < usage->engine_count; i++)
        is_known &= value_known(process->busy_percent[i]);
    double busiest = process_busiest(process);
    return is_known || busiest > 0 ? value_real(busiest) : value_unknown();
}

static void draw_busy(struct pen *pen, enum style quiet, int width, struct value busy)
{
    pen_right(pen, value_as_real(busy) > 0 ? STYLE_PLAIN : quiet, width,
              quantity_text(busy, unit_find("percent")).text);
}

static void draw_process(const struct process_columns *table, const struct process_reading *process,
                         struct pen pen)
{
    enum style quiet = pen.inverse ? STYLE_PLAIN : STYLE_DIM;
    pen_right(&pen, quiet, PID_WIDTH, label("%u", process->pid).text);
    pen_left(&pen, process->profiled ? STYLE_BOLD : STYLE_PLAIN, table->name_width,
             label(" %s", process->name).text);
    pen_left(&pen, quiet, table->user_width,
             label(" %s", *process->user ? process->user : "-").text);
    pen_left(&pen, quiet, table->container_width, label(" %s", process->container).text);
    if (table->has_use)
        draw_busy(&pen, quiet, BUSY_WIDTH, use_of(process, table->usage));
    for (size_t i = 0; i < table->engine_count; i++)
        draw_busy(&pen, quiet, column_width(engine_heading(&table->usage->engines[i]), BUSY_WIDTH),
                  process->busy_percent[i]);
    for (size_t i = 0; i < table->region_count; i++) {
        struct value bytes = bytes_in(process, table->regions[i].region);
        pen_right(&pen, value_as_real(bytes) > 0 ? STYLE_PLAIN : quiet,
                  column_width(table->regions[i].region, MEMORY_WIDTH),
                  bytes.kind == VALUE_INTEGER ? quantity_size(bytes.integer).text : "-");
    }
    if (!table->has_command)
        return;
    struct command_line command = command_line_of(process, table->seen_boot_ns);
    pen_repeat(&pen, quiet, COMMAND_GAP, " ");
    pen_left(&pen, quiet, pen_room(&pen), *command.text ? command.text : "-");
}

static void fill_table(struct process_columns *table, const struct list *list)
{
    if (table->usage->processes.count == 0 ||
        !array_reserve(&table->processes, table->usage->processes.count))
        return;
    ARRAY_FOREACH (process, &table->usage->processes) {
        note_regions(table, process);
        note_texts(table, process);
        if (list_admits(list, label("%u %s %s %s", process->pid, process->name, process->user,
                                    process->container)
                                  .text))
            table->processes.items[table->processes.count++] = process;
    }
    qsort_r(table->processes.items, table->processes.count, sizeof *table->processes.items,
            compare_processes, table);
}

void draw_processes(struct view *view, struct box box)
{
    struct list *list = &view->processes;
    struct process_columns table = {.usage = usage_shown(view),
                                    .has_use = view->shows_commands,
                                    .has_command = !view->replay,
                                    .seen_boot_ns = history_frame(&view->history)->taken_boot_ns,
                                    .order = list->order % PROCESS_ORDERS};
    if (!table.usage)
        return;
    fill_table(&table, list);
    fit_columns(&table, box.width);
    list_fit(list, (int)table.processes.count, box.height - HEADING_LINES);
    /* The order changes with the use, but an open description stays with its process. */
    if (view->overlay != OVERLAY_PROCESS) {
        view->selected_process = table.processes.count ? *table.processes.items[list->cursor]
                                                       : (struct process_reading){0};
        view->selected_boot_ns = table.seen_boot_ns;
    }
    draw_heading(&box, view->processes_have_focus ? STYLE_BOLD : STYLE_PLAIN, "Processes",
                 list_status(list, order_names[table.order]).text);
    if (table.processes.count == 0)
        box_paragraph(&box, STYLE_DIM,
                      *list->filter ? "No process matches." : "No process is seen on this GPU.");
    else
        draw_column_names(&table, pen_at(box_take_top(&box, 1), 0));
    size_t end = (size_t)list->first + (size_t)box.height;
    for (size_t place = (size_t)list->first; place < MIN(table.processes.count, end); place++) {
        struct pen pen = pen_at(box, (int)place - list->first);
        pen.inverse = view->processes_have_focus && (int)place == list->cursor;
        draw_process(&table, table.processes.items[place], pen);
    }
    array_free(&table.processes);
}
