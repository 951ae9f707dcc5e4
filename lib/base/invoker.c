#include "base/invoker.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/parse.h"

static bool read_id(const char *variable, uint64_t *id)
{
    const char *text = getenv(variable);
    struct error ignored;
    /* The largest id means "leave it as it is" to the kernel. */
    return text && parse_count(text, 0, UINT32_MAX - 1, id, &ignored);
}

bool invoker_find(struct invoker *invoker)
{
    uint64_t uid, gid;
    if (geteuid() != 0 || !read_id("SUDO_UID", &uid) || !read_id("SUDO_GID", &gid) || uid == 0)
        return false;
    *invoker = (struct invoker){(uid_t)uid, (gid_t)gid};
    return true;
}
