/* Finds the function that a caller would have been linked with, were the tracer not in front. */
#pragma once

/* What a thread found last for one function. Zeroed at first. */
struct hidden_memo {
    void *address;
    const void *caller;
    unsigned long long unloads; /* after another, that address may be another library's */
};

/*
 * `caller` is an address in its code, or NULL. `global` keeps one that serves all callers. The
 * library of the result stays loaded. NULL when there is none.
 */
void *hidden_find(const char *name, const void *caller, void *_Atomic *global,
                  struct hidden_memo *memo);
