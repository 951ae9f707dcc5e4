/* Prints the nanoseconds that beginning and ending one region takes: the median of many batches. */
#include <gpuprof.h>
#include <stdio.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"

enum { BATCHES = 201, REGIONS = 2000, PAUSE_US = 2000 };

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

int main(void)
{
    int64_t batch_ns[BATCHES];
    for (size_t batch = 0; batch < BATCHES; batch++) {
        int64_t start_ns = clock_now_ns();
        for (size_t i = 0; i < REGIONS; i++) {
            gpuprof_region_begin("update");
            gpuprof_region_end("update");
        }
        batch_ns[batch] = clock_now_ns() - start_ns;
        /* A dropped region would be cheaper, so the recorder is given time to keep up. */
        usleep(PAUSE_US);
    }
    qsort(batch_ns, BATCHES, sizeof *batch_ns, ascending);
    const int64_t median_ns = batch_ns[BATCHES / 2];
    printf("%.1f %d\n", (double)median_ns / REGIONS, BATCHES * REGIONS);
    return EXIT_SUCCESS;
}
