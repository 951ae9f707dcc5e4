/* The sets that -m names. */
#pragma once

#include "recording/header.h"

#define VERDICT_SETS_WORD "verdict"

/* A zeroed list is empty, which stands for the default set. */
struct set_list {
    const char *names[STREAMS_MAX];
    size_t count;
    bool is_advised; /* they are the word's, so one that is not installed is passed over */
    char text[4096];
};

/* `wanted` has names or files with commas, or is the word, or NULL. The list must stay in place. */
bool set_list_parse(struct set_list *list, const char *wanted, const struct gpu *gpu,
                    struct error *error);

/* On some GPU. */
bool set_list_may_be_several(const char *wanted);
