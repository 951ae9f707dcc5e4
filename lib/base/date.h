/* Moments on the wall clock, in nanoseconds since 1970. 0 is unknown. */
#pragma once

#include <stdint.h>

struct date {
    char text[32];
};

/* "2026-12-26T07:34:33.120456Z", as RFC 3339 has it; "" when unknown. */
struct date date_exact(int64_t wall_ns);

/* "2026-12-26 07:34", in UTC; "" when unknown. */
struct date date_brief(int64_t wall_ns);

/* Of RFC 3339, to the microsecond. Unknown for anything else, such as a time with no zone. */
int64_t date_parse(const char *text);
