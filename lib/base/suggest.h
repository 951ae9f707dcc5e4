/* Answers a wrong name with the nearest right ones. */
#pragma once

#include <stddef.h>

enum { SUGGESTIONS_MAX = 3 };

/* Start with {.wrong = name}, then offer each right name. The names must outlive it. */
struct suggestions {
    const char *wrong;
    const char *nearest[SUGGESTIONS_MAX];
    size_t distances[SUGGESTIONS_MAX];
    size_t count;
    char text[512];
};

void suggestions_offer(struct suggestions *suggestions, const char *name);

/* "; did you mean A or B?", or "" when nothing is near. */
const char *suggestions_text(struct suggestions *suggestions);
