/*
 * A Level Zero driver with one pretend GPU, for ZE_ENABLE_ALT_DRIVERS. A kernel takes 10 us for
 * each group in x. It appends to the file MOCK_ZE_TRUTH a line for each kernel and transfer that
 * ran, "NAME START_NS END_NS", and "refused RULE" for each call that broke the specification.
 *
 * MOCK_ZE_STAMP_BITS  of kernel stamps: 32 with a 36-bit clock, as before Xe2, unless given
 * MOCK_ZE_QUIRKS      what Intel allows beyond the specification: overlap (a list is executed while
 *                     it runs), all-visible (the host waits for any event); and other drivers:
 *                     own-host-clock, no-address, other-card, no-stamp-pools, no-stamp-events
 */
#pragma once

#include <level_zero/ze_api.h>
#include <level_zero/ze_ddi.h>

#include "base/array.h"
#include "base/clock.h"

#define UNUSED __attribute__((unused))
#define EXPORTED __attribute__((visibility("default")))

enum { TICKS_PER_S = 19200000 };

/* Objects are never freed, so that a use after the end can be told. */
struct object {
    bool is_dead;
    ze_context_handle_t context;
};

struct _ze_context_handle_t {
    struct object object;
    int stamp_pools;
};

struct _ze_event_pool_handle_t {
    struct object object;
    ze_event_pool_flags_t flags;
    bool is_counter;
    uint32_t count, live_count;
    bool *is_taken;
};

/* A counter-based event gets a new one each time that it is given to the device. */
struct signal {
    bool is_set;
    int64_t start_ns, end_ns;
};

struct _ze_event_handle_t {
    struct object object;
    ze_event_pool_handle_t pool;
    uint32_t index;
    struct signal *signal;
    int pending_signals;
};

struct _ze_kernel_handle_t {
    char *name;
};

struct operation {
    const char *name; /* of work that takes time */
    int64_t duration_ns;
    void *destination;
    const void *source;
    size_t size, source_size; /* a shorter source is repeated */
    bool follows_all;         /* else it may run beside what came before */
    ze_event_handle_t event, reset;
    ze_event_handle_t *waits;
    uint32_t wait_count;
    int *countdown; /* of a fence or a list */

    /* Once it has been given to an engine. */
    struct signal *signal, **awaited;
    int64_t start_ns, end_ns;
    struct operation *next;
};

struct engine {
    struct operation *first, *unstarted, *last;
    int64_t issued_ns, busy_until_ns;
    struct engine *next;
};

struct _ze_command_queue_handle_t {
    struct object object;
    struct engine engine;
};

struct _ze_fence_handle_t {
    int pending;
    bool is_given;
};

struct _ze_command_list_handle_t {
    struct object object;
    struct engine engine;
    bool is_immediate, is_in_order, is_synchronous, is_closed, is_capturing;
    int runs;
    ARRAY(struct operation) operations;
};

/* Holds the driver's one lock to the end of the block, with the device brought up to the present.
 */
#define ENTER __attribute__((cleanup(mock_leave), unused)) int entered = mock_enter()
int mock_enter(void);
void mock_leave(const int *entered);

#define REQUIRE(condition, rule)                                                                   \
    if (!(condition))                                                                              \
    return mock_refuse(rule)
#define REQUIRE_LIVE(handle) REQUIRE((handle) && !(handle)->object.is_dead, "live " #handle)
ze_result_t mock_refuse(const char *rule);

bool mock_has_quirk(const char *name);
uint32_t mock_stamp_bits(void);
uint64_t mock_ticks(int64_t ns, uint32_t bits);

void engine_open(struct engine *engine);
void engine_give(struct engine *engine, struct operation operation);

/* Within ENTER, whose lock it drops meanwhile. */
ze_result_t mock_wait(bool (*is_done)(const void *subject), const void *subject, uint64_t timeout);

/* A copy on the heap. */
void *mock_keep(const void *bytes, size_t size);
#define NEW(type, ...) mock_keep(&(type){__VA_ARGS__}, sizeof(type))

/* A table. The newer entries lie beyond the headers' structure, and beyond an old loader's. */
#define TABLE(Name, type)                                                                          \
    ze_result_t zeGet##Name##ProcAddrTable(UNUSED ze_api_version_t version,                        \
                                           ze_##type##_dditable_t *table)
#define HAS_VERSION(minor) ((int)version >= ZE_MAKE_VERSION(1, minor))
#define ENTRY(place) ((void **)table)[place]

/* What the driver hands out by name. */
void *mock_list_extension(const char *name);
void *mock_event_extension(const char *name);
