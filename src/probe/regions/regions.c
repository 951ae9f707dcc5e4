/* libgpuprof: each thread keeps a stack of open regions, and one that ends is sent as a span. */
#pragma GCC visibility push(default)
#include "probe/regions/gpuprof.h"
#pragma GCC visibility pop

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "base/clock.h"
#include "probe/channel/channel.h"
#include "probe/regions/thread_counters.h"

enum { DEPTH_MAX = 128, SHOWN_NAME_SIZE = 48 };

const char channel_producer[] = "regions";
const struct warning channel_unfinished = {
    .id = WARN_UNMATCHED_BEGIN,
    .message =
        "regions were still open when their process or the capture ended; they are left out"};

struct open_region {
    span_name name;
    bool is_inherited; /* it began before a fork, so the parent reports it */
    int64_t start_ns;
    struct counter_snapshot *start_counts; /* kept for the next region at this depth */
    char shown_name[SHOWN_NAME_SIZE];
};

struct thread {
    LIST_ENTRY(thread) link;
    _Atomic size_t depth; /* may pass DEPTH_MAX; read by whichever thread ends the process */
    struct thread_counters *counters;
    struct open_region stack[DEPTH_MAX];
};

static LIST_HEAD(, thread) threads;
static pthread_mutex_t threads_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t setup_once = PTHREAD_ONCE_INIT;
static pthread_key_t thread_key;
static __thread struct thread *current __attribute__((tls_model("initial-exec")));

static void lock_threads(void)
{
    pthread_mutex_lock(&threads_lock);
}

static void unlock_threads(void)
{
    pthread_mutex_unlock(&threads_lock);
}

static size_t depth_of(const struct thread *thread)
{
    return atomic_load_explicit(&thread->depth, memory_order_acquire);
}

static void set_depth(struct thread *thread, size_t depth)
{
    atomic_store_explicit(&thread->depth, depth, memory_order_release);
}

static void warn_of_open_regions(const struct thread *thread, size_t from, const char *when)
{
    for (size_t i = from; i < depth_of(thread) && i < DEPTH_MAX; i++)
        if (!thread->stack[i].is_inherited)
            channel_warn(WARN_UNMATCHED_BEGIN,
                         "the region '%.*s' was still open when %s; it is left out, as is any "
                         "other that never ended",
                         SHOWN_NAME_SIZE - 1, thread->stack[i].shown_name, when);
}

static void free_thread(struct thread *thread)
{
    LIST_REMOVE(thread, link);
    for (size_t i = 0; i < DEPTH_MAX; i++)
        free(thread->stack[i].start_counts);
    thread_counters_close(thread->counters);
    free(thread);
}

static void end_thread(void *thread)
{
    warn_of_open_regions(thread, 0, "its thread ended");
    lock_threads();
    free_thread(thread);
    unlock_threads();
    current = NULL;
}

__attribute__((destructor)) static void end_process(void)
{
    struct thread *thread;
    lock_threads();
    LIST_FOREACH(thread, &threads, link)
    warn_of_open_regions(thread, 0, "the program ended");
    unlock_threads();
}

/* Only the forking thread lives on, and the counters that it holds still count its parent. */
static void start_afresh_in_child(void)
{
    for (struct thread *thread = LIST_FIRST(&threads), *next; thread; thread = next) {
        next = LIST_NEXT(thread, link);
        if (thread != current)
            free_thread(thread);
    }
    unlock_threads();
    if (!current)
        return;
    for (size_t i = 0; i < DEPTH_MAX; i++)
        current->stack[i].is_inherited = true;
    thread_counters_close(current->counters);
    current->counters = NULL;
}

static void set_up(void)
{
    pthread_key_create(&thread_key, end_thread);
    pthread_atfork(lock_threads, unlock_threads, start_afresh_in_child);
}

static struct thread *this_thread(void)
{
    if (current)
        return current;
    pthread_once(&setup_once, set_up);
    current = calloc(1, sizeof *current);
    if (!current) {
        channel_warn(WARN_DROPPED_EVENTS, "a thread's regions were dropped for lack of memory");
        return NULL;
    }
    pthread_setspecific(thread_key, current);
    lock_threads();
    LIST_INSERT_HEAD(&threads, current, link);
    unlock_threads();
    return current;
}

static void begin(struct thread *thread, const char *name)
{
    size_t depth = depth_of(thread);
    if (depth >= DEPTH_MAX) {
        channel_warn(
            WARN_UNMATCHED_BEGIN,
            "the region '%s' lies deeper than %d others, and is left out; is an end missing?", name,
            DEPTH_MAX);
        set_depth(thread, depth + 1);
        return;
    }
    struct open_region *region = &thread->stack[depth];
    span_name number = channel_name(name);
    if (number != region->name)
        memcpy(region->shown_name, name, strnlen(name, SHOWN_NAME_SIZE - 1) + 1);
    region->name = number;
    region->is_inherited = false;
    set_depth(thread, depth + 1);
    channel_count_open(1);
    if (thread_counters_wanted())
        thread_counters_begin(&thread->counters, &region->start_counts);
    region->start_ns = clock_now_ns();
}

static void send_region(struct thread *thread, const struct open_region *region, int64_t end_ns)
{
    struct span span = {.kind = SPAN_REGION,
                        .name = region->name,
                        .thread = channel_thread(),
                        .start_ns = region->start_ns,
                        .end_ns = end_ns};
    if (thread->counters && region->start_counts)
        thread_counters_end(thread->counters, region->start_counts, &span);
    channel_send_span(&span);
    channel_count_open(-1);
}

static void end(struct thread *thread, const char *name)
{
    int64_t end_ns = clock_now_ns();
    size_t depth = depth_of(thread);
    if (depth > DEPTH_MAX) {
        set_depth(thread, depth - 1);
        return;
    }
    span_name number = channel_name(name);
    while (depth > 0 && thread->stack[depth - 1].name != number)
        depth--;
    if (depth == 0) {
        channel_warn(WARN_UNMATCHED_END,
                     "the region '%s' was ended on a thread where it was not open; that end, and "
                     "any other like it, is ignored",
                     name);
        return;
    }
    if (!thread->stack[depth - 1].is_inherited)
        send_region(thread, &thread->stack[depth - 1], end_ns);
    warn_of_open_regions(thread, depth, "the one around it ended");
    set_depth(thread, depth - 1);
}

static void on_this_thread(void (*action)(struct thread *thread, const char *name),
                           const char *name)
{
    int saved_errno = errno;
    struct thread *thread = this_thread();
    if (thread)
        action(thread, name && *name ? name : "(unnamed)");
    errno = saved_errno;
}

void gpuprof_region_begin(const char *name)
{
    if (channel_active())
        on_this_thread(begin, name);
}

void gpuprof_region_end(const char *name)
{
    if (channel_active())
        on_this_thread(end, name);
}
