#include "probe/common/lookup.h"

#include <dlfcn.h>
#include <stdatomic.h>

typedef void *lookup_function(void *library, const char *name);

/* Another preloaded library may stand in for it too. */
static lookup_function *next_dlsym(void)
{
    static lookup_function *_Atomic next;
    if (!next)
        next = (lookup_function *)((lookup_function *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5"))(
            RTLD_NEXT, "dlsym");
    return next;
}

void *lookup_plainly(void *library, const char *name)
{
    /* No tail call: RTLD_NEXT goes by the caller, which must be this library. */
    void *volatile found = next_dlsym()(library, name);
    return found;
}

void *lookup_hidden(const char *name, const char *const *libraries)
{
    void *found = lookup_plainly(RTLD_NEXT, name);
    for (; !found && *libraries; libraries++) {
        void *library = dlopen(*libraries, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        found = lookup_plainly(library, name);
        dlclose(library);
    }
    dlerror();
    return found;
}

void *library_pin(const void *address)
{
    Dl_info place;
    void *library = dladdr(address, &place)
                        ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)
                        : NULL;
    dlerror();
    return library;
}

size_t lookup_claim_place(void *_Atomic *held, void *const *stand_ins, size_t count, void *found)
{
    for (size_t place = 0; place < count; place++) {
        void *other = NULL;
        if (found == stand_ins[place] ||
            atomic_compare_exchange_strong(&held[place], &other, found) || other == found)
            return place;
    }
    return count;
}

static void *look_up_and_answer(void *library, const char *name)
{
    void *found = lookup_plainly(library, name);
    void *answer = found ? lookup_answer(name, found) : NULL;
    /* Only the tracer has it, so the program gets the error of a name that is missing. */
    if (found && !answer)
        lookup_plainly(RTLD_NEXT, name);
    return answer;
}

lookup_function *lookup_choose(void *library, const char *name);

/* Whoever asks for the next is a preloaded library itself, and must get its own answer. */
__attribute__((used)) lookup_function *lookup_choose(void *library, const char *name)
{
    return library != RTLD_NEXT && lookup_concerns(name) ? look_up_and_answer : next_dlsym();
}

/* A jump leaves the caller's return address in place, by which dlsym() knows where to look. */
__asm__(".pushsection .text\n"
        ".globl dlsym\n"
        ".type dlsym, @function\n"
        "dlsym:\n"
        ".cfi_startproc\n"
        "endbr64\n"
        "push %rdi; push %rsi; push %rax\n"
        ".cfi_adjust_cfa_offset 24\n"
        "call lookup_choose\n"
        "pop %rsi; pop %rsi; pop %rdi\n"
        ".cfi_adjust_cfa_offset -24\n"
        "jmp *%rax\n"
        ".cfi_endproc\n"
        ".size dlsym, . - dlsym\n"
        ".popsection\n");
