#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "base/decimal.h"
#include "base/key_index.h"
#include "base/parse.h"
#include "base/text.h"
#include "base/unit.h"
#include "unit.h"

TEST(durations_take_a_unit_and_nothing_else)
{
    static const struct {
        const char *text;
        int64_t ns; /* -1: refused */
    } cases[] = {
        {"100us", 100000}, {"1.5s", 1500000000}, {"2 MIN", 120000000000},
        {"0", 0},          {".5ms", 500000},     {"10", -1},
        {"", -1},          {"-1s", -1},          {"1sx", -1},
        {"1,5s", -1},      {"1.2.3s", -1},       {"infs", -1},
        {"0x10s", -1},     {"9999999h", -1},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct error error;
        int64_t ns = -1;
        CU_ASSERT_EQUAL(parse_duration(cases[i].text, &ns, &error), cases[i].ns >= 0);
        CU_ASSERT_EQUAL(ns, cases[i].ns);
    }
}

TEST(text_is_cleaned_and_cut_between_characters)
{
    static const char *const cases[][2] = {
        {"é漢", "é漢"},          {"a\033[0m\n", "a?[0m?"}, {"\xc2\x9b!", "?!"},  {"\xff\xc3", "??"},
        {"\xed\xa0\x80", "???"}, {"\xef\xbf\xbf", "?"},    {"abcde漢", "abcde"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char clean[8];
        TEXT_SET(clean, cases[i][0]);
        CU_ASSERT_STRING_EQUAL(clean, cases[i][1]);
    }
    CU_ASSERT_EQUAL(text_width("é漢"), 3);
    CU_ASSERT_EQUAL(text_wrap("one two three", 8), strlen("one two"));
}

TEST(quantities_have_three_digits_and_a_prefix)
{
    static const struct {
        uint64_t integer;
        const char *unit, *text;
    } cases[] = {
        {1210000000, "hz", "1.21 GHz"}, {999999, "bytes", "1.00 MB"},
        {999, "threads", "999"},        {0, "ns", "0 s"},
        {198000000, "ns", "198 ms"},    {3600000000000, "ns", "3600 s"},
        {1401, "us", "1.40 ms"},        {12345, "pixels", "12.3 k"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        CU_ASSERT_STRING_EQUAL(
            quantity_text(value_integer(cases[i].integer), unit_find(cases[i].unit)).text,
            cases[i].text);
    CU_ASSERT_STRING_EQUAL(quantity_text(value_real(NAN), unit_find("percent")).text, "-");
    CU_ASSERT_STRING_EQUAL(quantity_rate(value_integer(5000), unit_find("bytes"), 1000000).text,
                           "5.00 MB/s");
}

TEST(integers_print_as_printf_prints_them)
{
    uint64_t seed = 1;
    for (unsigned int trial = 0; trial < 100000; trial++) {
        uint64_t number = unit_random(&seed) >> trial % 64;
        char ours[DECIMAL_SIZE], theirs[DECIMAL_SIZE];
        *decimal_unsigned(ours, number) = '\0';
        snprintf(theirs, sizeof theirs, "%" PRIu64, number);
        REQUIRE(strcmp(ours, theirs) == 0);
    }
}

TEST(real_numbers_keep_seven_digits_and_stay_real)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 100000; trial++) {
        double number = ldexp((double)(int64_t)unit_random(&seed), trial % 140 - 120);
        char text[DECIMAL_SIZE];
        *decimal_value(text, value_real(number)) = '\0';
        REQUIRE(fabs(strtod(text, NULL) - number) <= 5.01e-7 * fabs(number) && strpbrk(text, ".e"));
    }
}

TEST(keys_keep_their_numbers_as_the_index_grows)
{
    struct key_index index = {0};
    for (size_t key = 0; key < 2000; key++)
        CU_ASSERT_EQUAL(key_index_add(&index, &(size_t){key % 1000}, sizeof key), key % 1000);
    CU_ASSERT_EQUAL(key_index_find(&index, "absent", 6), KEY_ABSENT);
    key_index_free(&index);
}
