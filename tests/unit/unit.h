/* CUnit, with tests that register themselves: each file is a suite, each TEST a test. */
#pragma once

#include <CUnit/CUnit.h>
#include <stdbool.h>
#include <stdint.h>

void unit_register(const char *file, const char *name, CU_TestFunc test);

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        unit_register(__FILE__, #name, name);                                                      \
    }                                                                                              \
    static void name(void)

/* Unlike CU_ASSERT_FATAL, this shows the static analyser that the test ends. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            CU_FAIL_FATAL(condition);                                                              \
            __builtin_unreachable();                                                               \
        }                                                                                          \
        CU_PASS(condition);                                                                        \
    } while (0)

/* Test data that lies beside the checkout. */
#define SHARED_FOLDER "../shared"
#define SHARED_DATA SHARED_FOLDER "/data/"

/* When it is absent the test is to be skipped, which in CI is a failure if SHARED_FOLDER exists. */
bool unit_has_data(const char *path);

/* The next number of the sequence that `seed` stands in, the same on every machine. */
uint64_t unit_random(uint64_t *seed);
