#include "probe/common/frames.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "probe/common/handles.h"

struct window {
    struct handle_entry entry;
    span_name name;
    uint64_t frames;
    int64_t presented_ns;
};

static struct handle_table windows;

static span_name name_window(void)
{
    static uint32_t count;
    char text[256];
    snprintf(text, sizeof text, "%.200s/%u", program_invocation_short_name, ++count);
    return channel_name(text);
}

void frames_present(const void *handle, int64_t end_ns, struct drawing_device device)
{
    books_lock();
    struct window *window = handles_find_or_add(&windows, handle, sizeof *window);
    if (window) {
        window->name = window->name ? window->name : name_window();
        bool has_time = window->frames && window->presented_ns < end_ns;
        channel_send_span(&(struct span){.kind = SPAN_FRAME,
                                         .name = window->name,
                                         .thread = channel_thread(),
                                         .start_ns = has_time ? window->presented_ns : end_ns,
                                         .end_ns = end_ns,
                                         .id = ++window->frames,
                                         .device = device.name,
                                         .address = device.address});
        window->presented_ns = end_ns;
    } else {
        channel_drop();
    }
    books_unlock();
}

void frames_forget(const void *handle)
{
    books_lock();
    free(handles_take(&windows, handle));
    books_unlock();
}
