#include "sim/preload/own_work.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/model/client.h"
#include "sim/preload/status.h"

/* Out of the way of the numbers that a shell script redirects. */
enum { FIRST_DESCRIPTOR = 100 };

/* gpuprof sets that variable for its command alone. */
bool is_profiled_command(void)
{
    return getenv("GPUPROF_CHANNEL");
}

/* The descriptor stays open for good, and passes on to children. False when no more are free. */
static bool take_a_context(struct gpu *gpu)
{
    struct node *node = &gpu->nodes[NODE_RENDER];
    int fd = open(node->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    unsigned context = client_at_offset(node, lseek(fd, 0, SEEK_CUR))->context;
    bool taken = context != NO_CONTEXT && fcntl(fd, F_DUPFD, FIRST_DESCRIPTOR) >= 0;
    close(fd);
    return taken && context != workload_last_context(&gpu->workload);
}

static bool has_inherited_the_work(void)
{
    struct stat status;
    return NEXT(fstat)(FIRST_DESCRIPTOR, &status) == 0 && node_find(&status).gpu;
}

__attribute__((constructor)) static void take_the_work(void)
{
    if (simulating() && machine->work_is_the_commands && machine->gpu_count == 1 &&
        is_profiled_command() && !has_inherited_the_work())
        while (take_a_context(machine->gpus))
            continue;
}
