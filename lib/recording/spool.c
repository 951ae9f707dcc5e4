#include "recording/spool.h"

#include <unistd.h>

#include "base/temporary.h"

static bool fail_to_copy(struct error *error)
{
    return fail_measure(error,
                        "cannot keep a copy in %s for a second pass: %m; free some room, set "
                        "TMPDIR, or read from a file",
                        temporary_folder());
}

static bool ignore_record(void *context, const struct record *record, struct error *error)
{
    (void)context, (void)record, (void)error;
    return true;
}

static bool check_start(struct spool *spool, const void *bytes, size_t size, struct error *error)
{
    size_t wanted = MIN(size, sizeof(struct record_header) - spool->start_size);
    spool->start.take = ignore_record;
    spool->start_size += wanted;
    return wanted == 0 || record_reader_feed(&spool->start, bytes, wanted, error);
}

bool spool_add(struct spool *spool, const void *bytes, size_t size, struct error *error)
{
    if (!check_start(spool, bytes, size, error))
        return false;
    if (!spool->file)
        spool->file = temporary_file();
    return (spool->file && fwrite(bytes, 1, size, spool->file) == size) || fail_to_copy(error);
}

int spool_rewind(struct spool *spool, struct error *error)
{
    if (fflush(spool->file) == 0 && lseek(fileno(spool->file), 0, SEEK_SET) == 0)
        return fileno(spool->file);
    (void)fail_to_copy(error);
    return -1;
}

void spool_free(struct spool *spool)
{
    if (spool->file)
        fclose(spool->file);
    record_reader_free(&spool->start);
}
