#include "source/attribute.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/parse.h"
#include "base/text.h"

bool attribute_number(const char *folder, const char *name, uint64_t *number)
{
    char path[PATH_MAX], text[32] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool has_text = read(fd, text, sizeof text - 1) > 0;
    close(fd);
    text[strcspn(text, "\n")] = '\0';
    struct error ignored;
    return has_text && parse_count(text, 0, UINT64_MAX, number, &ignored);
}

void attribute_link_name(const char *folder, const char *name, char *text, size_t size)
{
    char path[PATH_MAX], target[PATH_MAX] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    bool is_link = readlink(path, target, sizeof target - 1) > 0;
    text_clean(text, size, is_link ? basename(target) : "", SIZE_MAX);
}
