#include <stdio.h>

#include "rows/elision.h"
#include "unit.h"

static void settle(struct elisions *elisions, const char *const *names, size_t count,
                   size_t columns)
{
    for (size_t i = 0; i < count; i++)
        CU_ASSERT(elisions_add(elisions, names[i]));
    CU_ASSERT(elisions_settle(elisions, columns));
}

static size_t count_matches(const struct elisions *elisions, const char *text)
{
    size_t count = 0;
    ARRAY_FOREACH (name, &elisions->names.keys)
        count += elision_matches(text, name->bytes);
    return count;
}

TEST(an_elision_stands_for_any_text)
{
    CU_ASSERT(elision_matches("..Add..", "ns::add<int>"));
    CU_ASSERT(elision_matches("a..b", "ab"));
    CU_ASSERT_FALSE(elision_matches("add..", "ns::add"));
    CU_ASSERT_FALSE(elision_matches("..add", "add<int>"));
    CU_ASSERT_FALSE(elision_matches("ab..bc", "abc"));
}

TEST(the_own_name_and_what_differs_are_kept)
{
    static const char *const names[] = {
        "void lib::detail::apply_kernel<8, lib::Mul<float>, std::array<char*, 3ul> >(int, char*)",
        "void lib::detail::apply_kernel<8, lib::Tanh<float>, std::array<char*, 3ul> >(int, char*)",
        "void lib::detail::transpose(float const*, float*, unsigned long)",
        "saxpy",
    };
    static const char *const expected[] = {"..apply_kernel..Mul..", "..apply_kernel..Tanh..",
                                           "..transpose..", "saxpy"};
    struct elisions elisions = {0};
    settle(&elisions, names, LENGTH(names), 22);
    for (size_t i = 0; i < LENGTH(names); i++)
        CU_ASSERT_STRING_EQUAL(elisions_find(&elisions, names[i]), expected[i]);
    CU_ASSERT_STRING_EQUAL(elisions_find(&elisions, "another"), "another");
    elisions_free(&elisions);
}

TEST(names_that_no_word_tells_apart_stay_whole)
{
    static const char *const names[] = {"a_long_name_of_a_kernel", "A_long_name_of_a_kernel",
                                        "+-+-+-+-+-+-+-+-+-+-+-+", "+-+-+-+-+-+*+-+-+-+-+-+"};
    struct elisions elisions = {0};
    settle(&elisions, names, LENGTH(names), 16);
    for (size_t i = 0; i < LENGTH(names); i++)
        CU_ASSERT_STRING_EQUAL(elisions_find(&elisions, names[i]), names[i]);
    elisions_free(&elisions);
}

static void make_name(char *name, size_t size, uint64_t *seed)
{
    static const char *const parts[] = {"ns::",
                                        "gemm",
                                        "Tile",
                                        "_",
                                        "<",
                                        ">",
                                        ", ",
                                        "(",
                                        ")",
                                        "128",
                                        "float",
                                        "true",
                                        ".",
                                        "...",
                                        " ",
                                        "é",
                                        "行列の積を求める",
                                        "Zq9vXw3kLm7Rt5Yp1"};
    *name = '\0';
    for (uint64_t left = 1 + unit_random(seed) % 30; left > 0; left--)
        text_append(name, size, "%s", parts[unit_random(seed) % LENGTH(parts)]);
}

TEST(a_shortened_name_is_clean_and_stands_for_its_own_alone)
{
    for (uint64_t round = 1, seed = 16; round <= 60; round++) {
        struct elisions elisions = {0};
        size_t columns = 8 + unit_random(&seed) % 60;
        char name[1024], cleaned[sizeof name];
        for (int i = 0; i < 40; i++) {
            make_name(name, sizeof name, &seed);
            CU_ASSERT(elisions_add(&elisions, name));
        }
        CU_ASSERT(elisions_settle(&elisions, columns));
        ARRAY_FOREACH (whole, &elisions.names.keys) {
            const char *text = elisions_find(&elisions, whole->bytes);
            TEXT_SET(cleaned, text);
            CU_ASSERT_STRING_EQUAL(cleaned, text);
            CU_ASSERT(elision_matches(text, whole->bytes));
            CU_ASSERT(text == whole->bytes || count_matches(&elisions, text) == 1);
            struct short_text alone = elision_of(whole->bytes, columns);
            CU_ASSERT(elision_matches(alone.text, whole->bytes));
            CU_ASSERT(text_width(alone.text) <= columns);
        }
        elisions_free(&elisions);
    }
}

TEST(thousands_of_names_stay_distinct)
{
    enum { COUNT = 5000, COLUMNS = 40 };
    struct elisions elisions = {0};
    struct key_index texts = {0};
    for (int i = 0; i < COUNT; i++) {
        char name[128];
        snprintf(name, sizeof name, "library::detail::sweep<%d, library::Op%d<float, %d>, char*>",
                 i % 10, i / 10 % 25, i / 250);
        CU_ASSERT(elisions_add(&elisions, name));
    }
    CU_ASSERT(elisions_settle(&elisions, COLUMNS));
    ARRAY_FOREACH (name, &elisions.names.keys) {
        const char *text = elisions_find(&elisions, name->bytes);
        CU_ASSERT(elision_matches(text, name->bytes) && text_width(text) <= COLUMNS);
        key_index_add(&texts, text, strlen(text));
    }
    CU_ASSERT_EQUAL(texts.keys.count, COUNT);
    key_index_free(&texts);
    elisions_free(&elisions);
}
