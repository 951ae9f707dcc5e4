/* Why CUPTI would not count, in words. The library inside a CUDA program uses this too. */
#pragma once

enum refusal_cause {
    REFUSAL_OTHER,
    REFUSAL_DENIED,
    REFUSAL_HELD,
    REFUSAL_TOO_OLD,
    REFUSAL_UNSUPPORTED,
    REFUSAL_HIDDEN,
};

struct refusal {
    enum refusal_cause cause;
    char detail[160]; /* the call and what it returned */
};

struct refusal_text {
    char text[448];
};

/* The cause and the step that mends it. */
struct refusal_text refusal_explain(const struct refusal *refusal);
