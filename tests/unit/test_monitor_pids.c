#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fake_machine.h"
#include "unit.h"

static bool counts(struct fake_machine *machine, struct pid_census *census, pid_t newest, pid_t pid)
{
    fake_write(machine, "proc/loadavg", path_of("0.00 0.00 0.00 1/99 %d", newest).text);
    REQUIRE(pid_census_update(census, machine->proc.text, machine->now_ns, &(struct error){0}));
    return bsearch(&pid, census->pids.items, census->pids.count, sizeof pid, pid_compare);
}

TEST(a_new_process_is_found_without_a_listing_and_forgotten_by_the_next)
{
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0)
        _exit(pause());
    /* The child is real but missing from this /proc, so a listing cannot have found it. */
    struct fake_machine *machine = fake_machine_new("i915", INTEGRATED);
    fake_process(machine, PID_A, 1, "one");
    fake_process(machine, PID_B, 1, "two");
    fake_start(machine);
    struct pid_census census = {0};
    CU_ASSERT(counts(machine, &census, child - 1, PID_A));
    CU_ASSERT(!counts(machine, &census, child - 1, child));
    CU_ASSERT(counts(machine, &census, child, child));
    /* Init, the two and the child, each once. */
    CU_ASSERT(counts(machine, &census, child, child) && census.pids.count == 4);
    machine->now_ns *= 2;
    CU_ASSERT(!counts(machine, &census, child, child));
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    array_free(&census.pids);
    fake_machine_free(machine);
}
