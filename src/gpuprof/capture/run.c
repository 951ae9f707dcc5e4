#include "gpuprof/capture/run.h"

#include <poll.h>
#include <signal.h>

#include "base/clock.h"
#include "gpuprof/capture/signals.h"

/* How long a command that was told to end is still measured, and when it is killed. */
#define MEASURED_GRACE_NS NS_PER_S
#define KILL_GRACE_NS (5 * NS_PER_S)

enum { TICK_MS = 250 };

struct supervised {
    struct capture *capture;
    struct child child;
    int64_t kill_ns; /* NEVER_DUE until the command has been told to end */
    bool interrupted;
};

/* Waits for a signal, `fd` or the next tick. Returns whether a snapshot was asked for. */
static bool wait_for_event(struct supervised *run, int fd)
{
    struct pollfd watched[] = {{.fd = signals_fd(), .events = POLLIN},
                               {.fd = fd, .events = POLLIN}};
    if (poll(watched, LENGTH(watched), TICK_MS) >= 0 && !watched[0].revents)
        return false;
    struct signal_events events = signals_take();
    if (events.stop) {
        int64_t now_ns = clock_now_ns();
        if (run->child.pid)
            capture_command_interrupted(run->capture);
        if (!events.from_terminal)
            child_signal(&run->child, events.stop);
        bool is_patient = run->child.pid && !run->interrupted;
        capture_stop_at(run->capture, is_patient ? now_ns + MEASURED_GRACE_NS : now_ns);
        run->kill_ns = MIN(run->kill_ns, is_patient ? now_ns + KILL_GRACE_NS : now_ns);
        run->interrupted = true;
    }
    bool was_running = run->child.pid != 0;
    if (!child_running(&run->child) && was_running)
        capture_command_ended(run->capture, run->child.status);
    return events.snapshot;
}

static bool pump_to_end(struct supervised *run, struct record_sink *sink,
                        struct run_observer *observer, struct error *error)
{
    do {
        bool snapshot = wait_for_event(run, capture_fd(run->capture));
        bool pumped = capture_pump(run->capture, sink, error);
        struct error later_error;
        if (observer && !observer->tick(observer, snapshot, pumped ? error : &later_error))
            return false;
        if (!pumped)
            return false;
    } while (!capture_ended(run->capture));
    return true;
}

static void wait_for_command(struct supervised *run)
{
    for (;;) {
        int straggler_fd = child_straggler_fd(&run->child);
        if (!child_running(&run->child) && straggler_fd < 0)
            return;
        if (clock_now_ns() < run->kill_ns) {
            wait_for_event(run, straggler_fd);
            continue;
        }
        command_note("the command did not end when told to, so it is killed");
        child_signal(&run->child, SIGKILL);
        run->kill_ns = NEVER_DUE;
    }
}

/* After a signal that came first, the command does not start and counts as ended by it. */
static bool start_command(struct supervised *run, struct error *error)
{
    struct launch launch = capture_launch(run->capture);
    if (!launch.words)
        return true;
    int stop = signals_take().stop;
    if (!stop)
        return child_start(&run->child, &launch, error);
    run->child.status = STATUS_SIGNALLED + stop;
    run->interrupted = true;
    capture_command_interrupted(run->capture);
    capture_stop_at(run->capture, 0);
    return true;
}

bool capture_run(struct capture *capture, struct record_sink *sink, struct run_observer *observer,
                 struct run_outcome *outcome, struct error *error)
{
    struct supervised run = {.capture = capture, .kill_ns = NEVER_DUE};
    *outcome = (struct run_outcome){0};
    if (!signals_catch(error) || !start_command(&run, error))
        return false;
    bool captured = pump_to_end(&run, sink, observer, error);

    bool spared = captured && observer && observer->spares_command;
    bool cut_short = child_running(&run.child) && !run.interrupted && !spared;
    if (cut_short) {
        child_signal(&run.child, SIGTERM);
        run.kill_ns = clock_now_ns() + KILL_GRACE_NS;
    }
    wait_for_command(&run);
    *outcome = (struct run_outcome){cut_short ? 0 : run.child.status, run.interrupted};
    return captured;
}
