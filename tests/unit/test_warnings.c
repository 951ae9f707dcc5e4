#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "base/warnings.h"
#include "unit.h"

static void put_read(struct warnings *warnings, const char *code)
{
    struct warning warning = warning_read(code, "news", SIZE_MAX);
    warnings_put(warnings, &warning);
}

TEST(no_number_of_warnings_crowds_out_a_known_one)
{
    static struct warnings warnings;
    for (int i = 0; i < 2 * WARNINGS_MAX; i++) {
        char code[WARNING_CODE_SIZE];
        snprintf(code, sizeof code, "from-a-later-version-%d", i);
        put_read(&warnings, code);
    }
    CU_ASSERT_PTR_NOT_NULL(warnings_find(&warnings, WARN_MORE_WARNINGS));
    CU_ASSERT_EQUAL(warning_codes[WARN_MORE_WARNINGS].kind, WARNING_LOSS);
    CU_ASSERT_EQUAL(warnings.count, FOREIGN_WARNINGS_MAX + 1);
    for (enum warning_id id = WARN_FOREIGN + 1; id < WARNING_ID_COUNT; id++) {
        put_read(&warnings, warning_codes[id].code);
        CU_ASSERT_PTR_NOT_NULL(warnings_find(&warnings, id));
    }
}

TEST(a_code_that_must_be_cleaned_is_kept_once)
{
    static struct warnings warnings;
    for (int i = 0; i < 3; i++)
        put_read(&warnings, "odd\tcode that is far too long to be kept whole");
    CU_ASSERT_EQUAL(warnings.count, 1);
}

TEST(a_code_without_a_row_keeps_its_name_and_is_a_loss)
{
    struct warning later = warning_read("from-a-later-version", "news", SIZE_MAX);
    CU_ASSERT_STRING_EQUAL(warning_code(&later), "from-a-later-version");
    CU_ASSERT_EQUAL(warning_codes[later.id].kind, WARNING_LOSS);
    CU_ASSERT_EQUAL(warning_codes[warning_id_of("no-power")].kind, WARNING_NOTE);
}
