#include "gpuprof/capture/recording_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "gpuprof/capture/invoker.h"

static bool fail_writing(const struct recording_file *file, struct error *error)
{
    if (errno == EPIPE)
        return fail_measure(error, "cannot write to %s: the program that read it has closed it",
                            file->name);
    bool is_full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    return fail_measure(error, "cannot write to %s: %s; %s", file->name, strerror(errno),
                        is_full ? "make room, or record less with a longer --period or with --ring"
                                : "give --output another place");
}

/* An empty file is not worth the place of an earlier PATH.old. */
static bool replace_old(struct recording_file *file, struct error *error)
{
    char old[sizeof file->draft];
    snprintf(old, sizeof old, "%s%s", file->path, file->old_suffix);
    struct stat status;
    if (stat(file->path, &status) == 0 && status.st_size > 0 && rename(file->path, old) != 0)
        return fail_measure(error,
                            "cannot keep the earlier recording as %s: %s; give --output "
                            "another name",
                            old, strerror(errno));
    if (rename(file->draft, file->path) != 0)
        return fail_writing(file, error);
    *file->draft = '\0';
    return true;
}

static bool write_all(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    struct recording_file *file = CONTAINER_OF(sink, struct recording_file, sink);
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file->fd, (const char *)bytes + done, size - done);
        if (written < 0 && errno == EAGAIN) {
            poll(&(struct pollfd){.fd = file->fd, .events = POLLOUT}, 1, -1);
            continue;
        }
        if (written < 0)
            return fail_writing(file, error);
        done += (size_t)written;
        file->size += (uint64_t)written;
        if (*file->draft && !file->appears_whole && !replace_old(file, error))
            return false;
    }
    return true;
}

static bool take_standard_output(struct recording_file *file, struct error *error)
{
    if (isatty(STDOUT_FILENO))
        return fail_input(error, "a recording is not text, and standard output is a terminal; "
                                 "pipe it into 'gpuprof report -', or give --output a file");
    file->name = "standard output";
    file->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return (file->fd >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0) || fail_writing(file, error);
}

static bool create_draft(struct recording_file *file, const char *path, bool keep_root,
                         struct error *error)
{
    /* A link stays, and leads to the new recording. */
    if (!realpath(path, file->path))
        snprintf(file->path, sizeof file->path, "%s", path);
    snprintf(file->draft, sizeof file->draft, "%s.%d.tmp", file->path, getpid());
    file->fd = open(file->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (file->fd < 0)
        return fail_writing(file, error);
    struct invoker user;
    /* Where files have no owner, as on FAT, the recording matters more than whose it is. */
    if (!keep_root && invoker_find(&user))
        (void)!fchown(file->fd, user.uid, user.gid);
    return true;
}

bool recording_file_open(struct recording_file *file, const char *path, bool keep_root,
                         struct error *error)
{
    *file =
        (struct recording_file){.sink = {write_all}, .name = path, .old_suffix = ".old", .fd = -1};
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return take_standard_output(file, error);
    struct stat status;
    if (stat(path, &status) != 0 || S_ISREG(status.st_mode))
        return create_draft(file, path, keep_root, error);
    file->fd = open(path, O_WRONLY | O_CLOEXEC);
    return file->fd >= 0 || fail_writing(file, error);
}

bool recording_file_close(struct recording_file *file, struct error *error)
{
    if (file->fd < 0)
        return true;
    bool closed = close(file->fd) == 0 || fail_writing(file, error);
    file->fd = -1;
    if (*file->draft && file->size)
        return replace_old(file, error) && closed;
    if (*file->draft)
        unlink(file->draft);
    return closed;
}

/* The file need not exist yet. */
static void resolve(const char *path, char resolved[PATH_MAX])
{
    if (realpath(path, resolved))
        return;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    const char *slash = strrchr(path, '/');
    if (realpath(dirname(folder), resolved))
        text_append(resolved, PATH_MAX, "/%s", slash ? slash + 1 : path);
    else
        snprintf(resolved, PATH_MAX, "%s", path);
}

bool recording_file_would_be(const char *path, const char *other)
{
    char one[PATH_MAX], two[PATH_MAX];
    resolve(path, one);
    resolve(other, two);
    return strcmp(one, two) == 0;
}
