/* Whose a process is, and in which container it runs. */
#pragma once

#include "platform/reading.h"

/* Clean text; "" when unknown, and for the container also when there is none. */
struct identity {
    char user[USER_NAME_SIZE];
    char container[CONTAINER_NAME_SIZE];
};

/* It asks the user database, so keep the answer for as long as the process lives. */
struct identity identity_read(const char *proc, uint32_t pid);

/* From the text of /proc/PID/cgroup, which may be any bytes. */
void identity_parse_container(struct identity *identity, const char *cgroups);
