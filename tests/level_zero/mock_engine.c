/* The pretend GPU. It has no thread: each call of the driver works out what has happened since. */
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

#include "mock.h"

#define ISSUE_NS (2 * NS_PER_US)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct engine *engines;
static int64_t wrap_ns;
static int truth = -1;

__attribute__((constructor)) static void open_truth(void)
{
    const char *path = getenv("MOCK_ZE_TRUTH");
    if (path)
        truth = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
}

void *mock_keep(const void *bytes, size_t size)
{
    return size ? memcpy(malloc(size), bytes, size) : NULL;
}

ze_result_t mock_refuse(const char *rule)
{
    if (truth >= 0)
        dprintf(truth, "refused %s\n", rule);
    return ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

bool mock_has_quirk(const char *name)
{
    const char *quirks = getenv("MOCK_ZE_QUIRKS");
    return quirks && strstr(quirks, name);
}

uint32_t mock_stamp_bits(void)
{
    const char *bits = getenv("MOCK_ZE_STAMP_BITS");
    return bits ? (uint32_t)strtoul(bits, NULL, 10) : 32;
}

/* The clock wraps in the middle of the first work, unless it is read before there is any. */
uint64_t mock_ticks(int64_t ns, uint32_t bits)
{
    if (!wrap_ns)
        wrap_ns = ns + NS_PER_MS;
    uint64_t ticks = scale_u64((uint64_t)(ns - wrap_ns + NS_PER_S), TICKS_PER_S, NS_PER_S);
    return (ticks - TICKS_PER_S) & UINT64_MAX >> (64 - bits);
}

void engine_open(struct engine *engine)
{
    *engine = (struct engine){.next = engines};
    engines = engine;
}

void engine_give(struct engine *engine, struct operation operation)
{
    operation.awaited = calloc(operation.wait_count + 1, sizeof *operation.awaited);
    for (uint32_t i = 0; i < operation.wait_count; i++)
        operation.awaited[i] = operation.waits[i]->signal;
    if (operation.event && operation.event->pool->is_counter)
        operation.event->signal = NEW(struct signal, 0);
    if (operation.event) {
        operation.signal = operation.event->signal;
        operation.event->pending_signals++;
    }
    if (operation.countdown)
        ++*operation.countdown;
    operation.start_ns = clock_now_ns();
    struct operation *given = mock_keep(&operation, sizeof operation);
    *(engine->first ? &engine->last->next : &engine->first) = given;
    engine->last = given;
    if (!engine->unstarted)
        engine->unstarted = given;
}

static bool start_next(struct engine *engine)
{
    struct operation *operation = engine->unstarted;
    if (!operation || (operation->follows_all && operation != engine->first))
        return false;
    int64_t start_ns = MAX(operation->start_ns, engine->issued_ns);
    for (struct signal **awaited = operation->awaited; *awaited; awaited++) {
        if (!(*awaited)->is_set)
            return false;
        start_ns = MAX(start_ns, (*awaited)->end_ns);
    }
    start_ns = MAX(start_ns, operation->follows_all ? engine->busy_until_ns : 0) + ISSUE_NS;
    operation->start_ns = engine->issued_ns = start_ns;
    operation->end_ns = start_ns + operation->duration_ns;
    engine->busy_until_ns = MAX(engine->busy_until_ns, operation->end_ns);
    engine->unstarted = operation->next;
    if (!wrap_ns && operation->name)
        wrap_ns = start_ns + operation->duration_ns / 2;
    return true;
}

static void end(struct operation *operation)
{
    for (size_t done = 0; done < operation->size; done += operation->source_size)
        memcpy((char *)operation->destination + done, operation->source, operation->source_size);
    if (operation->name && truth >= 0)
        dprintf(truth, "%s %" PRId64 " %" PRId64 "\n", operation->name, operation->start_ns,
                operation->end_ns);
    if (operation->event) {
        *operation->signal = (struct signal){true, operation->start_ns, operation->end_ns};
        operation->event->pending_signals--;
    }
    if (operation->reset)
        operation->reset->signal->is_set = false;
    if (operation->countdown)
        --*operation->countdown;
    free(operation->awaited);
    free(operation);
}

/* Ends the one that ends first, if that is in the past. */
static bool end_next(int64_t now_ns)
{
    struct engine *owner = NULL;
    struct operation *earliest = NULL, *its_forerunner = NULL;
    for (struct engine *engine = engines; engine; engine = engine->next) {
        while (start_next(engine))
            continue;
        for (struct operation *at = engine->first, *before = NULL; at != engine->unstarted;
             before = at, at = at->next)
            if (at->end_ns <= now_ns && (!earliest || at->end_ns < earliest->end_ns))
                owner = engine, earliest = at, its_forerunner = before;
    }
    if (!earliest)
        return false;
    *(its_forerunner ? &its_forerunner->next : &owner->first) = earliest->next;
    if (owner->last == earliest)
        owner->last = its_forerunner;
    end(earliest);
    return true;
}

int mock_enter(void)
{
    pthread_mutex_lock(&lock);
    for (int64_t now_ns = clock_now_ns(); end_next(now_ns);)
        continue;
    return 0;
}

void mock_leave(UNUSED const int *entered)
{
    pthread_mutex_unlock(&lock);
}

ze_result_t mock_wait(bool (*is_done)(const void *subject), const void *subject, uint64_t timeout)
{
    for (int64_t start_ns = clock_now_ns(); !is_done(subject); mock_enter()) {
        if ((uint64_t)(clock_now_ns() - start_ns) >= timeout)
            return ZE_RESULT_NOT_READY;
        mock_leave(NULL);
        nanosleep(&(struct timespec){.tv_nsec = 20 * NS_PER_US}, NULL);
    }
    return ZE_RESULT_SUCCESS;
}
