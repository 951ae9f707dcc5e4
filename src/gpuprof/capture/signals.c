#include "gpuprof/capture/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "file/file.h"

enum { STOPS_THAT_END_US = 3 };

/* One request may come as two signals: timeout(1) sends to the process and then to its group. */
#define ECHO_NS (200 * NS_PER_MS)

static const int caught[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGCHLD, SIGPIPE, SIGXFSZ};

static struct sigaction original_actions[LENGTH(caught)];
static sigset_t original_mask;
static int event_fd = -1;
static atomic_int stop, stop_count;
static atomic_bool stop_from_terminal, snapshot;
static _Atomic int64_t last_stop_ns;

static pid_t own_pid;
static void (*_Atomic last_act)(void);

static void end_by(int number)
{
    void (*act)(void) = last_act;
    /* A child has this handler too, until its exec. */
    if (getpid() == own_pid) {
        output_file_drop_draft();
        if (act)
            act();
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void let_write_fail(int number)
{
    (void)number;
}

static bool would_end_us(int number)
{
    static const int survivable[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
    for (size_t i = 0; i < LENGTH(survivable); i++)
        if (number == survivable[i])
            return false;
    struct sigaction present;
    return sigaction(number, NULL, &present) == 0 && present.sa_handler == SIG_DFL;
}

void signals_leave_no_draft(void)
{
    own_pid = getpid();
    /* Unlike SIG_IGN, a handler is not passed on to the command. */
    for (int number = 1; number < NSIG; number++)
        if (would_end_us(number))
            signal(number, number == SIGXFSZ ? let_write_fail : end_by);
}

void signals_set_last_act(void (*act)(void))
{
    last_act = act;
}

static void note_stop(int number, const siginfo_t *info)
{
    int64_t now_ns = clock_now_ns();
    if (stop_count && now_ns - last_stop_ns < ECHO_NS)
        return;
    last_stop_ns = now_ns;
    stop_from_terminal = number == SIGINT && info->si_code == SI_KERNEL;
    stop = number;
    if (++stop_count >= STOPS_THAT_END_US)
        end_by(number);
}

static void note_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    int saved_errno = errno;
    if (number == SIGUSR1)
        snapshot = true;
    else if (number == SIGINT || number == SIGTERM || number == SIGHUP)
        note_stop(number, info);
    eventfd_write(event_fd, 1);
    errno = saved_errno;
}

bool signals_catch(struct error *error)
{
    if (event_fd >= 0)
        return true;
    event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (event_fd < 0)
        return fail_measure(error, "cannot watch for signals: %s", strerror(errno));
    const struct sigaction action = {.sa_sigaction = note_signal,
                                     .sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP};
    sigset_t wanted;
    sigemptyset(&wanted);
    for (size_t i = 0; i < LENGTH(caught); i++) {
        sigaction(caught[i], NULL, &original_actions[i]);
        bool under_nohup = caught[i] == SIGHUP && original_actions[i].sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaction(caught[i], &action, NULL);
        sigaddset(&wanted, caught[i]);
    }
    pthread_sigmask(SIG_UNBLOCK, &wanted, &original_mask);
    return true;
}

int signals_fd(void)
{
    return event_fd;
}

struct signal_events signals_take(void)
{
    eventfd_read(event_fd, &(eventfd_t){0});
    struct signal_events events = {.stop = atomic_exchange(&stop, 0)};
    events.from_terminal = stop_from_terminal;
    events.snapshot = atomic_exchange(&snapshot, false);
    return events;
}

void signals_restore(void)
{
    for (size_t i = 0; i < LENGTH(caught); i++)
        sigaction(caught[i], &original_actions[i], NULL);
    pthread_sigmask(SIG_SETMASK, &original_mask, NULL);
}
