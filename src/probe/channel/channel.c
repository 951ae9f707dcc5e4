#include "probe/channel/channel.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "probe/channel/connection.h"
#include "probe/channel/names.h"

enum {
    STACK_SPAN_SIZE = 2048,
    /* Spans leave this part of the ring to names and warnings, whose loss would cost more. */
    RESERVED_FRACTION = 16,
};

static _Atomic enum attachment { UNTRIED, ATTACHED, ABSENT } state;
static pthread_mutex_t attach_lock = PTHREAD_MUTEX_INITIALIZER;
static char address[CHANNEL_ADDRESS_LENGTH + 1];
static struct connection connection;
static __thread uint32_t thread_id __attribute__((tls_model("initial-exec")));

static bool drop(void)
{
    atomic_fetch_add_explicit(&connection.ring->dropped, 1, memory_order_relaxed);
    return false;
}

static bool put(enum span_event type, const void *body, size_t body_size, size_t room)
{
    struct channel_ring *ring = connection.ring;
    size_t size = entry_size(body_size);
    uint64_t head;
    do {
        /* In this order, the tail is never ahead of the head. */
        uint64_t tail = atomic_load_explicit(&ring->tail, memory_order_acquire);
        head = atomic_load_explicit(&ring->head, memory_order_relaxed);
        if (body_size > ENTRY_BODY_MAX || head + size - tail > room)
            return drop();
    } while (!atomic_compare_exchange_weak(&ring->head, &head, head + size));
    if (head / RING_STEP != (head + size) / RING_STEP)
        connection_prepare(&connection, head + size);
    entry_word *entry = entry_at(ring, connection.capacity, head);
    uint32_t word = ENTRY_CLAIMED | (uint32_t)type << ENTRY_TYPE_SHIFT | (uint32_t)body_size;
    atomic_store_explicit(entry, word, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst); /* a crash must not leave a body without its word */
    memcpy((void *)(entry + 1), body, body_size);
    atomic_store_explicit(entry, word | ENTRY_READY, memory_order_release);
    return true;
}

static bool put_name(const void *body, size_t size)
{
    return put(SPAN_EVENT_NAME, body, size, connection.capacity);
}

static void start_afresh_in_child(void)
{
    connection_close(&connection);
    pthread_mutex_init(&attach_lock, NULL);
    thread_id = 0;
    state = UNTRIED;
}

/* Runs before the program can change its environment, and before its own constructors. */
__attribute__((constructor(101))) static void find_recorder(void)
{
    const char *value = secure_getenv(CHANNEL_VARIABLE);
    if (value && strlen(value) == CHANNEL_ADDRESS_LENGTH &&
        pthread_atfork(NULL, NULL, start_afresh_in_child) == 0)
        memcpy(address, value, sizeof address);
    else
        state = ABSENT;
}

__attribute__((cold, noinline)) static bool attach(void)
{
    int saved_errno = errno, cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&attach_lock);
    if (state == UNTRIED && connection_open(&connection, address)) {
        const char *process = program_invocation_short_name;
        put(SPAN_EVENT_PROCESS, process, strlen(process), connection.capacity);
        names_send_all(put_name);
        state = ATTACHED;
    } else if (state == UNTRIED) {
        state = ABSENT;
    }
    pthread_mutex_unlock(&attach_lock);
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
    return state == ATTACHED;
}

bool channel_active(void)
{
    enum attachment known = atomic_load_explicit(&state, memory_order_acquire);
    return known == UNTRIED ? attach() : known == ATTACHED;
}

span_name channel_name(const char *text)
{
    return channel_active() ? names_intern(text, put_name) : SPAN_NO_NAME;
}

uint32_t channel_thread(void)
{
    if (!thread_id)
        thread_id = (uint32_t)gettid();
    return thread_id;
}

bool channel_send(enum span_event type, const void *body, size_t size)
{
    return channel_active() &&
           put(type, body, size, connection.capacity - connection.capacity / RESERVED_FRACTION);
}

void channel_drop(void)
{
    if (channel_active())
        drop();
}

void channel_count_open(int change)
{
    if (channel_active())
        atomic_fetch_add_explicit(&connection.ring->open, change, memory_order_relaxed);
}

void channel_send_span(const struct span *span)
{
    if (!channel_active())
        return;
    uint8_t small[STACK_SPAN_SIZE];
    size_t bound = span_size_bound(span);
    uint8_t *bytes = bound <= sizeof small ? small : malloc(bound);
    if (bytes)
        channel_send(SPAN_EVENT_SPAN, bytes, span_encode(span, bytes));
    else
        drop();
    if (bytes != small)
        free(bytes);
}

void channel_warn(enum warning_id id, const char *format, ...)
{
    if (!channel_active())
        return;
    struct warning warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    char body[sizeof warning];
    char *end = stpcpy(stpcpy(body, warning_codes[id].code) + 1, warning.message);
    put(SPAN_EVENT_WARNING, body, (size_t)(end - body), connection.capacity);
}
