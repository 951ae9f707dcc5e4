/* A process's command line. It may hold secrets, so it goes to the screen and nowhere else. */
#pragma once

#include "platform/reading.h"

struct command_line {
    char text[2048];
};

/*
 * Clean text, as it is now. It is empty when it cannot be read, or when the pid has passed to
 * another process since `seen_boot_ns`, on CLOCK_BOOTTIME.
 */
struct command_line command_line_of(const struct process_reading *process, int64_t seen_boot_ns);
