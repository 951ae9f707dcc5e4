#include "sim/preload/paths.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/array.h"

#define FIRST_PID_NAMESPACE "pid:[4026531836]"

/* The first entry that a path lies under decides. */
static const struct {
    const char *folder;
    bool simulated;
} places[] = {
    {"/sys/devices/system", false},
    {"/sys/class/net", false},
    {"/sys/block", false},
    {"/sys/firmware", false},
    {"/sys/fs", false},
    {"/sys/kernel", false},
    {"/sys", true},
    {"/dev/dri", true},
    {"/proc/sys/dev/i915", true},
    {"/proc/sys/dev/xe", true},
    {"/proc/sys/kernel/perf_event_paranoid", true},
};

bool simulating(void)
{
    static _Atomic bool tried;
    if (!tried) {
        tried = true;
        int saved = errno;
        const char *root = getenv(MACHINE_VARIABLE);
        if (root)
            machine_attach(root);
        errno = saved;
    }
    return machine;
}

/* Before main, while there is one thread and the environment is whole. */
__attribute__((constructor)) static void attach_early(void)
{
    simulating();
}

static bool lies_under(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

static bool is_root_folder(int fd)
{
    struct stat folder, root;
    return NEXT(fstatat)(fd, ".", &folder, 0) == 0 && NEXT(fstatat)(AT_FDCWD, "/", &root, 0) == 0 &&
           folder.st_dev == root.st_dev && folder.st_ino == root.st_ino;
}

/* libudev walks down from a descriptor of the root, so "sys" counts as well as "/sys". */
const char *path_redirect(int folder_fd, const char *path, char *space)
{
    if (!path || !simulating())
        return path;
    const char *name = path + strspn(path, "/");
    for (size_t i = 0; i < LENGTH(places); i++) {
        if (!lies_under(name, places[i].folder + 1))
            continue;
        if (!places[i].simulated || (name == path && !is_root_folder(folder_fd)))
            break;
        size_t size = sizeof(struct path_space);
        return (size_t)snprintf(space, size, "%s/%s", machine->root, name) < size ? space : "";
    }
    return path;
}

bool path_hide_root(char *path)
{
    if (!simulating() || !lies_under(path, machine->root))
        return false;
    const char *rest = path + strlen(machine->root);
    if (!lies_under(rest, "/sys") && !lies_under(rest, "/dev") && !lies_under(rest, "/proc"))
        return false;
    memmove(path, rest, strlen(rest) + 1);
    return true;
}

void path_of_descriptor(int fd, char path[PATH_MAX])
{
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t length = NEXT(readlinkat)(AT_FDCWD, link, path, PATH_MAX - 1);
    path[MAX(length, 0)] = '\0';
}

static ssize_t sim_readlinkat(int folder_fd, const char *path, char *buffer, size_t size)
{
    char target[PATH_MAX];
    ssize_t found = NEXT(readlinkat)(folder_fd, REDIRECT(folder_fd, path), target,
                                     size ? sizeof target - 1 : 0);
    if (found < 0)
        return found;
    target[found] = '\0';
    path_hide_root(target);
    if (simulating() && strcmp(target, machine->pid_namespace) == 0)
        snprintf(target, sizeof target, "%s", FIRST_PID_NAMESPACE);
    size_t length = strnlen(target, size);
    memcpy(buffer, target, length);
    return (ssize_t)length;
}
INTERPOSE(readlinkat, sim_readlinkat);
INTERPOSE(__readlinkat_chk, sim_readlinkat);

static ssize_t sim_readlink(const char *path, char *buffer, size_t size)
{
    return sim_readlinkat(AT_FDCWD, path, buffer, size);
}
INTERPOSE(readlink, sim_readlink);
INTERPOSE(__readlink_chk, sim_readlink);

static char *sim_realpath(const char *path, char *buffer)
{
    char *resolved = NEXT(realpath)(REDIRECT(AT_FDCWD, path), buffer);
    if (resolved)
        path_hide_root(resolved);
    return resolved;
}
INTERPOSE(realpath, sim_realpath);
INTERPOSE(__realpath_chk, sim_realpath);

static char *sim_canonicalize_file_name(const char *path)
{
    return sim_realpath(path, NULL);
}
INTERPOSE(canonicalize_file_name, sim_canonicalize_file_name);

static DIR *sim_opendir(const char *path)
{
    return NEXT(opendir)(REDIRECT(AT_FDCWD, path));
}
INTERPOSE(opendir, sim_opendir);

typedef int entry_filter(const struct dirent *);
typedef int entry_order(const struct dirent **, const struct dirent **);

static int sim_scandirat(int folder_fd, const char *path, struct dirent ***entries,
                         entry_filter *filter, entry_order *order)
{
    return NEXT(scandirat)(folder_fd, REDIRECT(folder_fd, path), entries, filter, order);
}
INTERPOSE(scandirat, sim_scandirat);
INTERPOSE(scandirat64, sim_scandirat);

static int sim_scandir(const char *path, struct dirent ***entries, entry_filter *filter,
                       entry_order *order)
{
    return sim_scandirat(AT_FDCWD, path, entries, filter, order);
}
INTERPOSE(scandir, sim_scandir);
INTERPOSE(scandir64, sim_scandir);

static int sim_glob(const char *pattern, int flags, int (*on_error)(const char *, int),
                    glob_t *found)
{
    int result = NEXT(glob)(REDIRECT(AT_FDCWD, pattern), flags, on_error, found);
    for (size_t i = 0; result == 0 && i < found->gl_pathc; i++)
        path_hide_root(found->gl_pathv[(flags & GLOB_DOOFFS ? found->gl_offs : 0) + i]);
    return result;
}
INTERPOSE(glob, sim_glob);
INTERPOSE(glob64, sim_glob);

static int sim_chdir(const char *path)
{
    return NEXT(chdir)(REDIRECT(AT_FDCWD, path));
}
INTERPOSE(chdir, sim_chdir);

static ssize_t sim_getxattr(const char *path, const char *name, void *value, size_t size)
{
    return NEXT(getxattr)(REDIRECT(AT_FDCWD, path), name, value, size);
}
INTERPOSE(getxattr, sim_getxattr);

static ssize_t sim_lgetxattr(const char *path, const char *name, void *value, size_t size)
{
    return NEXT(lgetxattr)(REDIRECT(AT_FDCWD, path), name, value, size);
}
INTERPOSE(lgetxattr, sim_lgetxattr);

static int sim_inotify_add_watch(int fd, const char *path, uint32_t events)
{
    return NEXT(inotify_add_watch)(fd, REDIRECT(AT_FDCWD, path), events);
}
INTERPOSE(inotify_add_watch, sim_inotify_add_watch);
