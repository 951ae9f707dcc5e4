/* A /proc and /sys made of plain files, and a monitor that looks at them on a clock we set. */
#pragma once

#include "source/monitor/inputs.h"

/* Above any real pid, so that no real process's CPU clock is taken for a fake one's. */
enum { PID_A = 5000001, PID_B, PID_C, OWN_PID = 5000100 };

#define INTEGRATED "0000:00:02.0"
#define DISCRETE "0000:03:00.0"
#define CARD "sys/class/drm/card1/"

struct fake_machine {
    char root[64];
    struct path proc, sys;
    struct device device;
    int64_t now_ns;
    struct process_table processes;
    struct monitor_inputs inputs;
};

/* Empty but for an Intel GPU at `address`, whose nodes are card1 and renderD129. */
struct fake_machine *fake_machine_new(const char *driver, const char *address);

/* Paths are relative to the machine's root. Folders are made as needed. */
void fake_write(struct fake_machine *machine, const char *path, const char *text);
void fake_remove(struct fake_machine *machine, const char *path);

void fake_process(struct fake_machine *machine, uint32_t pid, uint32_t parent, const char *name);

/* Opens descriptor `fd` on the file `node`, or rewrites its fdinfo. */
void fake_descriptor(struct fake_machine *machine, uint32_t pid, int fd, const char *node,
                     const char *fdinfo);

/* The same for a client of the machine's GPU, with `lines` after those that name it. */
void fake_client(struct fake_machine *machine, uint32_t pid, int fd, int id, const char *lines);

/* Opens the monitor and lets it take its first look. */
void fake_start(struct fake_machine *machine);

/* The reading of a look one second after the last. */
const struct reading *fake_look(struct fake_machine *machine);

void fake_machine_free(struct fake_machine *machine);

bool is_near(struct value value, double expected);
