#include "recording/spool.h"

#include <unistd.h>

#include "base/temporary.h"

/* More than a header, so that what turns out to be read only once never touches the disk. */
enum { HELD_MAX = 1 << 20 };

static bool fail_to_copy(struct error *error)
{
    return fail_measure(error,
                        "cannot keep a copy in %s for a second pass: %m; free some room, set "
                        "TMPDIR, or read from a file",
                        temporary_folder());
}

static bool check_start(const struct spool *spool, struct error *error)
{
    enum dialect dialect;
    bool holds_start = !spool->file && spool->held.count >= sizeof(struct record_header);
    return !holds_start || recording_recognise(spool->held.items, &dialect, error);
}

static bool move_to_disk(struct spool *spool, struct error *error)
{
    size_t size = spool->held.count;
    spool->held.count = 0;
    if (!spool->file)
        spool->file = temporary_file();
    return (spool->file && (!size || fwrite(spool->held.items, 1, size, spool->file) == size) &&
            fflush(spool->file) == 0) ||
           fail_to_copy(error);
}

bool spool_add(struct spool *spool, const void *bytes, size_t size, struct error *error)
{
    return (array_extend(&spool->held, bytes, size) || fail_no_memory(error)) &&
           check_start(spool, error) &&
           (spool->held.count < HELD_MAX || move_to_disk(spool, error));
}

int spool_rewind(struct spool *spool, struct error *error)
{
    bool is_rewound = move_to_disk(spool, error) &&
                      (lseek(fileno(spool->file), 0, SEEK_SET) == 0 || fail_to_copy(error));
    return is_rewound ? fileno(spool->file) : -1;
}

void spool_free(struct spool *spool)
{
    if (spool->file)
        fclose(spool->file);
    array_free(&spool->held);
}
