/* What /proc/PID/stat tells of a process. */
#pragma once

#include "recording/reading.h"

/* How far up a search for an ancestor goes. */
enum { ANCESTORS_MAX = 64 };

struct proc_stat {
    char name[PROCESS_NAME_SIZE]; /* clean text */
    uint32_t parent;
    uint64_t start_ticks;
    bool is_forked_copy; /* it has yet to run a program of its own */
};

/* False when the process is gone, or in another PID namespace. */
bool proc_stat_read(struct proc_stat *stat, const char *proc, uint32_t pid);
