/* What top is to capture: its options, as the keys have changed them. */
#pragma once

#include "gpuprof/top/feed.h"

enum { ADDRESS_SIZE = sizeof((struct gpu *)0)->address, SET_NAME_SIZE = 128 };

/* It points to nothing of its own, so it can be copied. */
struct settings {
    struct top_options options;

    /* All are empty in a replay. */
    char named[GPUS_MAX * ADDRESS_SIZE]; /* the GPUs of -d with commas, if they are several */
    char first[ADDRESS_SIZE];            /* the one that the options were given for */
    char chosen[ADDRESS_SIZE];
    bool leaves_asleep; /* the chosen one slept, and its counters have not been asked for since */
    char counted[(GPUS_MAX + 1) * ADDRESS_SIZE]; /* those that the capture is given */

    /* Chosen by key, for each GPU. Those of `named` share one, which has no address. */
    struct {
        char address[ADDRESS_SIZE], name[SET_NAME_SIZE];
    } sets[GPUS_MAX];
};

bool settings_init(struct settings *settings, const struct top_options *options,
                   struct error *error);

/* The counters move to that GPU, unless it sleeps. After a failure nothing has changed. */
bool settings_choose_gpu(struct settings *settings, const char *address, struct error *error);

/* Both open the chosen GPU's counters even if that wakes it. */
void settings_choose_set(struct settings *settings, const char *name);
void settings_toggle_counters(struct settings *settings);

/* For feed_open(). They point into the settings. */
struct top_options settings_options(const struct settings *settings);

/* Whether one capture serves both. */
bool settings_agree(const struct settings *left, const struct settings *right);
