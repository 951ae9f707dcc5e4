/* Which processes hold a DRM node open, kept up to date at little cost. */
#pragma once

#include <time.h>

#include "base/files.h"
#include "recording/reading.h"
#include "source/monitor/identity.h"
#include "source/monitor/pids.h"

struct node_fd {
    int fd;
    char address[32]; /* of the node's GPU; "" when sysfs does not tell */
};

struct process {
    uint32_t pid, parent;
    char name[PROCESS_NAME_SIZE];
    bool profiled;    /* a descendant of ours */
    bool is_our_copy; /* forked from us and yet to run its command: its descriptors are ours */
    ARRAY(struct node_fd) node_fds;
    bool nodes_are_fresh;      /* any that it did not have at the refresh before was opened since */
    struct identity *identity; /* NULL until process_identity() */

    uint64_t start_ticks; /* tells it from an earlier process with its pid */
    int64_t born_ns;      /* when it was first seen; 0 if it was there from the start */
    int64_t check_due_ns; /* until the sweep takes it over */
    uint64_t checked_at;  /* the last refresh at which `node_fds` was known to be whole */
    bool has_clock;
    clockid_t cpu_clock;
    int64_t cpu_ns; /* at the last search */
};

typedef ARRAY(struct process) process_list;

/* Start with {.proc = "/proc", .own_pid = getpid()}. */
struct process_table {
    const char *proc;
    uint32_t own_pid;
    process_list processes; /* in order of pid, without our own */
    bool some_are_hidden;   /* we may not see the descriptors of every process */
    bool is_in_container;   /* those outside our PID namespace are not even listed */
    bool node_was_opened;   /* the caller sets it, to have every process searched soon */

    uint64_t refreshes;
    int64_t refreshed_ns, full_search_due_ns;
    size_t sweep_next;
    double sweep_credit;
    struct pid_census census;
    process_list spare;
};

/* The first call searches every process. */
bool process_table_refresh(struct process_table *table, int64_t now_ns, struct error *error);

/* NULL when memory runs out. */
const struct identity *process_identity(const struct process_table *table, struct process *process);

/* The path behind a descriptor; "" when it is gone. */
struct path process_open_file(const struct process_table *table, uint32_t pid, int fd);

void process_table_free(struct process_table *table);
