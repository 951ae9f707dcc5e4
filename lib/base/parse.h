/* Numbers as users type them. The whole text must be the number: nothing after it is ignored. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* "100us", "1.5s", "2 min". A unit is required, except for 0. */
bool parse_duration(const char *text, int64_t *ns, struct error *error);

/* "4096", "64M", "1.5GiB". Every prefix is a power of 1024. */
bool parse_size(const char *text, uint64_t *bytes, struct error *error);

/* "89.6GB/s", in bytes a second. A unit is required, and 0 is refused. */
bool parse_bandwidth(const char *text, uint64_t *bytes_per_s, struct error *error);

/* A whole decimal number from `minimum` to `maximum`. */
bool parse_count(const char *text, uint64_t minimum, uint64_t maximum, uint64_t *count,
                 struct error *error);
