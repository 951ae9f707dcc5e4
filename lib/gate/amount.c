#include "gate/amount.h"

#include "base/array.h"
#include "base/text.h"

/* No two differ only in letter case, so there is mW but no MW. Prefixes are those of the tables. */
static const struct suffix suffixes[] = {
    {"ns", UNIT_DURATION, 1e-9},   {"us", UNIT_DURATION, 1e-6},   {"µs", UNIT_DURATION, 1e-6},
    {"μs", UNIT_DURATION, 1e-6},   {"ms", UNIT_DURATION, 1e-3},   {"s", UNIT_DURATION, 1},
    {"min", UNIT_DURATION, 60},    {"h", UNIT_DURATION, 3600},    {"%", UNIT_PERCENT, 1},
    {"Hz", UNIT_FREQUENCY, 1},     {"kHz", UNIT_FREQUENCY, 1e3},  {"MHz", UNIT_FREQUENCY, 1e6},
    {"GHz", UNIT_FREQUENCY, 1e9},  {"B", UNIT_BYTES, 1},          {"kB", UNIT_BYTES, 1e3},
    {"MB", UNIT_BYTES, 1e6},       {"GB", UNIT_BYTES, 1e9},       {"TB", UNIT_BYTES, 1e12},
    {"KiB", UNIT_BYTES, 0x1p10},   {"MiB", UNIT_BYTES, 0x1p20},   {"GiB", UNIT_BYTES, 0x1p30},
    {"TiB", UNIT_BYTES, 0x1p40},   {"B/s", UNIT_BANDWIDTH, 1},    {"kB/s", UNIT_BANDWIDTH, 1e3},
    {"MB/s", UNIT_BANDWIDTH, 1e6}, {"GB/s", UNIT_BANDWIDTH, 1e9}, {"TB/s", UNIT_BANDWIDTH, 1e12},
    {"uJ", UNIT_ENERGY, 1e-6},     {"mJ", UNIT_ENERGY, 1e-3},     {"J", UNIT_ENERGY, 1},
    {"kJ", UNIT_ENERGY, 1e3},      {"mW", UNIT_POWER, 1e-3},      {"W", UNIT_POWER, 1},
    {"kW", UNIT_POWER, 1e3},       {"C", UNIT_TEMPERATURE, 1},    {"°C", UNIT_TEMPERATURE, 1},
    {"k", UNIT_COUNT, 1e3},        {"M", UNIT_COUNT, 1e6},        {"G", UNIT_COUNT, 1e9},
    {"T", UNIT_COUNT, 1e12},       {"fps", UNIT_FRAME_RATE, 1},
};

const struct suffix *suffix_find(const char *text, size_t length)
{
    for (size_t i = 0; i < LENGTH(suffixes); i++)
        if (strlen(suffixes[i].text) == length && strncasecmp(suffixes[i].text, text, length) == 0)
            return &suffixes[i];
    return NULL;
}

static bool fits(const struct suffix *suffix, const struct unit *unit)
{
    if (unit->kind == UNIT_SIZE)
        return suffix->kind == UNIT_BYTES;
    return suffix->kind ==
           (unit->kind == UNIT_NUMBER || unit->kind == UNIT_ROTATION ? UNIT_COUNT : unit->kind);
}

void suffixes_list(char *list, size_t size, const struct unit *unit)
{
    *list = '\0';
    for (size_t i = 0; i < LENGTH(suffixes); i++) {
        bool is_ascii = (unsigned char)*suffixes[i].text < 0x80;
        if (is_ascii && fits(&suffixes[i], unit))
            text_append(list, size, "%s%s", *list ? ", " : "", suffixes[i].text);
    }
}

double amount_in(struct amount amount, const struct unit *unit)
{
    if (!amount.suffix)
        return amount.number;
    return fits(amount.suffix, unit) ? amount.number * (amount.suffix->to_base / unit->to_base)
                                     : NAN;
}
