#include "sim/preload/live.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/preload/paths.h"
#include "sim/preload/sensors.h"

/* After this comes an attribute's number, or the path of an fdinfo file. */
#define MEMFD_NAME "gpuprof-sim:"
#define MEMFD_LINK "/memfd:" MEMFD_NAME

static int make_text(const char *subject, struct page *page)
{
    page->length = 0;
    if (subject[0] == '/')
        return fdinfo_describe(subject, page);
    unsigned long index = strtoul(subject, NULL, 10);
    return index < machine->attribute_count ? sensor_describe(&machine->attributes[index], page)
                                            : -ENOENT;
}

static int store_text(int fd, const struct page *page)
{
    bool stored =
        pwrite(fd, page->text, page->length, 0) >= 0 && ftruncate(fd, (off_t)page->length) == 0;
    return stored ? 0 : -errno;
}

static int replace(int fd, const char *subject, const struct page *page)
{
    char name[128];
    snprintf(name, sizeof name, MEMFD_NAME "%.100s", subject);
    int memfd = memfd_create(name, MFD_CLOEXEC);
    if (memfd < 0)
        return -errno;
    int result = store_text(memfd, page);
    if (result == 0 && dup3(memfd, fd, fcntl(fd, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0) < 0)
        result = -errno;
    close(memfd);
    return result;
}

static int adopt_attribute(int fd, ino_t inode)
{
    for (uint32_t i = 0; i < machine->attribute_count; i++) {
        if (machine->attributes[i].inode != inode)
            continue;
        char subject[16];
        struct page page;
        snprintf(subject, sizeof subject, "%u", i);
        int result = make_text(subject, &page);
        return result < 0 ? result : replace(fd, subject, &page);
    }
    return 0;
}

static int adopt_fdinfo(int fd)
{
    char subject[PATH_MAX];
    struct page page;
    path_of_descriptor(fd, subject);
    return subject[0] == '/' && make_text(subject, &page) == 0 ? replace(fd, subject, &page) : 0;
}

int live_adopt(int fd, const char *path, const struct stat *status)
{
    if (status->st_dev == machine->tree_device)
        return adopt_attribute(fd, status->st_ino);
    const char *name = basename(path);
    return name[strspn(name, "0123456789")] ? 0 : adopt_fdinfo(fd);
}

int live_refresh(int fd, off_t offset)
{
    char link[PATH_MAX];
    path_of_descriptor(fd, link);
    if (strncmp(link, MEMFD_LINK, strlen(MEMFD_LINK)) != 0)
        return NOT_LIVE;
    if ((offset == CURRENT_OFFSET ? lseek(fd, 0, SEEK_CUR) : offset) != 0)
        return 0;
    *strchrnul(link, ' ') = '\0'; /* " (deleted)" */
    struct page page;
    int result = make_text(link + strlen(MEMFD_LINK), &page);
    return result < 0 ? result : store_text(fd, &page);
}
