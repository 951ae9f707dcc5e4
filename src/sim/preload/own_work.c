/* Under `--clients command`, the program that gpuprof profiles takes over the GPUs' work. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/model/client.h"
#include "sim/preload/interpose.h"

/* Out of the way of the numbers that a shell script redirects. */
enum { FIRST_DESCRIPTOR = 100 };

/* The descriptor stays open for good, and passes on to children. False when all are owned. */
static bool take_a_context(struct gpu *gpu)
{
    struct node *node = &gpu->nodes[NODE_RENDER];
    int fd = open(node->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    machine_lock();
    struct client *client = client_at_offset(node, lseek(fd, 0, SEEK_CUR));
    client_claim_context(gpu, client);
    bool taken = client->context != NO_CONTEXT;
    machine_unlock();
    taken = taken && fcntl(fd, F_DUPFD, FIRST_DESCRIPTOR) >= 0;
    close(fd);
    return taken;
}

/* gpuprof sets that variable for its command alone. */
__attribute__((constructor)) static void take_the_work(void)
{
    if (!simulating() || !machine->work_is_the_commands || !getenv("GPUPROF_CHANNEL"))
        return;
    for (struct gpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++)
        while (take_a_context(gpu))
            continue;
}
