/* Whether a file is left from earlier, or is the work of a gpuprof that runs beside us. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

struct claim {
    bool is_granted;
    int fd; /* holds the lock that keeps others from claiming it too; -1 for none */
};

/*
 * Granted if `path` is still as it was `found`, nobody has it locked, and it is older than
 * `job_start_ns`, where that is not 0. Release the claim in either case.
 */
struct claim claim_make(const char *path, const struct stat *found, int64_t job_start_ns);

void claim_release(struct claim claim);
