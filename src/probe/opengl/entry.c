/* Gets between the program and OpenGL, whether it links with that, opens it, or asks it. */
#include "base/array.h"
#include "probe/common/lookup.h"
#include "probe/opengl/call.h"
#include "probe/opengl/hidden.h"

#define PARAMETERS void *a, void *b, void *c, void *d, void *e, void *f
#define WORDS ((void *const[WORD_COUNT]){a, b, c, d, e, f})

enum function_number {
#define FUNCTION(name, role) NUMBER_OF_##name,
#include "probe/opengl/functions.h"
#undef FUNCTION
    FUNCTION_COUNT
};

static struct function functions[FUNCTION_COUNT] = {
#define FUNCTION(name, role) {#name, role, SPAN_NO_NAME},
#include "probe/opengl/functions.h"
#undef FUNCTION
};

static enum function_number number_of(const char *name)
{
    enum function_number number = 0;
    while (number < FUNCTION_COUNT && !lookup_names_agree(functions[number].text, name))
        number++;
    return number;
}

bool lookup_concerns(const char *name)
{
    return name && (*name == 'g' || *name == 'e') && number_of(name) < FUNCTION_COUNT;
}

static void *pass_on(enum function_number number, any_function *real, void *const *words)
{
    void *returned = real ? call_through(&functions[number], real, words) : NULL;
    return functions[number].role == ROLE_FIND && returned && lookup_concerns(words[0])
               ? lookup_answer(words[0], returned)
               : returned;
}

static any_function *hidden_by(enum function_number number, const void *caller)
{
    static void *_Atomic global[FUNCTION_COUNT];
    static __thread struct hidden_memo memos[FUNCTION_COUNT];
    return hidden_find(functions[number].text, caller, &global[number], &memos[number]);
}

/* For a program that links with them. The second name is ours whatever else is preloaded. */
#define FUNCTION(name, role)                                                                       \
    static void *own_##name(PARAMETERS)                                                            \
    {                                                                                              \
        return pass_on(NUMBER_OF_##name, hidden_by(NUMBER_OF_##name, __builtin_return_address(0)), \
                       WORDS);                                                                     \
    }                                                                                              \
    __attribute__((visibility("default"), alias("own_" #name))) any_function name;
#include "probe/opengl/functions.h"
#undef FUNCTION

static any_function *const exported[FUNCTION_COUNT] = {
#define FUNCTION(name, role) own_##name,
#include "probe/opengl/functions.h"
#undef FUNCTION
};

/* A process may have several libraries of OpenGL, so each function that it finds gets a stand-in.
 */
enum { STAND_INS = 8 };
static void *_Atomic found_functions[FUNCTION_COUNT][STAND_INS];

// clang-format off
#define EACH_PLACE(DO, name) \
    DO(name, 0) DO(name, 1) DO(name, 2) DO(name, 3) DO(name, 4) DO(name, 5) DO(name, 6) DO(name, 7)
// clang-format on
#define DEFINE_STAND_IN(name, place)                                                               \
    static void *name##_##place(PARAMETERS)                                                        \
    {                                                                                              \
        return pass_on(NUMBER_OF_##name, found_functions[NUMBER_OF_##name][place], WORDS);         \
    }
#define LIST_STAND_IN(name, place) name##_##place,

#define FUNCTION(name, role) EACH_PLACE(DEFINE_STAND_IN, name)
#include "probe/opengl/functions.h"
#undef FUNCTION

static any_function *const stand_ins[FUNCTION_COUNT][STAND_INS] = {
#define FUNCTION(name, role) {EACH_PLACE(LIST_STAND_IN, name)},
#include "probe/opengl/functions.h"
#undef FUNCTION
};

void *lookup_answer(const char *name, void *found)
{
    enum function_number number = number_of(name);
    if (found == exported[number])
        return hidden_by(number, NULL) ? found : NULL;
    size_t place = lookup_claim_place(found_functions[number], (void *const *)stand_ins[number],
                                      STAND_INS, found);
    if (place < STAND_INS)
        return stand_ins[number][place];
    channel_warn(WARN_UNTRACED_WORK,
                 "the program found %s at more than %d addresses, so some of its calls are missing",
                 name, STAND_INS);
    return found;
}
