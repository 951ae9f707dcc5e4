/* The open family. A file is opened first and then recognised, so any way of naming it works. */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "sim/model/client.h"
#include "sim/preload/live.h"
#include "sim/preload/own_work.h"
#include "sim/preload/paths.h"
#include "sim/preload/status.h"

static int adopt_node(struct found_node node, int fd)
{
    if (machine->faults[FAULT_NO_ACCESS])
        return -EACCES;
    machine_lock();
    int result = client_register(node.gpu, node.kind, fd);
    if (result == 0 && node.kind == NODE_RENDER &&
        (!machine_lets_command_choose() || is_profiled_command()))
        client_claim_context(node.gpu, fd);
    machine_unlock();
    return result;
}

/* Returns 0, or the negative errno with which the open is to fail after all. */
static int adopt(int fd, const char *path)
{
    int saved = errno, result = 0;
    struct stat status;
    /* Nodes, live attributes and the files of /proc are all empty. */
    if (simulating() && NEXT(fstat)(fd, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size == 0) {
        struct found_node node = node_find(&status);
        result = node.gpu ? adopt_node(node, fd) : live_adopt(fd, path, &status);
    }
    errno = saved;
    return result;
}

static int open_and_adopt(int folder_fd, const char *path, int flags, va_list rest)
{
    bool takes_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = takes_mode ? va_arg(rest, mode_t) : 0;
    int fd = NEXT(openat)(folder_fd, REDIRECT(folder_fd, path), flags, mode);
    int result = fd < 0 || flags & (O_PATH | O_DIRECTORY) ? 0 : adopt(fd, path);
    if (result == 0)
        return fd;
    close(fd);
    return (int)as_libc_result(result);
}

static int sim_openat(int folder_fd, const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    int fd = open_and_adopt(folder_fd, path, flags, arguments);
    va_end(arguments);
    return fd;
}
INTERPOSE(openat, sim_openat);
INTERPOSE(openat64, sim_openat);
INTERPOSE(__openat_2, sim_openat);
INTERPOSE(__openat64_2, sim_openat);

static int sim_open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    int fd = open_and_adopt(AT_FDCWD, path, flags, arguments);
    va_end(arguments);
    return fd;
}
INTERPOSE(open, sim_open);
INTERPOSE(open64, sim_open);
INTERPOSE(__open_2, sim_open);
INTERPOSE(__open64_2, sim_open);

static FILE *sim_fopen(const char *path, const char *mode)
{
    FILE *file = NEXT(fopen)(REDIRECT(AT_FDCWD, path), mode);
    int result = file ? adopt(fileno(file), path) : 0;
    if (result == 0)
        return file;
    fclose(file);
    errno = -result;
    return NULL;
}
INTERPOSE(fopen, sim_fopen);
INTERPOSE(fopen64, sim_fopen);
