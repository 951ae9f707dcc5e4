#include "probe/timestamps/collector.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/quiet_threads.h"
#include "probe/channel/channel.h"
#include "probe/opencl/commands.h"
#include "probe/timestamps/summary.h"

enum {
    WAITING_BYTES_MAX = 256 << 20,
    LAUNCH_BYTES_MIN = 256 << 10, /* so that at most 1,024 launches wait */
    EXIT_PATIENCE_S = 20,
};

TAILQ_HEAD(launches, stamped_launch);

static struct launches arrivals = TAILQ_HEAD_INITIALIZER(arrivals);
static size_t waiting_bytes;
static bool has_thread;
static pthread_t thread;
static sem_t wake;
static atomic_bool exiting;

static size_t bytes_charged(const struct stamped_launch *launch)
{
    return MAX(stamp_buffer_size(launch->shape), LAUNCH_BYTES_MIN);
}

void collector_cancel(struct stamped_launch *launch)
{
    books_lock();
    waiting_bytes -= bytes_charged(launch);
    books_unlock();
    channel_count_open(-1);
    free(launch);
}

/* A queue that was kept would keep the program's context alive. */
static bool read_back(const struct stamped_launch *launch, uint64_t *words)
{
    cl_command_queue queue = driver.clCreateCommandQueue(launch->context, launch->device, 0, NULL);
    if (!queue)
        return false;
    cl_int status = driver.clEnqueueReadBuffer(
        queue, launch->buffer, CL_TRUE, 0, stamp_buffer_size(launch->shape), words, 0, NULL, NULL);
    driver.clReleaseCommandQueue(queue);
    return status == CL_SUCCESS;
}

static void describe(struct probe_launch *summary, const struct stamped_launch *launch)
{
    char device[256] = "";
    driver.clGetDeviceInfo(launch->device, CL_DEVICE_NAME, sizeof device, device, NULL);
    snprintf(summary->kernel, sizeof summary->kernel, "%s", launch->subject->name);
    snprintf(summary->clock, sizeof summary->clock, "%s of %.120s", launch->twin.clock->name,
             device);
    snprintf(summary->unit_kind, sizeof summary->unit_kind, "%s", launch->twin.clock->unit_kind);
    summary->enqueued_ns = launch->enqueued_ns;
}

static bool send_summary(struct probe_launch *summary, const struct stamped_launch *launch,
                         const uint64_t *words)
{
    describe(summary, launch);
    if (summarise_stamps(summary, words, launch->shape, &launch->twin.points))
        subject_note(launch->subject, "some work-groups are left out: their clock jumped, or the "
                                      "kernel wrote over their stamps");
    if (summary->sums.groups > launch->shape.slots)
        subject_note(launch->subject, "in launches too large to time every work-group, an even "
                                      "sample was timed, which may miss a straggler");
    size_t size = 0;
    void *body = summary->sums.durations.count ? probe_launch_encode(summary, &size) : NULL;
    bool sent = body && channel_send(SPAN_EVENT_PROBE_LAUNCH, body, size);
    free(body);
    return sent;
}

static void collect(const struct stamped_launch *launch)
{
    uint64_t *words = malloc(stamp_buffer_size(launch->shape));
    struct probe_launch *summary = calloc(1, sizeof *summary);
    if (!words || !summary || !read_back(launch, words) || !send_summary(summary, launch, words))
        subject_note(launch->subject, "the stamps of some launches could not be read back");
    free(summary);
    free(words);
}

/* True when the launch is done with. */
static bool examine(const struct stamped_launch *launch, bool is_last_look)
{
    bool has_run = event_has_run(launch->event);
    if (!has_run && !is_last_look)
        return false;
    if (has_run)
        collect(launch);
    else
        subject_note(launch->subject, "some launches failed, or the program ended before they did");
    /* A last release would tear down a context while the process is ending. */
    if (!exiting) {
        driver.clReleaseMemObject(launch->buffer);
        driver.clReleaseEvent(launch->event);
    }
    return true;
}

static void sweep(struct launches *pending, bool is_last_look)
{
    books_lock();
    TAILQ_CONCAT(pending, &arrivals, link);
    books_unlock();
    for (struct stamped_launch *launch = TAILQ_FIRST(pending), *next; launch; launch = next) {
        next = TAILQ_NEXT(launch, link);
        if (examine(launch, is_last_look)) {
            TAILQ_REMOVE(pending, launch, link);
            collector_cancel(launch);
        }
    }
}

/* It polls, since waiting for one launch could mean waiting for a user event that never comes. */
static void *run(void *unused)
{
    struct launches pending = TAILQ_HEAD_INITIALIZER(pending);
    while (!exiting) {
        if (TAILQ_EMPTY(&pending))
            sem_wait(&wake);
        else
            nanosleep(&(struct timespec){.tv_nsec = 2 * NS_PER_MS}, NULL);
        sweep(&pending, false);
    }
    sweep(&pending, true);
    return unused;
}

/* The wait has an end, since exit() may have been called with a lock of the driver's held. */
static void finish_at_exit(void)
{
    exiting = true;
    if (!has_thread)
        return;
    sem_post(&wake);
    const struct timespec deadline = {.tv_sec = time(NULL) + EXIT_PATIENCE_S};
    has_thread = pthread_timedjoin_np(thread, NULL, &deadline) != 0;
}

void collector_leave_driver(void)
{
    if (exiting)
        return;
    finish_at_exit();
    exiting = has_thread;
}

static void forget_in_child(void)
{
    TAILQ_INIT(&arrivals);
    waiting_bytes = 0;
    has_thread = false;
}

/* Registered once the driver is up, so that it runs before the handlers that take that down. */
static void register_handlers(void)
{
    atexit(finish_at_exit);
    pthread_atfork(NULL, NULL, forget_in_child);
}

/* The program's signals must go to its own threads. */
static bool start_thread(void)
{
    sem_init(&wake, 0, 0);
    sigset_t signals = quiet_threads_begin();
    has_thread = pthread_create(&thread, NULL, run, NULL) == 0;
    quiet_threads_end(&signals);
    return has_thread;
}

struct stamped_launch *collector_admit(const struct stamped_launch *wanted)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_handlers);
    books_lock();
    bool has_room = !exiting && waiting_bytes + bytes_charged(wanted) <= WAITING_BYTES_MAX &&
                    (has_thread || start_thread());
    struct stamped_launch *launch = has_room ? malloc(sizeof *launch) : NULL;
    if (launch) {
        *launch = *wanted;
        waiting_bytes += bytes_charged(launch);
        channel_count_open(1);
    }
    books_unlock();
    return launch;
}

void collector_follow(struct stamped_launch *launch)
{
    books_lock();
    TAILQ_INSERT_TAIL(&arrivals, launch, link);
    books_unlock();
    sem_post(&wake);
}
