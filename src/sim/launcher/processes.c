#include "sim/launcher/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "sim/launcher/boot.h"
#include "sim/model/client.h"

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* Job control is left to stop and continue the launcher along with the rest of its group. */
static sigset_t relayed_signals(void)
{
    static const int job_control[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};
    sigset_t signals;
    sigfillset(&signals);
    for (size_t i = 0; i < LENGTH(job_control); i++)
        sigdelset(&signals, job_control[i]);
    return signals;
}

void processes_init(struct processes *processes)
{
    *processes = (struct processes){.janitor_socket = -1};
    sigset_t signals = relayed_signals();
    sigprocmask(SIG_BLOCK, &signals, &processes->original_mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL},
              &processes->original_child_action);
}

/* A child that merely waits must not keep the caller's pipes open. */
static void close_all_but(int fd)
{
    if (fd > 0)
        close_range(0, (unsigned)fd - 1, 0);
    close_range((unsigned)fd + 1, ~0U, 0);
}

static void die_with(pid_t launcher)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != launcher)
        _exit(EXIT_FAILURE);
}

/* The janitor also tells whether a signal went to the whole process group: it then has it too. */
static _Noreturn void serve_as_janitor(int socket, const char *folder)
{
    close_all_but(socket);
    for (int number; read(socket, &number, sizeof number) == sizeof number;) {
        sigset_t asked;
        sigemptyset(&asked);
        sigaddset(&asked, number);
        bool received = sigtimedwait(&asked, NULL, &(struct timespec){0}) == number;
        send(socket, &received, sizeof received, MSG_NOSIGNAL);
    }
    boot_remove_folder(folder);
    _exit(EXIT_SUCCESS);
}

static bool whole_group_received(const struct processes *processes, int number)
{
    bool received = false;
    return send(processes->janitor_socket, &number, sizeof number, MSG_NOSIGNAL) > 0 &&
           read(processes->janitor_socket, &received, sizeof received) > 0 && received;
}

bool processes_start_janitor(struct processes *processes, const char *folder, struct error *error)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) < 0)
        return fail_measure(error, "cannot make a socket: %m");
    processes->janitor = fork();
    if (processes->janitor == 0)
        serve_as_janitor(sockets[1], folder);
    close(sockets[1]);
    processes->janitor_socket = sockets[0];
    return processes->janitor > 0 || fail_measure(error, "cannot start a process: %m");
}

/* The child inherits its name and its node, so it is a whole client as soon as it exists. */
static pid_t start_client(struct gpu *gpu, const char *name)
{
    char path[PATH_MAX], own_name[16];
    struct node *node = &gpu->nodes[NODE_RENDER];
    int fd = open(machine_path(path, "%s", node->path), O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return -1;
    pid_t launcher = getpid(), client = -1;
    if (client_register(gpu, NODE_RENDER, fd) == 0) {
        client_claim_context(gpu, fd);
        prctl(PR_GET_NAME, own_name);
        prctl(PR_SET_NAME, name);
        client = fork();
        if (client == 0) {
            die_with(launcher);
            close_all_but(fd);
            for (;;)
                pause();
        }
        prctl(PR_SET_NAME, own_name);
    }
    close(fd);
    return client;
}

bool processes_start_clients(struct processes *processes, const struct sim_options *options,
                             struct error *error)
{
    if (options->faults[FAULT_NO_DRIVER])
        return true;
    for (struct gpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++) {
        for (uint8_t i = 0; i < options->clients && !gpu_starts_asleep(gpu); i++) {
            char name[16];
            snprintf(name, sizeof name, "sim-client-%u", i + 1U);
            pid_t client =
                start_client(gpu, i == 0 && options->client_name ? options->client_name : name);
            if (client < 0)
                return fail_measure(error, "cannot start a client: %m; ask for fewer --clients");
            processes->clients[processes->client_count++] = client;
        }
    }
    return true;
}

/* The library goes last, so that a sanitizer's runtime stays first. */
static bool enter_machine(void)
{
    const char *others = getenv("LD_PRELOAD");
    char *preload;
    if (asprintf(&preload, "%s%s%s/" PRELOAD_LIBRARY, others ? others : "", others ? ":" : "",
                 machine->root) < 0)
        return false;
    bool entered = setenv("LD_PRELOAD", preload, 1) == 0;
    free(preload);
    /* A program that looks for the cause of a refusal should find that it lacks these. */
    if (!machine_caller_capable()) {
        prctl(PR_CAPBSET_DROP, CAP_PERFMON);
        prctl(PR_CAPBSET_DROP, CAP_SYS_ADMIN);
    }
    /* Intel's Vulkan driver would take the GPU for one that can draw. */
    return entered && setenv("VK_LOADER_DRIVERS_DISABLE", "intel*", 0) == 0 &&
           setenv(MACHINE_VARIABLE, machine->root, 1) == 0;
}

static _Noreturn void become_command(const struct processes *processes, char **command)
{
    sigaction(SIGCHLD, &processes->original_child_action, NULL);
    sigprocmask(SIG_SETMASK, &processes->original_mask, NULL);
    if (enter_machine())
        execvp(command[0], command);
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    fprintf(stderr, "gpuprof-sim: cannot run %s: %m\n", command[0]);
    _exit(status);
}

bool processes_run_command(struct processes *processes, char **command, int *status,
                           struct error *error)
{
    sigset_t early, signals = relayed_signals();
    sigpending(&early);
    pid_t launcher = getpid(), child = fork();
    if (child < 0)
        return fail_measure(error, "cannot start %s: %m", command[0]);
    if (child == 0) {
        die_with(launcher);
        become_command(processes, command);
    }
    while (waitpid(child, status, WNOHANG) != child) {
        int number = sigwaitinfo(&signals, NULL);
        if (number < 0 || number == SIGCHLD)
            continue;
        if (!whole_group_received(processes, number) || sigismember(&early, number))
            kill(child, number);
        sigdelset(&early, number);
    }
    return true;
}

void processes_finish(struct processes *processes)
{
    for (size_t i = 0; i < processes->client_count; i++)
        kill(processes->clients[i], SIGKILL);
    for (size_t i = 0; i < processes->client_count; i++)
        waitpid(processes->clients[i], NULL, 0);
    if (processes->janitor_socket >= 0)
        close(processes->janitor_socket);
    if (processes->janitor > 0)
        waitpid(processes->janitor, NULL, 0);
}
