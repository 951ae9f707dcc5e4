/* Apart from warnings.c, since the libraries in profiled programs link only this. */
#include "base/warnings.h"

#include <string.h>

const struct warning_code warning_codes[WARNING_ID_COUNT] = {
    /* Nothing says that it is harmless. */
    [WARN_FOREIGN] = {"", WARNING_LOSS, false},
#define WARNING_ROW(id, ...) [id] = {__VA_ARGS__},
#include "base/warning_table.h"
#undef WARNING_ROW
};

enum warning_id warning_id_of(const char *code)
{
    for (enum warning_id id = 0; id < WARNING_ID_COUNT; id++)
        if (strcmp(warning_codes[id].code, code) == 0)
            return id;
    return WARN_FOREIGN;
}
