/* Runs every registered test, or with an argument only the files whose path contains it. */
#include "unit.h"

#include <CUnit/Basic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void unit_register(const char *file, const char *name, CU_TestFunc test)
{
    if (!CU_registry_initialized() && CU_initialize_registry() != CUE_SUCCESS)
        abort();
    CU_pSuite suite = CU_get_suite(file);
    if (!CU_add_test(suite ? suite : CU_add_suite(file, NULL, NULL), name, test))
        abort();
}

bool unit_has_data(const char *path)
{
    if (access(path, R_OK) == 0)
        return true;
    printf("skipped: %s is missing\n", path);
    CU_ASSERT(!getenv("CI") || access(SHARED_FOLDER, F_OK) != 0);
    return false;
}

/* SplitMix64. */
uint64_t unit_random(uint64_t *seed)
{
    uint64_t mixed = (*seed += 0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
}

int main(int argc, char **argv)
{
    CU_set_fail_on_inactive(CU_FALSE);
    for (CU_pSuite suite = CU_get_registry()->pSuite; suite; suite = suite->pNext)
        CU_set_suite_active(suite, argc < 2 || strstr(suite->pName, argv[1]));
    CU_basic_run_tests();
    unsigned int failures = CU_get_number_of_failures();
    CU_cleanup_registry();
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
