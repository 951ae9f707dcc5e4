#include "recording/input.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Small enough to be decoded while it is still in the CPU's cache. */
enum { BLOCK_SIZE = 256 << 10, BLOCK_ALIGNMENT = 4096 };

static bool pour_blocks(int fd, uint8_t *block, struct record_sink *sink, struct progress *progress,
                        struct error *error)
{
    struct stat status;
    uint64_t total =
        fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    for (uint64_t poured = 0;;) {
        ssize_t size = TEMP_FAILURE_RETRY(read(fd, block, BLOCK_SIZE));
        if (size <= 0)
            return size == 0 || fail_input(error, "cannot read it: %m");
        if (!sink->write(sink, block, (size_t)size, error))
            return false;
        poured += (uint64_t)size;
        if (progress)
            progress->tell(progress, poured, total);
    }
}

bool input_pour(int fd, struct record_sink *sink, struct progress *progress, struct error *error)
{
    uint8_t *block = aligned_alloc(BLOCK_ALIGNMENT, BLOCK_SIZE);
    bool poured = block ? pour_blocks(fd, block, sink, progress, error) : fail_no_memory(error);
    free(block);
    if (progress)
        progress->tell(progress, PROGRESS_DONE, 0);
    return poured;
}
