/* Threads and processes started between these two calls, by a library too, take no signals. */
#pragma once

#include <signal.h>

static inline sigset_t quiet_threads_begin(void)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    return previous;
}

static inline void quiet_threads_end(const sigset_t *previous)
{
    pthread_sigmask(SIG_SETMASK, previous, NULL);
}
