/* What libFuzzer, or replay.c in its place, calls. A target aborts when a promise is broken. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define PROMISE(condition)                                                                         \
    ((condition) ? (void)0 : (fputs("broken: " #condition "\n", stderr), abort()))
