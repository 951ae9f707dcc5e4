#include "file/content.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include "recording/reader.h"

struct opening {
    uint8_t bytes[sizeof(struct record_header)];
};

/* Zeros when it is shorter. */
static struct opening opening_of(const char *path)
{
    struct opening opening;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return (struct opening){0};
    bool is_whole = pread(fd, &opening, sizeof opening, 0) == sizeof opening;
    close(fd);
    return is_whole ? opening : (struct opening){0};
}

bool content_is_recording(const char *path)
{
    enum dialect dialect;
    struct error ignored;
    return recording_recognise(opening_of(path).bytes, &dialect, &ignored);
}

bool content_is_program(const char *path)
{
    struct opening opening = opening_of(path);
    return memcmp(opening.bytes, ELFMAG, SELFMAG) == 0 || memcmp(opening.bytes, "#!", 2) == 0;
}
