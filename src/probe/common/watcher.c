#include "probe/common/watcher.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/quiet_threads.h"
#include "probe/channel/channel.h"

enum { PATIENCE_S = 2 };

static void (*_Atomic task)(void);
static pthread_mutex_t task_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_thread;

static void *watch(void *unused)
{
    const struct timespec pause = timespec_from_ns(CHANNEL_COLLECTION_PERIOD_NS);
    for (;;) {
        nanosleep(&pause, NULL);
        pthread_mutex_lock(&task_lock);
        void (*collect)(void) = task;
        if (collect)
            collect();
        pthread_mutex_unlock(&task_lock);
    }
    return unused;
}

static void forget_in_child(void)
{
    pthread_mutex_init(&task_lock, NULL);
    task = NULL;
    has_thread = false;
}

__attribute__((constructor)) static void prepare_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_in_child);
}

void watcher_start(void (*collect)(void))
{
    if (task)
        return;
    task = collect;
    if (atomic_exchange(&has_thread, true))
        return;
    pthread_t thread;
    sigset_t signals = quiet_threads_begin();
    if (pthread_create(&thread, NULL, watch, NULL) == 0)
        pthread_detach(thread);
    quiet_threads_end(&signals);
}

/* The wait has an end, since exit() may have been called with a lock of the driver's held. */
void watcher_stop(void)
{
    task = NULL;
    const struct timespec deadline = {.tv_sec = time(NULL) + PATIENCE_S};
    if (pthread_mutex_timedlock(&task_lock, &deadline) == 0)
        pthread_mutex_unlock(&task_lock);
}
