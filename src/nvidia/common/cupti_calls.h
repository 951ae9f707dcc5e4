/* CUPTI's headers, and a short way to call it. */
#pragma once

#include <stdbool.h>

#include <cupti.h>
#include <cupti_pmsampling.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include "source/nvidia/refusal.h"

/* Declares the parameters of a call, which must state their own size. */
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define PARAMETERS(kind, name, ...)                                                                \
    CUpti_##kind##_Params name = {.structSize = CUpti_##kind##_Params_STRUCT_SIZE, __VA_ARGS__}
// NOLINTEND(bugprone-macro-parentheses)

/* Each is true when the call succeeds, and else fills `refusal`. */
#define CUPTI(refusal, function, ...) cupti_succeeded(function(__VA_ARGS__), #function, refusal)
#define CUDA(refusal, function, ...) cuda_succeeded(function(__VA_ARGS__), #function, refusal)

bool cupti_succeeded(CUptiResult result, const char *function, struct refusal *refusal);
bool cuda_succeeded(CUresult result, const char *function, struct refusal *refusal);

/* Always false. */
bool refuse(struct refusal *refusal, enum refusal_cause cause, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A block of CUPTI's own data. A zeroed one is empty. */
struct image {
    uint8_t *bytes;
    size_t size;
};

/* Its old contents are gone. */
bool image_resize(struct image *image, size_t size, struct refusal *refusal);

void image_free(struct image *image);
