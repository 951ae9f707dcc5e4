#include "output/prometheus/textfile.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whatever the umask: the collector runs as another user. */
enum { READABLE_BY_ALL = 0644 };

bool textfile_is_replaceable(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? S_ISREG(status.st_mode) : errno == ENOENT;
}

static bool write_and_close(FILE *stream, const struct line *text)
{
    bool written = fwrite(text->text.items, 1, text->text.count, stream) == text->text.count;
    return fclose(stream) == 0 && written;
}

static bool write_in_place(const char *path, const struct line *text)
{
    FILE *stream = fopen(path, "we");
    return stream && write_and_close(stream, text);
}

static bool replace(const char *path, const struct line *text)
{
    /* A link stays a link. The draft's name must not end in .prom, or it would be collected. */
    char target[PATH_MAX], draft[PATH_MAX + sizeof ".XXXXXX"];
    if (!realpath(path, target))
        snprintf(target, sizeof target, "%s", path);
    snprintf(draft, sizeof draft, "%s.XXXXXX", target);
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return false;
    FILE *stream = fchmod(fd, READABLE_BY_ALL) == 0 ? fdopen(fd, "w") : NULL;
    if (stream && write_and_close(stream, text) && rename(draft, target) == 0)
        return true;
    int cause = errno;
    if (!stream)
        close(fd);
    unlink(draft);
    errno = cause;
    return false;
}

bool textfile_write(const char *path, struct line *text, struct error *error)
{
    if (text->out_of_memory)
        return fail_no_memory(error);
    bool replaces = textfile_is_replaceable(path);
    if (!(replaces ? replace(path, text) : write_in_place(path, text)))
        return fail_measure(error, "cannot write %s: %m%s", path,
                            replaces && errno == EACCES
                                ? "; it is replaced by renaming, so make its folder writable"
                                : "");
    text->text.count = 0;
    return true;
}
