/* Learns from logind that the system is about to sleep, and makes it wait until we are ready. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct sleep_watch {
    struct sd_bus *bus; /* NULL: nobody will tell us */
    int lock;           /* -1: none */
    int64_t retry_ns;   /* when to ask again for a lock that was refused; 0: never */
    bool is_sleep_time;
};

/* It cannot fail: without libsystemd, a system bus or logind, sleep is never announced. */
void sleep_watch_open(struct sleep_watch *watch);

/* True from the announcement of sleep until the system is awake again. It never waits. */
bool sleep_watch_poll(struct sleep_watch *watch);

/* Lets the announced sleep begin. */
void sleep_watch_allow(struct sleep_watch *watch);

void sleep_watch_close(struct sleep_watch *watch);
