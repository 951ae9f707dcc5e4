#include "gpuprof/capture/loop.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "gpuprof/capture/signals.h"

/* How long a command that was told to end is still measured, and when it is killed. */
#define MEASURED_GRACE_NS NS_PER_S
#define KILL_GRACE_NS (5 * NS_PER_S)
#define TICK_NS (250 * NS_PER_MS)

static void obey_stop(struct capture_loop *loop, struct signal_events events)
{
    int64_t now_ns = clock_now_ns();
    if (loop->child.pid)
        capture_command_interrupted(loop->capture);
    if (!events.from_terminal)
        child_signal(&loop->child, events.stop);
    bool is_patient = loop->child.pid && !loop->outcome.interrupted;
    if (loop->capture)
        capture_stop_at(loop->capture, is_patient ? now_ns + MEASURED_GRACE_NS : now_ns);
    int64_t kill_ns = is_patient ? now_ns + KILL_GRACE_NS : now_ns;
    loop->kill_ns = loop->kill_ns ? MIN(loop->kill_ns, kill_ns) : kill_ns;
    loop->outcome.interrupted = true;
}

static void wait_for_event(struct capture_loop *loop, int fd, int64_t timeout_ns)
{
    enum { SIGNALS, INPUT, OTHER };
    struct pollfd watched[] = {
        [SIGNALS] = {.fd = signals_fd(), .events = POLLIN},
        [INPUT] = {.fd = loop->watches_input ? STDIN_FILENO : -1, .events = POLLIN},
        [OTHER] = {.fd = fd, .events = POLLIN},
    };
    struct timespec timeout = timespec_from_ns(timeout_ns);
    bool has_signal =
        ppoll(watched, LENGTH(watched), &timeout, NULL) < 0 || watched[SIGNALS].revents;
    struct signal_events events = has_signal ? signals_take() : (struct signal_events){0};
    loop->has_hung_up = watched[INPUT].revents & (POLLHUP | POLLERR);
    loop->wants_snapshot = events.snapshot;
    if (events.stop)
        obey_stop(loop, events);
    bool was_running = loop->child.pid != 0;
    if (has_signal && !child_running(&loop->child) && was_running)
        capture_command_ended(loop->capture, loop->child.status);
}

/* The end is not kept waiting. */
static bool has_timetable(const struct capture_loop *loop)
{
    return loop->pump_period_ns && !capture_is_stopping(loop->capture);
}

static bool is_due(struct capture_loop *loop)
{
    int64_t late_ns = clock_now_ns() - loop->pump_due_ns;
    if (late_ns >= 0)
        loop->pump_due_ns += (late_ns / loop->pump_period_ns + 1) * loop->pump_period_ns;
    return late_ns >= 0;
}

bool loop_turn(struct capture_loop *loop, int64_t timeout_ns, struct error *error)
{
    bool keeps_time = has_timetable(loop);
    if (keeps_time)
        timeout_ns = MIN(timeout_ns, MAX(loop->pump_due_ns - clock_now_ns(), 0));
    wait_for_event(loop, loop->capture && !keeps_time ? capture_fd(loop->capture) : -1, timeout_ns);
    bool pumped = !loop->capture || (keeps_time && !is_due(loop)) ||
                  capture_pump(loop->capture, loop->sink, error);
    struct error later_error;
    return (!loop->tick || loop->tick(loop, pumped ? error : &later_error)) && pumped;
}

static void wait_for_command(struct capture_loop *loop)
{
    for (;;) {
        int straggler_fd = child_straggler_fd(&loop->child);
        if (!child_running(&loop->child) && straggler_fd < 0)
            return;
        if (!loop->kill_ns || clock_now_ns() < loop->kill_ns) {
            wait_for_event(loop, straggler_fd, TICK_NS);
            continue;
        }
        command_note("the command did not end when told to, so it is killed");
        child_signal(&loop->child, SIGKILL);
        loop->kill_ns = 0;
    }
}

/* After a signal that came first, the command does not start and counts as ended by it. */
bool loop_start(struct capture_loop *loop, struct error *error)
{
    struct launch launch = capture_launch(loop->capture);
    if (!launch.words || loop->has_started)
        return true;
    loop->has_started = true;
    launch.streams = loop->streams;
    int stop = signals_take().stop;
    if (!stop)
        return child_start(&loop->child, &launch, error);
    loop->child.status = STATUS_SIGNALLED + stop;
    loop->outcome.interrupted = true;
    capture_command_interrupted(loop->capture);
    capture_stop_at(loop->capture, 0);
    return true;
}

bool loop_run(struct capture_loop *loop, struct error *error)
{
    if (!loop_start(loop, error))
        return false;
    bool captured = true;
    while (captured && !capture_ended(loop->capture))
        captured = loop_turn(loop, has_timetable(loop) ? loop->pump_period_ns : TICK_NS, error);

    bool spared = captured && loop->spares_command;
    bool cut_short = child_running(&loop->child) && !loop->outcome.interrupted && !spared;
    if (cut_short) {
        child_signal(&loop->child, SIGTERM);
        loop->kill_ns = clock_now_ns() + KILL_GRACE_NS;
    }
    wait_for_command(loop);
    loop->outcome.status = cut_short ? 0 : loop->child.status;
    return captured;
}
