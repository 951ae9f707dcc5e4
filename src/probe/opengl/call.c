#include "probe/opengl/call.h"

#include <errno.h>

#include "probe/opengl/renderer.h"

const char channel_producer[] = FRAMES_PRODUCER;
const struct warning channel_unfinished;
_Atomic bool gpuprof_vulkan_presents;

/* One library of OpenGL may draw through another, as ANGLE does. Only the outer call counts. */
static __thread bool is_in_call __attribute__((tls_model("initial-exec")));

static void note_swap(const struct function *function, any_function *real, const void *window,
                      int64_t end_ns)
{
    struct renderer renderer =
        renderer_of(window, (const void *)real, function->role != ROLE_EGL_SWAP);
    if (!renderer.is_vulkan || !gpuprof_vulkan_presents)
        frames_present(window, end_ns, renderer.device);
}

static enum call_purpose purpose_of(enum role role)
{
    if (role == ROLE_GLX_SWAP || role == ROLE_OML_SWAP || role == ROLE_EGL_SWAP)
        return PURPOSE_PRESENT;
    return role == ROLE_COMPILE ? PURPOSE_COMPILE : PURPOSE_GPU_WAIT;
}

/* The name of a failure, or NULL. Only these two tell of one. */
static const char *failure_of(enum role role, const void *returned)
{
    if (role == ROLE_EGL_SWAP && !(uint32_t)(uintptr_t)returned)
        return "EGL_FALSE";
    return role == ROLE_OML_SWAP && (intptr_t)returned == -1 ? "-1" : NULL;
}

static void log_call(struct function *function, any_function *real, const void *window,
                     int64_t start_ns, void *returned)
{
    int saved_errno = errno;
    struct span span = {.end_ns = clock_now_ns(),
                        .kind = SPAN_CALL,
                        .start_ns = start_ns,
                        .purpose = purpose_of(function->role)};
    span.name = cached_name(&function->name, function->text);
    span.thread = channel_thread();
    const char *failure = failure_of(function->role, returned);
    span.has_result = failure != NULL;
    /* EGL fails with a 0, which in a span is success. */
    span.result = failure ? -1 : 0;
    span.result_name = failure ? channel_name(failure) : SPAN_NO_NAME;
    channel_send_span(&span);
    if (span.purpose == PURPOSE_PRESENT && !span.has_result)
        note_swap(function, real, window, span.end_ns);
    errno = saved_errno;
}

void *call_through(struct function *function, any_function *real, void *const words[WORD_COUNT])
{
    if (function->role == ROLE_DESTROY)
        frames_forget(words[1]);
    /* With no timeout it only asks, which a program may do a million times a second. */
    bool is_logged = !is_in_call && function->role != ROLE_DESTROY && function->role != ROLE_FIND &&
                     (function->role != ROLE_TIMED_WAIT || words[2]) && channel_active();
    if (!is_logged)
        return real(words[0], words[1], words[2], words[3], words[4], words[5]);
    is_in_call = true;
    int64_t start_ns = clock_now_ns();
    void *returned = real(words[0], words[1], words[2], words[3], words[4], words[5]);
    log_call(function, real, words[1], start_ns, returned);
    is_in_call = false;
    return returned;
}
