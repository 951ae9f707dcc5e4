#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

struct path path_of(const char *format, ...)
{
    struct path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

bool file_read_text(const char *path, char *text, size_t size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    /* The kernel makes each of these files whole and hands it over in one read. */
    ssize_t length = read(fd, text, size - 1);
    int cause = errno;
    close(fd);
    errno = cause;
    if (length < 0)
        return false;
    if (length > 0 && text[length - 1] == '\n')
        length--;
    text[length] = '\0';
    return true;
}

bool file_starts_with(const char *path, const char *prefix)
{
    char text[64];
    return file_read_text(path, text, sizeof text) && strncmp(text, prefix, strlen(prefix)) == 0;
}

bool file_read_number(const char *path, int64_t *number)
{
    char text[32], *end;
    if (!file_read_text(path, text, sizeof text))
        return false;
    errno = 0;
    *number = strtoll(text, &end, 10);
    if (end == text)
        errno = EINVAL;
    return errno == 0;
}

glob_t files_matching(const char *pattern)
{
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) != 0)
        found.gl_pathc = 0;
    return found;
}

long file_name_number(const char *name)
{
    char *end;
    long number = strtol(name, &end, 10);
    return *end == '\0' && number <= INT32_MAX ? number : -1;
}

struct path link_name(const char *path)
{
    char target[PATH_MAX] = "";
    struct path name = {""};
    if (readlink(path, target, sizeof target - 1) > 0)
        TEXT_SET(name.text, basename(target));
    return name;
}
