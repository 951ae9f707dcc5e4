#include "file/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/clock.h"
#include "file/place.h"

static int64_t modified_ns(const struct stat *status)
{
    int64_t ns;
    return __builtin_mul_overflow(status->st_mtim.tv_sec, NS_PER_S, &ns) ||
                   __builtin_add_overflow(ns, status->st_mtim.tv_nsec, &ns)
               ? 0
               : ns;
}

struct claim claim_make(const char *path, const struct stat *found, int64_t job_start_ns)
{
    /* NFS locks only what is open for writing. */
    struct claim claim = {.fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC)};
    if (claim.fd < 0)
        claim.fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    /* Where there are no locks, the file's changes must tell. */
    bool is_locked = flock(claim.fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    struct stat now;
    claim.is_granted = !is_locked && stat(path, &now) == 0 && place_is_same(&now, found) &&
                       now.st_size == found->st_size && modified_ns(&now) == modified_ns(found) &&
                       (!job_start_ns || modified_ns(&now) < job_start_ns);
    return claim;
}

void claim_release(struct claim claim)
{
    if (claim.fd >= 0)
        close(claim.fd);
}
