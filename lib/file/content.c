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

static bool pass_over(void *context, const struct record *record, struct error *error)
{
    (void)context, (void)record, (void)error;
    return true;
}

bool content_is_recording(const char *path)
{
    struct opening opening = opening_of(path);
    struct record_reader reader = {.take = pass_over};
    struct error ignored;
    bool is_recognised = record_reader_feed(&reader, opening.bytes, sizeof opening, &ignored);
    record_reader_free(&reader);
    return is_recognised;
}

bool content_is_program(const char *path)
{
    struct opening opening = opening_of(path);
    return memcmp(opening.bytes, ELFMAG, SELFMAG) == 0 || memcmp(opening.bytes, "#!", 2) == 0;
}
