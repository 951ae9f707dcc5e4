#include "source/link.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

struct path link_name(const char *path)
{
    char target[PATH_MAX] = "";
    struct path name = {""};
    if (readlink(path, target, sizeof target - 1) > 0)
        TEXT_SET(name.text, basename(target));
    return name;
}
