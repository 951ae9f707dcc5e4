#include "output/trace/events.h"

#include "base/clock.h"

void event_add_time(struct line *line, const char *before, int64_t ns)
{
    int64_t fraction = llabs(ns % NS_PER_US);
    line_add(line, before);
    line_add_number(line, ns < 0 ? "-" : "", llabs(ns / NS_PER_US));
    line_add(line, fraction < 10 ? ".0" : ".");
    line_add_number(line, fraction < 100 ? "0" : "", fraction);
}

static void open_event(struct line *line, const char *phase, struct lane lane, const char *name)
{
    line_add(line, ",\n{\"ph\":\"");
    line_add(line, phase);
    line_add_number(line, "\",\"pid\":", lane.pid);
    line_add_number(line, ",\"tid\":", lane.tid);
    json_line_add(line, ",\"name\":", json_object_new_string(name));
}

static void close_event(struct line *line, struct json_object *arguments)
{
    if (arguments)
        json_line_add(line, ",\"args\":", arguments);
    line_add(line, "}");
}

void event_name_gpu(struct line *line, int64_t pid, const char *name)
{
    line_add_number(line, "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":", pid);
    json_line_add(line, ",\"args\":{\"name\":", json_object_new_string(name));
    line_add(line, "}}");
}

void event_name_process(struct line *line, int64_t pid, const char *name)
{
    open_event(line, "M", (struct lane){pid, pid}, "process_name");
    json_line_add(line, ",\"args\":{\"name\":", json_object_new_string(name));
    line_add(line, "}}");
}

void event_name_lane(struct line *line, struct lane lane, const char *name)
{
    open_event(line, "M", lane, "thread_name");
    json_line_add(line, ",\"args\":{\"name\":", json_object_new_string(name));
    line_add(line, "}}");
    open_event(line, "M", lane, "thread_sort_index");
    line_add_number(line, ",\"args\":{\"sort_index\":", lane.tid);
    line_add(line, "}}");
}

void event_slice(struct line *line, struct lane lane, const char *name, int64_t start_ns,
                 int64_t end_ns, struct json_object *arguments)
{
    open_event(line, "X", lane, name);
    event_add_time(line, ",\"ts\":", start_ns);
    event_add_time(line, ",\"dur\":", end_ns - start_ns);
    close_event(line, arguments);
}

void event_instant(struct line *line, struct lane lane, const char *name, int64_t ns,
                   struct json_object *arguments)
{
    open_event(line, "i", lane, name);
    event_add_time(line, ",\"s\":\"t\",\"ts\":", ns);
    close_event(line, arguments);
}

void event_arrow(struct line *line, const char *name, uint64_t id, struct lane from,
                 int64_t from_ns, struct lane to, int64_t to_ns)
{
    open_event(line, "s", from, name);
    line_add_number(line, ",\"cat\":\"program\",\"id\":", (int64_t)id);
    event_add_time(line, ",\"ts\":", from_ns);
    close_event(line, NULL);
    open_event(line, "f", to, name);
    line_add_number(line, ",\"cat\":\"program\",\"id\":", (int64_t)id);
    event_add_time(line, ",\"bp\":\"e\",\"ts\":", to_ns);
    close_event(line, NULL);
}
