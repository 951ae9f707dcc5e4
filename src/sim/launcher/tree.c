#include "sim/launcher/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT_INTO(buffer, format)                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(buffer, sizeof(buffer), format, arguments);                                      \
        va_end(arguments);                                                                         \
    } while (0)

static void note(struct tree *tree, bool succeeded)
{
    if (!succeeded && !tree->failure)
        tree->failure = errno ? errno : ENOSPC;
}

void tree_enter(struct tree *tree, const char *format, ...)
{
    char path[PATH_MAX];
    FORMAT_INTO(tree->folder, format);
    machine_path(path, "%s/", tree->folder);
    for (char *slash = path + strlen(machine->root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        note(tree, mkdir(path, 0777) == 0 || errno == EEXIST);
        *slash = '/';
    }
}

ino_t tree_bytes(struct tree *tree, const char *name, mode_t mode, const void *bytes, size_t size)
{
    char path[PATH_MAX];
    struct stat status = {0};
    machine_path(path, "%s/%s", tree->folder, name);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, mode);
    note(tree, fd >= 0 && write(fd, bytes, size) == (ssize_t)size && fstat(fd, &status) == 0);
    if (fd >= 0)
        close(fd);
    return status.st_ino;
}

void tree_text(struct tree *tree, const char *name, const char *format, ...)
{
    char text[512];
    FORMAT_INTO(text, format);
    size_t length = strlen(text);
    text[length] = '\n';
    tree_bytes(tree, name, 0444, text, length + 1);
}

void tree_live(struct tree *tree, const char *name, const struct gpu *gpu, unsigned gt,
               enum quantity quantity)
{
    machine->attributes[machine->attribute_count++] =
        (struct attribute){tree_bytes(tree, name, 0444, "", 0), quantity, gpu->index, gt};
}

void tree_link(struct tree *tree, const char *name, const char *format, ...)
{
    char target[PATH_MAX / 2], relative[PATH_MAX], path[PATH_MAX];
    FORMAT_INTO(target, format);
    char *end = relative;
    for (const char *slash = tree->folder; (slash = strchr(slash + 1, '/'));)
        end = stpcpy(end, "../");
    stpcpy(end, target + strlen("/sys/"));
    note(tree, symlink(relative, machine_path(path, "%s/%s", tree->folder, name)) == 0);
}

void tree_publish(struct tree *tree, const char *subsystem)
{
    struct tree list = {0};
    tree_enter(&list, "/sys/%s%s", subsystem, strstr(subsystem, "bus/") ? "/devices" : "");
    tree_link(&list, basename(tree->folder), "%s", tree->folder);
    tree_link(tree, "subsystem", "/sys/%s", subsystem);
    if (!tree->failure)
        tree->failure = list.failure;
}
