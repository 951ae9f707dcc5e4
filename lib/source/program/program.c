#include "source/program/program.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "source/program/listener.h"
#include "source/program/ring.h"

#define CALM_PERIOD_NS (10 * NS_PER_MS)
#define BUSY_PERIOD_NS (2 * NS_PER_MS)

enum { BUSY_FRACTION = 32 }; /* a ring that gave more than this part of itself is busy */

struct expectation {
    const char *producer;
    const struct warning *absent;
    bool met;
};

struct program_source {
    struct source source;
    struct listener listener;
    ARRAY(struct ring_reader) readers;
    ARRAY(struct expectation) expectations;
    uint32_t sender_count;
    struct ring_output output;
    struct warnings *warnings;
};

static const struct warning other_version = {
    .id = WARN_CHANNEL_VERSION,
    .message = "a process uses a library from another version of gpuprof, so its "
               "events are missing; use the library that came with this gpuprof"};
static const struct warning no_ring = {
    .id = WARN_CHANNEL_REFUSED,
    .message = "a process could not share memory with gpuprof, so its events are "
               "missing; raise its limits (ulimit -f, -n and -v)"};
static const struct warning damaged_ring = {
    .id = WARN_DAMAGED_CHANNEL,
    .message = "a process overwrote the memory that holds its events, so its "
               "later ones are missing; look for a stray write in it"};

static struct program_source *program_of(const struct source *source)
{
    return CONTAINER_OF(source, struct program_source, source);
}

static bool adopt(struct program_source *program, const struct arrival *arrival,
                  struct error *error)
{
    ARRAY_FOREACH (expectation, &program->expectations)
        expectation->met |= strcmp(expectation->producer, arrival->hello.producer) == 0;
    if (arrival->hello.version != CHANNEL_VERSION)
        return ring_output_put(&program->output, &other_version, error);
    struct ring_reader reader;
    if (!array_reserve(&program->readers, program->readers.count + 1) ||
        !ring_reader_map(&reader, arrival->ring_fd))
        return ring_output_put(&program->output, &no_ring, error);
    reader.sender = program->sender_count++;
    reader.pid = arrival->pid;
    reader.unfinished =
        warning_read(arrival->hello.unfinished.code, arrival->hello.unfinished.message, SIZE_MAX);
    program->readers.items[program->readers.count++] = reader;
    return true;
}

static bool adopt_arrivals(struct program_source *program, struct error *error)
{
    struct arrival arrival;
    bool adopted = true;
    while (adopted && listener_next(&program->listener, &arrival)) {
        adopted = adopt(program, &arrival, error);
        if (arrival.ring_fd >= 0)
            close(arrival.ring_fd);
    }
    return adopted;
}

static bool has_exited(uint32_t pid)
{
    return pid != 0 && kill((pid_t)pid, 0) != 0 && errno == ESRCH;
}

static bool warn_of_end(const struct ring_reader *reader, struct ring_output *output,
                        struct error *error)
{
    if (reader->damaged)
        return ring_output_put(output, &damaged_ring, error);
    return reader->ring->open <= 0 || ring_output_put(output, &reader->unfinished, error);
}

static bool drain_rings(struct program_source *program, bool finishing, struct error *error)
{
    bool busy = false;
    for (size_t i = 0; i < program->readers.count;) {
        struct ring_reader *reader = &program->readers.items[i];
        bool last = finishing || has_exited(reader->pid);
        uint64_t tail = reader->tail;
        if (!ring_reader_drain(reader, last, &program->output, error))
            return false;
        busy |= reader->tail - tail > reader->capacity / BUSY_FRACTION;
        if (last || reader->damaged) {
            if (!warn_of_end(reader, &program->output, error))
                return false;
            ring_reader_unmap(reader);
            *reader = program->readers.items[--program->readers.count];
        } else {
            i++;
        }
    }
    bool idle = program->readers.count == 0 && program->listener.caller_count == 0;
    program->source.due_ns =
        idle ? NEVER_DUE : clock_now_ns() + (busy ? BUSY_PERIOD_NS : CALM_PERIOD_NS);
    return true;
}

static bool program_drain(struct source *source, struct record_sink *sink, struct error *error)
{
    struct program_source *program = program_of(source);
    program->output.sink = sink;
    return adopt_arrivals(program, error) && drain_rings(program, false, error);
}

static bool program_finish(struct source *source, struct record_sink *sink, struct error *error)
{
    struct program_source *program = program_of(source);
    struct ring_output *output = &program->output;
    output->sink = sink;
    if (!adopt_arrivals(program, error) || !drain_rings(program, true, error))
        return false;
    ARRAY_FOREACH (expectation, &program->expectations)
        if (!expectation->met && !ring_output_put(output, expectation->absent, error))
            return false;
    struct warning dropped = span_drop_warning(output->dropped);
    if (output->dropped && !ring_output_put(output, &dropped, error))
        return false;
    warnings_add_all(program->warnings, &output->warnings);
    return true;
}

static void program_close(struct source *source)
{
    struct program_source *program = program_of(source);
    ARRAY_FOREACH (reader, &program->readers)
        ring_reader_unmap(reader);
    array_free(&program->readers);
    array_free(&program->expectations);
    listener_close(&program->listener);
    free(program);
}

static const struct source_ops program_ops = {
    .start = program_drain,
    .drain = program_drain,
    .finish = program_finish,
    .close = program_close,
};

struct source *program_source_open(struct warnings *warnings, struct error *error)
{
    struct program_source *program = calloc(1, sizeof *program);
    if (!program) {
        (void)fail_no_memory(error);
        return NULL;
    }
    if (!listener_open(&program->listener, error)) {
        free(program);
        return NULL;
    }
    program->warnings = warnings;
    program->source = (struct source){&program_ops, program->listener.fd, NEVER_DUE};
    return &program->source;
}

const char *program_source_address(const struct source *source)
{
    return program_of(source)->listener.address;
}

bool program_source_expect(struct source *source, const char *producer,
                           const struct warning *absent, struct error *error)
{
    struct expectation *expectation = array_append(&program_of(source)->expectations);
    if (!expectation)
        return fail_no_memory(error);
    *expectation = (struct expectation){.producer = producer, .absent = absent};
    return true;
}
