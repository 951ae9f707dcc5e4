#include <stdio.h>
#include <string.h>

#include "base/warnings.h"
#include "unit.h"

TEST(no_number_of_warnings_crowds_out_a_known_one)
{
    static struct warnings warnings;
    for (int i = 0; i < 2 * WARNINGS_MAX; i++) {
        char code[32];
        snprintf(code, sizeof code, "from-a-later-version-%d", i);
        warnings_add(&warnings, code, "news");
    }
    warnings_add(&warnings, "command-failed", "it crashed");
    const struct warning *kept = warnings_find(&warnings, "command-failed");
    CU_ASSERT(kept && strcmp(kept->message, "it crashed") == 0);
    CU_ASSERT_PTR_NOT_NULL(warnings_find(&warnings, "more-warnings"));
    CU_ASSERT_EQUAL(warning_kind_of("more-warnings"), WARNING_LOSS);
    CU_ASSERT_EQUAL(warnings.count, UNKNOWN_WARNINGS_MAX + 2);
}

TEST(a_code_that_must_be_cleaned_is_kept_once)
{
    static struct warnings warnings;
    for (int i = 0; i < 3; i++)
        warnings_add(&warnings, "odd\tcode that is far too long to be kept whole", "why");
    CU_ASSERT_EQUAL(warnings.count, 1);
}

TEST(a_code_without_a_row_is_a_loss)
{
    CU_ASSERT_EQUAL(warning_kind_of("from-a-later-version"), WARNING_LOSS);
    CU_ASSERT_EQUAL(warning_kind_of("no-power"), WARNING_NOTE);
}
