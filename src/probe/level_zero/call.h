/* One call of the program's: passed on, and logged by its row in functions.h. */
#pragma once

#include "probe/channel/channel.h"
#include "probe/level_zero/driver.h"

enum meaning {
    MEANS_END,
    MEANS_NOTHING, /* to the log */
    MEANS_NUMBER,  /* of 32 bits */
    MEANS_SIZE,
    MEANS_HEX,
    MEANS_MADE, /* where the new handle or pointer goes */
    MEANS_TIMEOUT,
    MEANS_BYTES,
    MEANS_REGION, /* six numbers: an origin and an extent */
    MEANS_BYTE_REGION,
    MEANS_KERNEL,
    MEANS_GROUPS,
    MEANS_GROUPS_IN_PLACE, /* these two are passed by value, and so take two words */
    MEANS_GROUP_SIZE_IN_PLACE,
    MEANS_MODULE_DESCRIPTION,
    MEANS_KERNEL_DESCRIPTION,
    MEANS_COUNT, /* of the handles in the next word */
    MEANS_HANDLES,
    MEANS_WAITS,
    MEANS_SIGNAL,
    MEANS_RESET,
    MEANS_FENCE,
};

/* Every function takes up to twelve integers or pointers, so one type serves. */
enum { WORD_COUNT = 12, DIMENSIONS = 3 };
typedef ze_result_t any_function(void *, void *, void *, void *, void *, void *, void *, void *,
                                 void *, void *, void *, void *);

union word {
    void *pointer;
    uint64_t size;
    uint32_t number; /* the rest of its word is undefined */
};

struct call;

/* Calls call_forward(), and keeps the books around it. */
typedef void call_handler(struct call *call);

struct function {
    const char *text;
    call_handler *handle;
    struct manner {
        enum span_kind kind; /* of the command that it appends, else SPAN_CALL */
        enum call_purpose purpose;
        bool is_unlogged;
    } manner;
    struct parameter {
        const char *text;
        enum meaning meaning;
        _Atomic span_name name;
    } parameters[WORD_COUNT + 1];
    _Atomic span_name name;
};

/* What a call appends. Sizes that are not known are 0. */
struct command {
    enum span_kind kind;
    span_name name, origin;
    uint64_t bytes;
    uint64_t groups[DIMENSIONS], group_size[DIMENSIONS];
};

struct call {
    struct function *function;
    any_function *real;
    union word words[WORD_COUNT];
    struct span span;
    struct command command;
    int error_number; /* as the driver left it */
    bool is_logged;
};

/* Returns what the program is to get. */
ze_result_t call_through(struct function *function, any_function *real, void *const *words);

/* Calls the real function with the words as they are now, and says whether it succeeded. */
bool call_forward(struct call *call);

/* Happens after the handler, unless that has done it. The books must be unlocked. */
void call_log(struct call *call);

/* NULL where the function has no such parameter. */
union word *call_word(struct call *call, enum meaning meaning);
void *call_pointer(struct call *call, enum meaning meaning);

/* The handle that a successful call has made. */
void *call_made(struct call *call);

/* Runs work of the tracer's own, unless this thread is within a call already. */
void call_aside(void (*work)(void));
