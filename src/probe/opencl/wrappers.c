#include "base/array.h"
#include "probe/opencl/call.h"

#define AS_PARAMETER(type, name, how)                                                              \
    {                                                                                              \
        .text = #name, .meaning = MEANS_##how                                                      \
    }
#define AS_WORD(type, name, meaning)                                                               \
    {                                                                                              \
        (uint64_t)(name)                                                                           \
    }
#define AS_INDEX(type, name, meaning) at_##name
#define FROM_WORD(type, name, meaning) (type) words[at_##name].number

// NOLINTBEGIN(bugprone-macro-parentheses): types
#define IS_OBJECT(type) _Generic((type *)0, cl_int * : false, void * : false, default : true)
/* A function that returns nothing has succeeded. */
#define RESULT_OF(type, call) _Generic((type *)0, void * : (call, CL_SUCCESS), default : call)
// NOLINTEND(bugprone-macro-parentheses)

#define AS_WRAPPER(name, type, what, ...)                                                          \
    static type trace_##name(EACH(AS_DECLARATION, __VA_ARGS__))                                    \
    {                                                                                              \
        __auto_type next = disguised.name ? disguised.name : driver.name;                          \
        if (ROLE_##what == ROLE_UNLOGGED || !channel_active())                                     \
            return next(EACH(AS_ARGUMENT, __VA_ARGS__));                                           \
        static struct parameter parameters[] = {EACH(AS_PARAMETER, __VA_ARGS__)};                  \
        static struct function row = {                                                             \
            #name, ROLE_##what, parameters, LENGTH(parameters), IS_OBJECT(type), 0};               \
        enum { EACH(AS_INDEX, __VA_ARGS__) };                                                      \
        union word words[] = {EACH(AS_WORD, __VA_ARGS__)};                                         \
        struct call call;                                                                          \
        call_begin(&call, &row, words);                                                            \
        union word returned = {(uint64_t)RESULT_OF(type, next(EACH(FROM_WORD, __VA_ARGS__)))};     \
        call_end(&call, returned);                                                                 \
        return (type)returned.number;                                                              \
    }

OPENCL_CORE(AS_WRAPPER)
OPENCL_EXTENSIONS(AS_WRAPPER)

#define AS_ENTRY(name, ...) .name = trace_##name,

const struct opencl_api traced = {OPENCL_CORE(AS_ENTRY) OPENCL_EXTENSIONS(AS_ENTRY)};
