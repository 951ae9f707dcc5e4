/*
 * Two threads, pinned to two cores, touch 1,000 and 3,000 fresh pages in a region.
 *
 *     cc -D_GNU_SOURCE page_faults.c -o page_faults -pthread $(pkg-config --cflags --libs gpuprof)
 *     gpuprof stat --cpu system --by region --per-core -- ./page_faults
 */
#include <err.h>
#include <gpuprof.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

struct job {
    size_t pages;
    cpu_set_t core;
    pthread_t thread;
};

static void touch(const char *region, volatile char *memory, size_t pages, size_t page_size)
{
    gpuprof_region_begin(region);
    for (size_t page = 0; page < pages; page++)
        memory[page * page_size] = 1;
    gpuprof_region_end(region);
}

static void *work(void *argument)
{
    const struct job *job = argument;
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE), size = job->pages * page_size;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || sched_setaffinity(0, sizeof job->core, &job->core) != 0)
        err(1, "cannot set up a thread");
    /* One huge page would stand for 512 small ones. */
    madvise(memory, size, MADV_NOHUGEPAGE);
    /* The code and the stack have their own first faults, which this takes out of the way. */
    touch("warm-up", memory, 0, page_size);
    touch("touch", memory, job->pages, page_size);
    return NULL;
}

int main(void)
{
    struct job jobs[] = {{.pages = 1000}, {.pages = 3000}};
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2)
        errx(1, "this needs two cores");
    for (size_t core = 0, started = 0; started < 2; core++) {
        if (!CPU_ISSET(core, &allowed))
            continue;
        struct job *job = &jobs[started++];
        CPU_SET(core, &job->core);
        if (pthread_create(&job->thread, NULL, work, job) != 0)
            errx(1, "cannot start a thread");
    }
    pthread_join(jobs[0].thread, NULL);
    pthread_join(jobs[1].thread, NULL);
    return 0;
}
