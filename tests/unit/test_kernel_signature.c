#include <string.h>

#include "base/array.h"
#include "nvidia/cuda/signature.h"
#include "unit.h"

TEST(a_kernels_name_is_its_signature_without_result_and_parameters)
{
    static const char *const cases[][2] = {
        {"copy(float4 const*, float4*)", "copy"},
        {"void ns::add<float, 4>(float*, int)", "ns::add<float, 4>"},
        {"void each<f()::{lambda(int)#1}>(int, f()::{lambda(int)#1})",
         "each<f()::{lambda(int)#1}>"},
        {"void a::(anonymous namespace)::k<(anonymous namespace)::T>()", "a::k<T>"},
        {"plain", "plain"},
        {"odd)", "odd)"},
        {"", ""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char signature[128];
        memcpy(signature, cases[i][0], strlen(cases[i][0]) + 1);
        CU_ASSERT_STRING_EQUAL(signature_name(signature), cases[i][1]);
    }
}
