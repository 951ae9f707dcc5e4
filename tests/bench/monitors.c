/* Runs several monitors on this machine's /proc, and prints their share of a core in percent. */
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "source/monitor/monitor.h"

enum { MONITORS_MAX = 64 };

static bool discard(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    (void)sink, (void)bytes, (void)size, (void)error;
    return true;
}

static bool run(struct source **monitors, size_t count, int64_t until_ns, struct error *error)
{
    struct record_sink sink = {.write = discard};
    for (size_t i = 0; i < count; i++)
        if (!monitors[i]->ops->start(monitors[i], &sink, error))
            return false;
    while (clock_now_ns() < until_ns) {
        int64_t due_ns = until_ns;
        for (size_t i = 0; i < count; i++) {
            if (!monitors[i]->ops->drain(monitors[i], &sink, error))
                return false;
            due_ns = MIN(due_ns, monitors[i]->due_ns);
        }
        int64_t left_ns = due_ns - clock_now_ns();
        usleep((useconds_t)(MAX(left_ns, 0) / NS_PER_US));
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: monitors COUNT shared|apart SECONDS\n", stderr);
        return 2;
    }
    static struct warnings missing;
    struct source *monitors[MONITORS_MAX] = {0};
    size_t count = MIN(strtoul(argv[1], NULL, 10), MONITORS_MAX);
    struct error error;
    bool ran = true;
    for (size_t i = 0; i < count && ran; i++) {
        const struct monitor_request request = {
            &(struct device){.gpu.driver = "none"}, 100 * NS_PER_MS,
            .beside = strcmp(argv[2], "shared") == 0 ? monitors[0] : NULL};
        ran = (monitors[i] = monitor_open(&request, &missing, &error)) != NULL;
    }
    int64_t opening_ns = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID);
    int64_t duration_ns = strtol(argv[3], NULL, 10) * NS_PER_S;
    ran = ran && run(monitors, count, clock_now_ns() + duration_ns, &error);
    if (ran)
        printf("%.2f s to open, then %.2f%% of a core\n", (double)opening_ns / NS_PER_S,
               100 * (double)(clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) - opening_ns) /
                   (double)duration_ns);
    else
        fprintf(stderr, "%s\n", error.message);
    for (size_t i = 0; i < count && monitors[i]; i++)
        monitors[i]->ops->close(monitors[i]);
    return !ran;
}
