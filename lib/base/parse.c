#include "base/parse.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Leaves room to add any two parsed values, or one to a clock reading. */
#define LARGEST_SCALED 0x1p61L

struct suffix {
    const char *text;
    long double factor;
};

static const struct suffix duration_suffixes[] = {
    {"ns", 1},    {"us", 1e3}, {"µs", 1e3},   {"μs", 1e3},   {"ms", 1e6}, {"s", 1e9},
    {"sec", 1e9}, {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}, {NULL, 0},
};

static const struct suffix size_suffixes[] = {
    {"", 1},        {"B", 1},        {"K", 0x1p10}, {"KB", 0x1p10}, {"KiB", 0x1p10}, {"M", 0x1p20},
    {"MB", 0x1p20}, {"MiB", 0x1p20}, {"G", 0x1p30}, {"GB", 0x1p30}, {"GiB", 0x1p30}, {NULL, 0},
};

static const struct suffix bandwidth_suffixes[] = {
    {"MB/s", 1e6}, {"GB/s", 1e9}, {"TB/s", 1e12}, {"GiB/s", 0x1p30}, {NULL, 0},
};

static bool parse_scaled(const char *text, const struct suffix *suffixes, uint64_t *result)
{
    /* strtold alone would also take a sign, hexadecimal, "inf" and "nan". */
    size_t digits = strspn(text, "0123456789.");
    char *end;
    long double number = strtold(text, &end);
    if (digits == 0 || end != text + digits)
        return false;
    end += strspn(end, " ");
    for (const struct suffix *suffix = suffixes; suffix->text; suffix++) {
        bool matches = strcasecmp(end, suffix->text) == 0 || (number == 0 && !*end);
        if (matches && number * suffix->factor < LARGEST_SCALED) {
            *result = (uint64_t)(number * suffix->factor + 0.5L);
            return true;
        }
    }
    return false;
}

bool parse_duration(const char *text, int64_t *ns, struct error *error)
{
    uint64_t scaled;
    if (!parse_scaled(text, duration_suffixes, &scaled))
        return fail_input(error,
                          "'%s' is not a duration; give a number and a unit (ns, us, ms, s, min or "
                          "h), such as 100us or 1.5s",
                          text);
    *ns = (int64_t)scaled;
    return true;
}

bool parse_size(const char *text, uint64_t *bytes, struct error *error)
{
    return parse_scaled(text, size_suffixes, bytes) ||
           fail_input(error,
                      "'%s' is not a size; give bytes, or a number with K, M or G, such as 64M",
                      text);
}

bool parse_bandwidth(const char *text, uint64_t *bytes_per_s, struct error *error)
{
    return (parse_scaled(text, bandwidth_suffixes, bytes_per_s) && *bytes_per_s) ||
           fail_input(error,
                      "'%s' is not a bandwidth; give a number above 0 and a unit (MB/s, GB/s, "
                      "GiB/s or TB/s), such as 89.6GB/s",
                      text);
}

bool parse_count(const char *text, uint64_t minimum, uint64_t maximum, uint64_t *count,
                 struct error *error)
{
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || number < minimum || number > maximum)
        return fail_input(error, "'%s' is not a whole number from %" PRIu64 " to %" PRIu64, text,
                          minimum, maximum);
    *count = number;
    return true;
}
