#include "sim/model/client.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"

bool byte_lock(int fd, off_t byte)
{
    bool readable = (fcntl(fd, F_GETFL) & O_ACCMODE) != O_WRONLY;
    struct flock lock = {.l_type = readable ? F_RDLCK : F_WRLCK, .l_start = byte, .l_len = 1};
    return fcntl(fd, F_OFD_SETLK, &lock) == 0;
}

bool byte_is_locked(int fd, off_t byte)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = byte, .l_len = 1};
    return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

int client_register(struct gpu *gpu, enum node_kind kind, int fd)
{
    off_t offset = 1;
    while (offset <= MAX_CLIENTS && byte_is_locked(fd, offset))
        offset++;
    if (offset > MAX_CLIENTS)
        return -ENFILE;
    if (!byte_lock(fd, offset) || lseek(fd, offset, SEEK_SET) < 0)
        return -errno;
    *client_at_offset(&gpu->nodes[kind], offset) = (struct client){
        .id = ++gpu->clients_opened,
        .context = NO_CONTEXT,
        .observer = kind == NODE_CARD,
        .opened_tick = gpu_tick_now(gpu),
    };
    gpu->touched_ns = clock_now_ns();
    return 0;
}

struct client *client_at_offset(struct node *node, off_t offset)
{
    return offset >= 1 && offset <= MAX_CLIENTS ? &node->clients[offset - 1] : NULL;
}

static bool context_is_owned(struct gpu *gpu, unsigned context, int probe)
{
    off_t offset = gpu->context_owners[context];
    const struct client *owner = client_at_offset(&gpu->nodes[NODE_RENDER], offset);
    return owner && owner->context == context && byte_is_locked(probe, offset);
}

/* The client's own descriptor tests the locks, since one more open would show to inotify. */
void client_claim_context(struct gpu *gpu, int fd)
{
    struct node *node = &gpu->nodes[NODE_RENDER];
    struct client *client = client_at_offset(node, lseek(fd, 0, SEEK_CUR));
    unsigned contexts = machine_lets_command_choose() ? 1 : gpu->workload.context_count;
    for (unsigned context = 0; context < contexts; context++) {
        if (!context_is_owned(gpu, context, fd)) {
            client->context = context;
            gpu->context_owners[context] = (uint32_t)(client - node->clients) + 1;
            gpu->awaits_work = false;
            break;
        }
    }
}
