/*
 * Reads the blocking i915 stream on standard input from several threads at once, and copies each
 * record to standard output. Then cancels a thread that is still reading.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { THREADS = 4, RECORDS_EACH = 200, RECORD_BYTES = 264 };

static void *copy_records(void *unused)
{
    for (int i = 0; i < RECORDS_EACH; i++) {
        char record[RECORD_BYTES];
        if (read(STDIN_FILENO, record, sizeof record) != sizeof record)
            abort();
        fwrite(record, sizeof record, 1, stdout);
    }
    return unused;
}

static void *discard_records(void *unused)
{
    static char records[64 * RECORD_BYTES];
    while (read(STDIN_FILENO, records, sizeof records) > 0)
        continue;
    return unused;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, copy_records, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    void *result;
    pthread_create(&threads[0], NULL, discard_records, NULL);
    pthread_cancel(threads[0]);
    pthread_join(threads[0], &result);
    return result == PTHREAD_CANCELED ? EXIT_SUCCESS : EXIT_FAILURE;
}
