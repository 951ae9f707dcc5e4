/* Sends spans through the channel. Its arguments are steps, which it takes in order. */
#include <grp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "probe/channel/channel.h"
#include "wire/channel.h"

enum { THREADS = 8, NOBODY = 65534 };

const char channel_producer[] = "test";
const struct warning channel_unfinished = {.id = WARN_UNMATCHED_BEGIN,
                                           .message = "in the library's own words"};

static span_name name;
static char **rest;

static void send_spans(long count)
{
    const struct span_counter counter = {channel_name("Items"), channel_name("events"),
                                         .value = value_integer(3)};
    for (long i = 0; i < count; i++) {
        int64_t now_ns = clock_now_ns();
        channel_send_span(&(struct span){SPAN_REGION, name, channel_thread(), now_ns, now_ns + 1000,
                                         .counters = &counter, .counter_count = 1});
    }
}

static long number(const char *text)
{
    return strtol(text, NULL, 10);
}

static void set_name(const char *text)
{
    name = channel_name(text);
}

static void send_some(const char *count)
{
    send_spans(number(count));
}

static void *send_from_thread(void *count)
{
    send_some(count);
    return NULL;
}

static void send_from_threads(const char *count)
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, send_from_thread, (void *)count);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* They start together, when the last end of the pipe is closed. */
static void send_from_children(const char *children)
{
    int gate[2];
    if (pipe(gate) != 0)
        exit(1);
    for (long i = 0; i < number(children); i++) {
        if (fork() == 0) {
            close(gate[1]);
            if (read(gate[0], &(char){0}, 1) == 0)
                send_spans(1);
            _exit(0);
        }
    }
    close(gate[1]);
    while (wait(NULL) > 0)
        continue;
    close(gate[0]);
}

static void invent_names(const char *count)
{
    for (long i = 0; i < number(count); i++) {
        char text[32];
        snprintf(text, sizeof text, "name %ld", i);
        set_name(text);
    }
}

static void warn(const char *message)
{
    channel_warn(WARN_UNMATCHED_END, "%s", message);
}

static void count_open(const char *change)
{
    channel_count_open((int)number(change));
}

static void send_raw(const char *type)
{
    channel_send((enum span_event)number(type), "\xff\xff\xff", 3);
}

static void raise_signal(const char *signal_number)
{
    raise((int)number(signal_number));
}

static void signal_parent(const char *signal_number)
{
    kill(getppid(), (int)number(signal_number));
}

static void say(const char *text)
{
    puts(text);
    fflush(stdout);
}

/* Closes every descriptor above `last`, gives up root if it has it, and goes on as a new program.
 */
static void start_again(const char *last)
{
    for (int fd = (int)number(last) + 1; fd < 1024; fd++)
        close(fd);
    if (getuid() == 0 && (setgroups(0, NULL) != 0 || setgid(NOBODY) != 0 || setuid(NOBODY) != 0))
        exit(1);
    execv("/proc/self/exe", rest);
    exit(1);
}

static struct channel_ring *find_ring(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[512];
    do {
        if (!maps || !fgets(line, sizeof line, maps))
            exit(1);
    } while (!strstr(line, "gpuprof-channel"));
    fclose(maps);
    return (struct channel_ring *)strtoul(line, NULL, 16);
}

static void show_ring_pages(const char *unused)
{
    (void)unused;
    char *ring = (char *)find_ring();
    size_t page_size = (size_t)getpagesize(), made = 0;
    for (size_t offset = 0; offset < RING_CAPACITY_MAX; offset += page_size) {
        unsigned char resident = 0;
        mincore(ring + offset, page_size, &resident);
        made += resident & 1;
    }
    printf("%zu\n", made * page_size);
}

static void await_recorder(const char *unused)
{
    (void)unused;
    const struct channel_ring *ring = find_ring();
    while (ring->tail != ring->head)
        usleep(1000);
}

/* As a thread does that dies after claiming room, or one that writes through a wild pointer. */
static void leave_entry(const char *word)
{
    struct channel_ring *ring = find_ring();
    uint64_t position = ring->head;
    *entry_at(ring, RING_CAPACITY_MAX, position) = (uint32_t)strtoul(word, NULL, 16);
    ring->head += entry_size(8);
}

static void set_head(const char *head)
{
    find_ring()->head = strtoul(head, NULL, 16);
}

static const struct {
    const char *word;
    void (*take)(const char *argument);
} steps[] = {
    {"name", set_name},
    {"send", send_some},
    {"threads", send_from_threads},
    {"children", send_from_children},
    {"invent", invent_names},
    {"warn", warn},
    {"open", count_open},
    {"raw", send_raw},
    {"raise", raise_signal},
    {"signal-parent", signal_parent},
    {"say", say},
    {"again", start_again},
    {"entry", leave_entry},
    {"head", set_head},
    {"pages", show_ring_pages},
    {"await", await_recorder},
};

int main(int argc, char **argv)
{
    for (int i = 1; i + 1 < argc; i += 2) {
        size_t step = 0;
        while (strcmp(steps[step].word, argv[i]) != 0)
            if (++step == LENGTH(steps))
                return 2;
        rest = &argv[i + 1];
        steps[step].take(argv[i + 1]);
    }
    return 0;
}
