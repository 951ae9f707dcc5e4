/*
 * Does what its arguments say, in turn:
 *   +NAME, -NAME   begin and end a region        sleep      for 30 ms
 *   core=N         move to the Nth allowed core  faults=N   touch N fresh pages
 *   thread, fork   do the rest there and wait for it, then do the rest here too
 *   crash          die of SIGKILL
 *   race           two threads at once go through the same 300 new regions
 *   closeall       close every descriptor, and put a pipe with one byte in their place
 */
#include <errno.h>
#include <gpuprof.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE_SIZE = 4096, RACERS = 2 };

static cpu_set_t allowed;
static int own_pipe[2] = {-1, -1};

static void require(int holds)
{
    if (!holds)
        abort();
}

static void move_to(size_t nth)
{
    size_t core = 0;
    while (!CPU_ISSET(core, &allowed) || nth-- > 0)
        core++;
    cpu_set_t only = {0};
    CPU_SET(core, &only);
    require(sched_setaffinity(0, sizeof only, &only) == 0);
}

static void fault(size_t pages)
{
    volatile char *memory =
        mmap(NULL, pages * PAGE_SIZE, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED);
    madvise((void *)memory, pages * PAGE_SIZE, MADV_NOHUGEPAGE);
    for (size_t page = 0; page < pages; page++)
        memory[page * PAGE_SIZE] = 1;
}

static void mark(const char *step)
{
    errno = EDOM;
    (*step == '+' ? gpuprof_region_begin : gpuprof_region_end)(step + 1);
    require(errno == EDOM);
}

static void *mark_many(void *barrier)
{
    for (int i = 0; i < 300; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        /* Spinning, so that the threads reach each new name together. */
        for (*(_Atomic int *)barrier += 1; *(_Atomic int *)barrier < (i + 1) * RACERS;)
            sched_yield();
        gpuprof_region_begin(name);
        sched_yield();
        gpuprof_region_end(name);
    }
    return NULL;
}

static void race(void)
{
    pthread_t threads[RACERS];
    _Atomic int arrivals = 0;
    for (size_t i = 0; i < RACERS; i++)
        require(pthread_create(&threads[i], NULL, mark_many, (void *)&arrivals) == 0);
    for (size_t i = 0; i < RACERS; i++)
        pthread_join(threads[i], NULL);
}

static void *perform(void *steps)
{
    for (char **step = steps; *step; step++) {
        const char *equals = strchr(*step, '=');
        size_t number = equals ? strtoul(equals + 1, NULL, 10) : 0;
        pthread_t thread;
        if (**step == '+' || **step == '-')
            mark(*step);
        else if (strcmp(*step, "sleep") == 0)
            usleep(30000);
        else if (strncmp(*step, "core=", 5) == 0)
            move_to(number);
        else if (strncmp(*step, "faults=", 7) == 0)
            fault(number);
        else if (strcmp(*step, "thread") == 0)
            require(pthread_create(&thread, NULL, perform, step + 1) == 0 &&
                    pthread_join(thread, NULL) == 0);
        else if (strcmp(*step, "crash") == 0)
            raise(SIGKILL);
        else if (strcmp(*step, "race") == 0)
            race();
        else if (strcmp(*step, "fork") == 0)
            require(fork() == 0 || wait(NULL) > 0);
        else
            require(close_range(3, ~0U, 0) == 0 && pipe(own_pipe) == 0 &&
                    write(own_pipe[1], "x", 1) == 1 && close(own_pipe[1]) == 0);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    require(argc > 1 && sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    perform(argv + 1);
    require(own_pipe[0] < 0 || read(own_pipe[0], &(char){0}, 1) == 1);
    return EXIT_SUCCESS;
}
