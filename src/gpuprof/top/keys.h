/* What each key does. */
#pragma once

#include "gpuprof/top/view.h"

/* What a key asks for beyond a change of the view. */
enum request {
    REQUEST_NONE,
    REQUEST_QUIT,
    REQUEST_LIST_SETS,
    REQUEST_LIST_GPUS,
    REQUEST_FOLLOW_GPU,
    REQUEST_USE_CHOSEN,
    REQUEST_TOGGLE_COUNTERS,
    REQUEST_LONGER_INTERVAL,
    REQUEST_SHORTER_INTERVAL,
};

/* Acts on the next key or resize. False when none is waiting. */
bool keys_take(struct view *view, enum request *request);

void overlay_open(struct view *view, enum overlay overlay);

struct key_help {
    const char *keys, *meaning;
};

/* Ends with a zeroed entry. */
extern const struct key_help key_helps[];
