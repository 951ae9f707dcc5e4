/* gpuprof-sim: builds a machine with simulated GPUs and runs a command inside it. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/launcher/boot.h"
#include "sim/launcher/processes.h"
#include "sim/launcher/truth.h"

enum { EXIT_USAGE = 2, EXIT_CANNOT_SIMULATE = 3 };

static bool simulate(const struct sim_options *options, int *status, struct error *error)
{
    char folder[PATH_MAX];
    struct processes processes;
    processes_init(&processes);
    if (!boot_make_folder(folder, error))
        return false;
    bool ran = processes_start_janitor(&processes, folder, error) &&
               boot_machine(folder, options, error) &&
               processes_start_clients(&processes, options, error) &&
               processes_run_command(&processes, options->command, status, error);
    processes_finish(&processes);
    if (!ran)
        boot_remove_folder(folder);
    return ran;
}

static bool fail_to_write(const char *path, struct error *error)
{
    return fail_measure(error, "cannot write %s: %m; give --truth another file", path);
}

static bool run(const struct sim_options *options, int *status, struct error *error)
{
    if (getenv(MACHINE_VARIABLE))
        return fail_input(error,
                          "already inside a simulator; for two GPUs name both, as in tgl,bmg");
    if (!options->truth_path)
        return simulate(options, status, error);
    int truth = open(options->truth_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (truth < 0)
        return fail_to_write(options->truth_path, error);
    bool done = simulate(options, status, error) &&
                (truth_write(truth) || fail_to_write(options->truth_path, error));
    close(truth);
    return done;
}

static bool move_plugs(enum sim_action action, struct error *error)
{
    const char *root = getenv(MACHINE_VARIABLE);
    if (!root || !machine_attach(root))
        return fail_input(error,
                          "found no simulator with GPUs to plug or unplug; run it inside one");
    machine_lock();
    for (uint32_t i = action == SIM_UNPLUG_LAST ? machine->gpu_count - 1 : 0;
         i < machine->gpu_count; i++)
        gpu_set_plugged(&machine->gpus[i], action == SIM_PLUG);
    machine_unlock();
    return true;
}

/* Ends as the command did, so that a shell sees death by a signal as such. */
static int pass_on(int status)
{
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(status));
    prctl(PR_SET_DUMPABLE, 0); /* the core worth having is the command's */
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

static bool act(const struct sim_options *options, int *status, struct error *error)
{
    if (options->action == SIM_RUN)
        return run(options, status, error);
    if (options->action >= SIM_UNPLUG)
        return move_plugs(options->action, error);
    if (options->action == SIM_HELP)
        sim_options_print_help(stdout);
    else
        puts("gpuprof-sim " GPUPROF_VERSION);
    return fflush(stdout) == 0 || fail_measure(error, "cannot write to standard output: %m");
}

int main(int argc, char **argv)
{
    struct sim_options options;
    struct error error;
    int status = 0;
    if (sim_options_parse(argc, argv, &options, &error) && act(&options, &status, &error))
        return pass_on(status);
    fprintf(stderr, "gpuprof-sim: %s\n", error.message);
    return error.kind == ERROR_INPUT ? EXIT_USAGE : EXIT_CANNOT_SIMULATE;
}
