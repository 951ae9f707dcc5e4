#include "source/oa/sleep_watch.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "source/library.h"

#define LOGIND "org.freedesktop.login1"
#define LOGIND_PATH "/org/freedesktop/login1"
#define LOGIND_MANAGER LOGIND ".Manager"
#define RETRY_NS (500 * NS_PER_MS)

struct sd_bus_message;
struct sd_bus_slot;
struct sd_bus_error;

typedef int bus_handler(struct sd_bus_message *message, void *watch, struct sd_bus_error *error);

static struct {
    int (*open_system)(struct sd_bus **bus);
    int (*match_signal)(struct sd_bus *bus, struct sd_bus_slot **slot, const char *sender,
                        const char *path, const char *interface, const char *member,
                        bus_handler *on_signal, bus_handler *on_installed, void *watch);
    int (*call)(struct sd_bus *bus, struct sd_bus_slot **slot, const char *destination,
                const char *path, const char *interface, const char *member, bus_handler *on_reply,
                void *watch, const char *types, ...);
    int (*process)(struct sd_bus *bus, struct sd_bus_message **unhandled);
    struct sd_bus *(*close)(struct sd_bus *bus);
    int (*read)(struct sd_bus_message *message, char type, void *value);
    int (*is_error)(struct sd_bus_message *message, const char *name);
    const char *(*destination)(struct sd_bus_message *message);
} sd;

/* libsystemd has had them all since version 241. */
static const struct library_function functions[] = {
    {"sd_bus_open_system", &sd.open_system},
    {"sd_bus_match_signal_async", &sd.match_signal},
    {"sd_bus_call_method_async", &sd.call},
    {"sd_bus_process", &sd.process},
    {"sd_bus_close_unref", &sd.close},
    {"sd_bus_message_read_basic", &sd.read},
    {"sd_bus_message_is_method_error", &sd.is_error},
    {"sd_bus_message_get_destination", &sd.destination},
};

void sleep_watch_allow(struct sleep_watch *watch)
{
    if (watch->lock >= 0)
        close(watch->lock);
    watch->lock = -1;
}

/* logind refuses the lock while a sleep is under way, whose announcement we may have missed. */
static int take_lock(struct sd_bus_message *reply, void *context, struct sd_bus_error *error)
{
    (void)error;
    struct sleep_watch *watch = context;
    watch->is_sleep_time = sd.is_error(reply, LOGIND ".OperationInProgress") > 0;
    watch->retry_ns = watch->is_sleep_time ? clock_now_ns() + RETRY_NS : 0;
    int lock;
    if (sd.read(reply, 'h', &lock) > 0) {
        sleep_watch_allow(watch);
        watch->lock = fcntl(lock, F_DUPFD_CLOEXEC, 0); /* the reply closes its own */
    }
    return 0;
}

static void ask_for_lock(struct sleep_watch *watch)
{
    watch->retry_ns = 0;
    sd.call(watch->bus, NULL, LOGIND, LOGIND_PATH, LOGIND_MANAGER, "Inhibit", take_lock, watch,
            "ssss", "sleep", "gpuprof", "Closing the GPU's counters", "delay");
}

/* The bus checks the sender of a broadcast only, and anyone may send us a signal directly. */
static int take_announcement(struct sd_bus_message *signal, void *context,
                             struct sd_bus_error *error)
{
    (void)error;
    struct sleep_watch *watch = context;
    int begins;
    if (sd.destination(signal) || sd.read(signal, 'b', &begins) <= 0)
        return 0;
    watch->is_sleep_time = begins;
    if (!begins)
        ask_for_lock(watch);
    return 0;
}

/* No call waits for its answer, so a bus that hangs cannot hold up the counters. */
void sleep_watch_open(struct sleep_watch *watch)
{
    *watch = (struct sleep_watch){.lock = -1};
    if (!library_load("libsystemd.so.0", functions, LENGTH(functions)) ||
        sd.open_system(&watch->bus) < 0)
        return;
    sd.match_signal(watch->bus, NULL, LOGIND, LOGIND_PATH, LOGIND_MANAGER, "PrepareForSleep",
                    take_announcement, NULL, watch);
    ask_for_lock(watch);
}

bool sleep_watch_poll(struct sleep_watch *watch)
{
    if (!watch->bus)
        return false;
    if (watch->retry_ns && clock_now_ns() >= watch->retry_ns)
        ask_for_lock(watch);
    int result;
    while ((result = sd.process(watch->bus, NULL)) > 0)
        continue;
    if (result < 0)
        sleep_watch_close(watch);
    return watch->is_sleep_time;
}

void sleep_watch_close(struct sleep_watch *watch)
{
    sleep_watch_allow(watch);
    if (watch->bus)
        sd.close(watch->bus);
    *watch = (struct sleep_watch){.lock = -1};
}
