#include "nvidia/common/cupti_calls.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/array.h"

static const struct {
    CUptiResult result;
    enum refusal_cause cause;
} causes[] = {
    {CUPTI_ERROR_INSUFFICIENT_PRIVILEGES, REFUSAL_DENIED},
    {CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES, REFUSAL_DENIED},
    {CUPTI_ERROR_HARDWARE_BUSY, REFUSAL_HELD},
    {CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED, REFUSAL_HELD},
    {CUPTI_ERROR_OLD_PROFILER_API_INITIALIZED, REFUSAL_HELD},
    {CUPTI_ERROR_NOT_SUPPORTED, REFUSAL_UNSUPPORTED},
    {CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED, REFUSAL_UNSUPPORTED},
    {CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED, REFUSAL_UNSUPPORTED},
    {CUPTI_ERROR_CMP_DEVICE_NOT_SUPPORTED, REFUSAL_UNSUPPORTED},
#if CUPTI_API_VERSION >= 26 /* CUDA 12.8 */
    {CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED, REFUSAL_UNSUPPORTED},
    {CUPTI_ERROR_SLI_DEVICE_NOT_SUPPORTED, REFUSAL_UNSUPPORTED},
    {CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED, REFUSAL_UNSUPPORTED},
#endif
};

bool refuse(struct refusal *refusal, enum refusal_cause cause, const char *format, ...)
{
    refusal->cause = cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->detail, sizeof refusal->detail, format, arguments);
    va_end(arguments);
    return false;
}

bool cupti_succeeded(CUptiResult result, const char *function, struct refusal *refusal)
{
    if (result == CUPTI_SUCCESS)
        return true;
    enum refusal_cause cause = REFUSAL_OTHER;
    for (size_t i = 0; i < LENGTH(causes); i++)
        if (causes[i].result == result)
            cause = causes[i].cause;
    const char *name = NULL;
    cuptiGetResultString(result, &name);
    return refuse(refusal, cause, "%s: %s", function, name ? name : "an unknown error");
}

bool cuda_succeeded(CUresult result, const char *function, struct refusal *refusal)
{
    if (result == CUDA_SUCCESS)
        return true;
    bool is_hidden = result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_INVALID_DEVICE;
    const char *name = NULL;
    cuGetErrorName(result, &name);
    return refuse(refusal, is_hidden ? REFUSAL_HIDDEN : REFUSAL_OTHER, "%s: %s", function,
                  name ? name : "an unknown error");
}

bool image_resize(struct image *image, size_t size, struct refusal *refusal)
{
    free(image->bytes);
    image->bytes = calloc(1, size);
    image->size = image->bytes ? size : 0;
    return image->bytes || refuse(refusal, REFUSAL_OTHER, "no memory for %zu bytes", size);
}

void image_free(struct image *image)
{
    free(image->bytes);
    *image = (struct image){0};
}
