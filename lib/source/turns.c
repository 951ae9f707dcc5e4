#include "source/turns.h"

#include "base/clock.h"

#define TURN_NS (100 * NS_PER_MS)

/* A turn lasts at least so many times as long as the switch to it. */
enum { TURN_PER_SWITCH = 4 };

struct turns {
    struct source source;
    struct source *sources[STREAMS_MAX];
    size_t count, on_duty;
    uint32_t taken;    /* turns so far */
    int64_t switch_ns; /* when the next is due */
};

static struct turns *self(struct source *source)
{
    return CONTAINER_OF(source, struct turns, source);
}

static void follow_duty(struct turns *turns)
{
    const struct source *current = turns->sources[turns->on_duty];
    turns->source.fd = current->fd;
    turns->source.due_ns = MIN(current->due_ns, turns->switch_ns);
}

/* Within a quarter of the usual length, so that no program's rhythm keeps in step with them. */
static void time_turn(struct turns *turns, int64_t switched_in_ns)
{
    turns->taken++;
    uint32_t scattered = turns->taken * turns->taken * 0x9e3779b9;
    int64_t length_ns = MAX(TURN_NS, TURN_PER_SWITCH * switched_in_ns);
    turns->switch_ns = clock_now_ns() + length_ns * 3 / 4 + length_ns / 2 * (scattered >> 24) / 256;
    follow_duty(turns);
}

static bool start(struct source *source, struct record_sink *sink, struct error *error)
{
    struct source *first = *self(source)->sources;
    bool started = record_write_turn(sink, 0, error) && first->ops->start(first, sink, error);
    time_turn(self(source), 0);
    return started;
}

static bool drain(struct source *source, struct record_sink *sink, struct error *error)
{
    struct turns *turns = self(source);
    struct source *current = turns->sources[turns->on_duty];
    int64_t now_ns = clock_now_ns();
    if (now_ns < turns->switch_ns) {
        bool drained = current->ops->drain(current, sink, error);
        follow_duty(turns);
        return drained;
    }
    turns->on_duty = (turns->on_duty + 1) % turns->count;
    struct source *next = turns->sources[turns->on_duty];
    bool switched = current->ops->rest(current, sink, error) &&
                    record_write_turn(sink, turns->on_duty, error) &&
                    next->ops->resume(next, sink, error);
    time_turn(turns, clock_now_ns() - now_ns);
    return switched;
}

static bool finish(struct source *source, struct record_sink *sink, struct error *error)
{
    struct source *current = self(source)->sources[self(source)->on_duty];
    return current->ops->finish(current, sink, error);
}

static void close_all(struct source *const *sources, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sources[i]->ops->close(sources[i]);
}

static void close_source(struct source *source)
{
    close_all(self(source)->sources, self(source)->count);
    free(self(source));
}

struct source *turns_open(struct source *const *sources, size_t count, struct error *error)
{
    static const struct source_ops ops = {start, drain, finish, .close = close_source};
    struct turns *turns = malloc(sizeof *turns);
    if (!turns) {
        close_all(sources, count);
        (void)fail_no_memory(error);
        return NULL;
    }
    *turns = (struct turns){{&ops, -1, NEVER_DUE}, .count = count};
    memcpy(turns->sources, sources, count * sizeof(struct source *));
    return &turns->source;
}
