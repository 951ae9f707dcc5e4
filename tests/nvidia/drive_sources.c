/*
 * Drives parts of lib/source by themselves, and prints what they give.
 *   scout COMMAND...   runs it, and prints for each GPU: address, held, busy ns or nan
 *   turns SET SET      gives each two turns on every GPU, and prints the kinds of record in them
 */
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "source/counters.h"
#include "source/scout.h"

enum { DRIVEN_MAX = 8, PAUSE_US = 25000 };

static struct error error;

static void require(bool succeeded)
{
    if (succeeded)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static void scout_command(const device_list *devices, char **command)
{
    struct gpu_use uses[DRIVEN_MAX];
    struct scout *scout = scout_open(devices);
    pid_t child;
    require(scout && posix_spawnp(&child, *command, NULL, NULL, command, environ) == 0);
    for (bool has_ended = false; !has_ended; usleep(PAUSE_US)) {
        has_ended = waitpid(child, NULL, WNOHANG) != 0;
        scout_look(scout, uses);
    }
    for (size_t i = 0; i < devices->count; i++)
        printf("%s %d %.0f\n", devices->items[i].gpu.address, uses[i].is_held,
               value_as_real(uses[i].busy_ns));
    scout_close(scout);
}

static bool print_kind(struct record_sink *sink, const void *bytes, size_t size,
                       struct error *unused)
{
    (void)sink, (void)unused;
    struct record_header header;
    memcpy(&header, bytes, MIN(size, sizeof header));
    return putchar(header.type == RECORD_CORRELATION ? 'c'
                   : header.type == RECORD_TOTALS    ? 't'
                                                     : '!');
}

static void take_turns(const device_list *devices, char **sets)
{
    struct source *sources[2][DRIVEN_MAX];
    struct counter_tally tally = {0};
    struct warnings warnings = {0};
    struct record_sink sink = {print_kind};
    for (size_t set = 0; set < 2; set++)
        for (size_t gpu = 0; gpu < devices->count; gpu++) {
            const struct counter_request request = {&devices->items[gpu], .set = sets[set],
                                                    .tally = &tally, .starts_resting = set > 0};
            struct source *source = counters_open(&request, &(struct stream){0}, &warnings, &error);
            require(source && source->ops->start(source, &sink, &error));
            sources[set][gpu] = source;
        }
    for (size_t turn = 0; turn < 4; turn++)
        for (size_t gpu = 0; gpu < devices->count; gpu++) {
            struct source *ending = sources[turn % 2][gpu], *next = sources[!(turn % 2)][gpu];
            usleep(PAUSE_US);
            printf("\nrest ");
            require(ending->ops->rest(ending, &sink, &error) && ending->due_ns == NEVER_DUE);
            printf("\nidle ");
            require(ending->ops->drain(ending, &sink, &error) &&
                    ending->ops->finish(ending, &sink, &error));
            printf("\nresume ");
            require(next->ops->resume(next, &sink, &error) && next->due_ns != NEVER_DUE);
        }
    for (size_t i = 0; i < 2 * devices->count; i++)
        sources[i % 2][i / 2]->ops->close(sources[i % 2][i / 2]);
}

int main(int argc, char **argv)
{
    device_list devices;
    require(argc > 2 && devices_discover(&devices, &error) && devices.count <= DRIVEN_MAX);
    (strcmp(argv[1], "scout") == 0 ? scout_command : take_turns)(&devices, argv + 2);
    array_free(&devices);
    return 0;
}
