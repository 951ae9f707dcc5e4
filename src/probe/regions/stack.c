#include "probe/regions/stack.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <unistd.h>

#include "base/clock.h"
#include "probe/regions/thread_counters.h"

enum { DEPTH_MAX = 128, SHOWN_NAME_SIZE = 48 };

struct open_region {
    span_name name;
    uintptr_t domain;
    bool is_settled; /* it has been sent, or began before a fork, so that the parent sends it */
    int64_t start_ns;
    struct counter_snapshot *start_counts; /* kept for the next region at this depth */
    char shown_name[SHOWN_NAME_SIZE];
};

struct thread {
    LIST_ENTRY(thread) link;
    uint32_t id;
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

static void send_region(struct thread *thread, const struct open_region *region, int64_t end_ns)
{
    if (region->is_settled)
        return;
    struct span span = {.kind = SPAN_REGION,
                        .name = region->name,
                        .thread = thread->id,
                        .start_ns = region->start_ns,
                        .end_ns = end_ns};
    if (thread == current && thread->counters && region->start_counts)
        thread_counters_end(thread->counters, region->start_counts, &span);
    channel_send_span(&span);
    channel_count_open(-1);
}

static void warn_of_open_regions(const struct thread *thread, size_t from, const char *when)
{
    for (size_t i = from; i < depth_of(thread) && i < DEPTH_MAX; i++)
        if (!thread->stack[i].is_settled)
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

static void leave_open_regions(struct thread *thread, const char *when)
{
    if (!regions_end_with_their_thread) {
        warn_of_open_regions(thread, 0, when);
        return;
    }
    int64_t end_ns = clock_now_ns();
    for (size_t depth = MIN(depth_of(thread), DEPTH_MAX); depth-- > 0;) {
        send_region(thread, &thread->stack[depth], end_ns);
        thread->stack[depth].is_settled = true;
    }
}

static void end_thread(void *thread)
{
    leave_open_regions(thread, "its thread ended");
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
    leave_open_regions(thread, "the program ended");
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
    current->id = (uint32_t)gettid();
    for (size_t i = 0; i < DEPTH_MAX; i++)
        current->stack[i].is_settled = true;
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
    current->id = channel_thread();
    pthread_setspecific(thread_key, current);
    lock_threads();
    LIST_INSERT_HEAD(&threads, current, link);
    unlock_threads();
    return current;
}

static void begin(struct thread *thread, const char *name, uintptr_t domain)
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
    region->domain = domain;
    region->is_settled = false;
    if (thread_counters_wanted())
        thread_counters_begin(&thread->counters, &region->start_counts);
    region->start_ns = clock_now_ns();
    /* Last, since a thread that ends the process sends what it finds open. */
    channel_count_open(1);
    set_depth(thread, depth + 1);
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
    send_region(thread, &thread->stack[depth - 1], end_ns);
    warn_of_open_regions(thread, depth, "the one around it ended");
    set_depth(thread, depth - 1);
}

static void pop(struct thread *thread, uintptr_t domain)
{
    int64_t end_ns = clock_now_ns();
    size_t depth = depth_of(thread), place = depth;
    while (depth <= DEPTH_MAX && place > 0 && thread->stack[place - 1].domain != domain)
        place--;
    if (place == 0) {
        channel_warn(WARN_UNMATCHED_END, "a range was ended on a thread where none was open; that "
                                         "end, and any other like it, is ignored");
        return;
    }
    if (depth <= DEPTH_MAX) {
        struct open_region ended = thread->stack[place - 1];
        send_region(thread, &ended, end_ns);
        memmove(&thread->stack[place - 1], &thread->stack[place], (depth - place) * sizeof ended);
        thread->stack[depth - 1] = ended;
    }
    set_depth(thread, depth - 1);
}

#define ON_THIS_THREAD(action, ...)                                                                \
    do {                                                                                           \
        int saved_errno = errno;                                                                   \
        struct thread *thread = this_thread();                                                     \
        if (thread)                                                                                \
            action(thread, __VA_ARGS__);                                                           \
        errno = saved_errno;                                                                       \
    } while (0)

static const char *or_unnamed(const char *name)
{
    return name && *name ? name : "(unnamed)";
}

void stack_push(const char *name, uintptr_t domain)
{
    ON_THIS_THREAD(begin, or_unnamed(name), domain);
}

void stack_pop(uintptr_t domain)
{
    ON_THIS_THREAD(pop, domain);
}

void stack_end(const char *name)
{
    ON_THIS_THREAD(end, or_unnamed(name));
}

size_t stack_depth(uintptr_t domain)
{
    size_t count = 0;
    for (size_t i = 0; current && i < depth_of(current); i++)
        count += i >= DEPTH_MAX || current->stack[i].domain == domain;
    return count;
}
