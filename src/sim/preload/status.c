#include "sim/preload/status.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "sim/preload/paths.h"

struct found_node node_find(const struct stat *status)
{
    if (simulating() && status->st_dev == machine->tree_device)
        for (struct gpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++)
            for (enum node_kind kind = 0; kind < NODE_KINDS; kind++)
                if (gpu->nodes[kind].inode == status->st_ino)
                    return (struct found_node){gpu, kind};
    return (struct found_node){0};
}

static bool disguise_node(struct stat *status)
{
    struct found_node found = node_find(status);
    if (!found.gpu)
        return false;
    status->st_mode = S_IFCHR | (machine->faults[FAULT_NO_ACCESS] ? 0660 : 0666);
    status->st_rdev = makedev(SIM_DRM_MAJOR, found.gpu->nodes[found.kind].minor);
    status->st_uid = 0;
    status->st_gid = machine->node_group;
    return true;
}

static int sim_fstatat(int folder_fd, const char *path, struct stat *status, int flags)
{
    int result = NEXT(fstatat)(folder_fd, REDIRECT(folder_fd, path), status, flags);
    if (result == 0)
        disguise_node(status);
    return result;
}
INTERPOSE(fstatat, sim_fstatat);
INTERPOSE(fstatat64, sim_fstatat);

static int sim_stat(const char *path, struct stat *status)
{
    return sim_fstatat(AT_FDCWD, path, status, 0);
}
INTERPOSE(stat, sim_stat);
INTERPOSE(stat64, sim_stat);

static int sim_lstat(const char *path, struct stat *status)
{
    return sim_fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}
INTERPOSE(lstat, sim_lstat);
INTERPOSE(lstat64, sim_lstat);

static int sim_fstat(int fd, struct stat *status)
{
    int result = NEXT(fstat)(fd, status);
    if (result == 0)
        disguise_node(status);
    return result;
}
INTERPOSE(fstat, sim_fstat);
INTERPOSE(fstat64, sim_fstat);

/* Headers before glibc 2.33 compile the functions above to these. 64 bits have one layout. */
static int sim_fxstatat(int layout, int folder_fd, const char *path, struct stat *status, int flags)
{
    (void)layout;
    return sim_fstatat(folder_fd, path, status, flags);
}
INTERPOSE(__fxstatat, sim_fxstatat);
INTERPOSE(__fxstatat64, sim_fxstatat);

static int sim_xstat(int layout, const char *path, struct stat *status)
{
    (void)layout;
    return sim_stat(path, status);
}
INTERPOSE(__xstat, sim_xstat);
INTERPOSE(__xstat64, sim_xstat);

static int sim_lxstat(int layout, const char *path, struct stat *status)
{
    (void)layout;
    return sim_lstat(path, status);
}
INTERPOSE(__lxstat, sim_lxstat);
INTERPOSE(__lxstat64, sim_lxstat);

static int sim_fxstat(int layout, int fd, struct stat *status)
{
    (void)layout;
    return sim_fstat(fd, status);
}
INTERPOSE(__fxstat, sim_fxstat);
INTERPOSE(__fxstat64, sim_fxstat);

static int sim_statx(int folder_fd, const char *path, int flags, unsigned mask, struct statx *out)
{
    if (NEXT(statx)(folder_fd, REDIRECT(folder_fd, path), flags, mask | STATX_INO, out) < 0)
        return -1;
    struct stat status = {.st_dev = makedev(out->stx_dev_major, out->stx_dev_minor),
                          .st_ino = out->stx_ino};
    if (disguise_node(&status)) {
        out->stx_mode = (uint16_t)status.st_mode;
        out->stx_rdev_major = major(status.st_rdev);
        out->stx_rdev_minor = minor(status.st_rdev);
        out->stx_uid = status.st_uid;
        out->stx_gid = status.st_gid;
    }
    return 0;
}
INTERPOSE(statx, sim_statx);

static int sim_faccessat(int folder_fd, const char *path, int mode, int flags)
{
    struct stat status;
    if (simulating() && machine->faults[FAULT_NO_ACCESS] && mode != F_OK &&
        sim_fstatat(folder_fd, path, &status, 0) == 0 && node_find(&status).gpu)
        return (int)as_libc_result(-EACCES);
    return NEXT(faccessat)(folder_fd, REDIRECT(folder_fd, path), mode, flags);
}
INTERPOSE(faccessat, sim_faccessat);

static int sim_access(const char *path, int mode)
{
    return sim_faccessat(AT_FDCWD, path, mode, 0);
}
INTERPOSE(access, sim_access);

static int sim_eaccess(const char *path, int mode)
{
    return sim_faccessat(AT_FDCWD, path, mode, AT_EACCESS);
}
INTERPOSE(eaccess, sim_eaccess);
INTERPOSE(euidaccess, sim_eaccess);

/* libudev ignores devices that are not on a sysfs. */
static int sim_fstatfs(int fd, struct statfs *status)
{
    if (NEXT(fstatfs)(fd, status) < 0)
        return -1;
    char path[PATH_MAX];
    path_of_descriptor(fd, path);
    if (path_hide_root(path) && strncmp(path, "/sys", strlen("/sys")) == 0)
        status->f_type = SYSFS_MAGIC;
    return 0;
}
INTERPOSE(fstatfs, sim_fstatfs);
INTERPOSE(fstatfs64, sim_fstatfs);
