#include "base/array.h"
#include "base/text.h"
#include "probe/timestamps/rewrite.h"
#include "unit.h"

/* It runs inside other people's programs, on whatever their #if lines hide. */
TEST(any_text_is_rewritten_or_refused)
{
    static const char *const pieces[] = {"kernel void k(",
                                         "k(",
                                         "void",
                                         ")",
                                         "){",
                                         "{",
                                         "}",
                                         "(",
                                         ";",
                                         "=",
                                         " ",
                                         "\n",
                                         "\\",
                                         "\"",
                                         "'",
                                         "/*",
                                         "*/",
                                         "//",
                                         "\n#if ",
                                         "\n#else\n",
                                         "\n#endif\n",
                                         "\n#define ",
                                         "__",
                                         "GPUPROF_POINT(",
                                         "GPUPROF_POINT(a)",
                                         "kernel void k(void){",
                                         "\xef\xbb\xbf"};
    uint64_t seed = 1;
    size_t rewritten_count = 0;
    for (int round = 0; round < 20000; round++) {
        char text[1024] = "";
        for (uint64_t left = unit_random(&seed) % 24; left > 0; left--)
            text_append(text, sizeof text, "%s", pieces[unit_random(&seed) % LENGTH(pieces)]);
        char *source = strdup(text); /* so that reading past its end is caught */
        REQUIRE(source);
        struct rewritten rewritten = rewrite_kernel(source, "k", "X86");
        CU_ASSERT(!rewritten.source != !rewritten.refusal);
        rewritten_count += rewritten.source != NULL;
        free(rewritten.source);
        free(source);
    }
    CU_ASSERT(rewritten_count > 100);
}
