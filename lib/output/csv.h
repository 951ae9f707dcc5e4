/* What the CSV of a report and that of a diff spell alike. */
#pragma once

#include <string.h>

#include "platform/gpu.h"

/* What goes before quoted text. A spreadsheet would run some as a formula, quoted or not. */
static inline const char *csv_opening(const char *text)
{
    return strspn(text + strspn(text, " "), "=+-@") ? "\"'" : "\"";
}

static inline const char *csv_simulated(enum simulated simulated)
{
    static const char *const fields[] = {
        [SIMULATED_UNKNOWN] = "", [SIMULATED_NO] = "false", [SIMULATED_YES] = "true"};
    return fields[simulated];
}
