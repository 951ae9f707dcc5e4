/* The user who ran gpuprof through sudo, to whom the command and the files go back. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct invoker {
    uid_t uid;
    gid_t gid;
};

/* False unless we are root on behalf of another user. */
bool invoker_find(struct invoker *invoker);
