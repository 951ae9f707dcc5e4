/* A table on the screen that can be scrolled, filtered and sorted. */
#pragma once

#include "gpuprof/top/screen.h"

/* A zeroed list shows everything from the top, in its first order. */
struct list {
    int cursor;
    char filter[48];
    unsigned int order;       /* how often the user asked for the next order */
    int count, first, height; /* as last drawn */
};

/* Whether the filter is part of `text`, in any letter case. */
bool list_admits(const struct list *list, const char *text);

void list_move(struct list *list, int steps);

/* Scrolls so that the cursor is among the `height` items that will be drawn. */
void list_fit(struct list *list, int count, int height);

/* "1-8 of 34" after the filter and `order`, which may be NULL; each only when it tells anything. */
struct label list_status(const struct list *list, const char *order);
