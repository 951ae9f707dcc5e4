/*
 * Gets between the program and Level Zero, whether it links with the loader, opens it, or asks the
 * driver for a function. The loader's own tracing layer misses the last, and cannot repeat a call
 * that the driver refused because of the tracer.
 */
#include <dlfcn.h>

#include "probe/common/lookup.h"
#include "probe/level_zero/table.h"

#define PARAMETERS                                                                                 \
    void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j,      \
        void *k, void *l
#define WORDS ((void *const[WORD_COUNT]){a, b, c, d, e, f, g, h, i, j, k, l})

/* For the loader's function, a second loader's and those of two drivers. */
enum { STAND_INS = 4 };
static void *_Atomic found_functions[FUNCTION_COUNT][STAND_INS];

static ze_result_t call_linked(enum function_number number, const void *caller, void *const *words);

#define STAND_IN(name, place)                                                                      \
    static ze_result_t name##_##place(PARAMETERS)                                                  \
    {                                                                                              \
        return call_through(&functions[NUMBER_OF_##name],                                          \
                            found_functions[NUMBER_OF_##name][place], WORDS);                      \
    }
/* The headers have given the exported name another type, so only the assembler hears it. */
#define FUNCTION(name, ...)                                                                        \
    static ze_result_t linked_##name(PARAMETERS)                                                   \
    {                                                                                              \
        return call_linked(NUMBER_OF_##name, __builtin_return_address(0), WORDS);                  \
    }                                                                                              \
    __attribute__((visibility("default"), alias("linked_" #name)))                                 \
    any_function exported_##name __asm__(#name);                                                   \
    STAND_IN(name, 0) STAND_IN(name, 1) STAND_IN(name, 2) STAND_IN(name, 3)
#include "probe/level_zero/functions.h"
#undef FUNCTION

static const struct entries {
    any_function *linked, *stand_ins[STAND_INS];
} entries[FUNCTION_COUNT] = {
#define FUNCTION(name, ...) {linked_##name, {name##_0, name##_1, name##_2, name##_3}},
#include "probe/level_zero/functions.h"
#undef FUNCTION
};

/* A library that was opened may bring a loader of its own, under any name or within itself. */
static void *find_hidden(enum function_number number, const void *caller)
{
    Dl_info place;
    const char *libraries[] = {caller && dladdr(caller, &place) ? place.dli_fname : NULL,
                               "libze_loader.so.1", NULL};
    void *found = lookup_hidden(functions[number].text, libraries);
    if (!found || found == entries[number].linked)
        found = lookup_hidden(functions[number].text, libraries + 1);
    if (found)
        library_pin(found);
    return found;
}

static ze_result_t call_linked(enum function_number number, const void *caller, void *const *words)
{
    static void *_Atomic hidden[FUNCTION_COUNT];
    /* Each copy of the loader must be started by whoever brought it. */
    bool is_start = number == NUMBER_OF_zeInit || number == NUMBER_OF_zeInitDrivers;
    void *real = is_start ? NULL : hidden[number];
    if (!real)
        hidden[number] = real = find_hidden(number, caller);
    return real ? call_through(&functions[number], real, words) : ZE_RESULT_ERROR_UNINITIALIZED;
}

static enum function_number number_of(const char *name)
{
    for (enum function_number number = 0; number < FUNCTION_COUNT; number++)
        if (lookup_names_agree(name, functions[number].text))
            return number;
    return FUNCTION_COUNT;
}

bool lookup_concerns(const char *name)
{
    return name && name[0] == 'z' && name[1] == 'e' && number_of(name) < FUNCTION_COUNT;
}

void *lookup_answer(const char *name, void *found)
{
    enum function_number number = number_of(name);
    const struct entries *own = &entries[number];
    if (found == own->linked)
        return find_hidden(number, NULL) ? found : NULL;
    size_t place = lookup_claim_place(found_functions[number], (void *const *)own->stand_ins,
                                      STAND_INS, found);
    if (place < STAND_INS)
        return own->stand_ins[place];
    channel_warn(WARN_UNTRACED_WORK, "%s was found at too many addresses to trace them all", name);
    return found;
}
