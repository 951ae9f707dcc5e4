/* One call of the program's, passed on and logged. */
#pragma once

#include "probe/channel/channel.h"

enum role {
    ROLE_GLX_SWAP, /* of these four, the second argument is the window */
    ROLE_OML_SWAP,
    ROLE_EGL_SWAP,
    ROLE_DESTROY,
    ROLE_COMPILE,
    ROLE_WAIT,
    ROLE_TIMED_WAIT, /* the third argument is a timeout */
    ROLE_FIND,
};

struct function {
    const char *text;
    enum role role;
    _Atomic span_name name;
};

/* All of them take up to six integers or pointers and return one at most, so one type serves. */
typedef void *any_function(void *, void *, void *, void *, void *, void *);
enum { WORD_COUNT = 6 };

void *call_through(struct function *function, any_function *real, void *const words[WORD_COUNT]);
