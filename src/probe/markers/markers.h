/* What the markers of NVTX and of ITT come to. All of it may be called with no recorder. */
#pragma once

#include "probe/regions/stack.h"

#define EXPORTED __attribute__((visibility("default")))

/* On this thread. `name` may be NULL. */
void marker_push(const char *name, uintptr_t domain);
void marker_pop(uintptr_t domain);

/* Of the process: any thread may end it, in any order. No other that is open may have that key. */
void range_start(const char *name, uint64_t key);
void range_end(uint64_t key);

enum text_kind { TEXT_OF_NAME, TEXT_OF_DOMAIN };

struct kept_text {
    uintptr_t room[6]; /* for the API's own idea of a handle; zeroed at first */
    char text[];
};

/* A copy that lasts, and is the same for the same text. NULL when memory runs out. */
struct kept_text *text_keep(const char *text, enum text_kind kind);
