#include "base/unit.h"

#include <stdio.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/text.h"

static const struct unit units[] = {
    {"number", UNIT_NUMBER, "", 1},        {"ns", UNIT_DURATION, "s", 1e-9},
    {"us", UNIT_DURATION, "s", 1e-6},      {"percent", UNIT_PERCENT, "%", 1},
    {"hz", UNIT_FREQUENCY, "Hz", 1},       {"mhz", UNIT_FREQUENCY, "Hz", 1e6},
    {"bytes", UNIT_BYTES, "B", 1},         {"gbps", UNIT_BANDWIDTH, "B/s", 1e9},
    {"joules", UNIT_ENERGY, "J", 1},       {"watts", UNIT_POWER, "W", 1},
    {"celsius", UNIT_TEMPERATURE, "C", 1}, {"cycles", UNIT_COUNT, "", 1},
    {"events", UNIT_COUNT, "", 1},         {"instructions", UNIT_COUNT, "", 1},
    {"messages", UNIT_COUNT, "", 1},       {"pixels", UNIT_COUNT, "", 1},
    {"texels", UNIT_COUNT, "", 1},         {"threads", UNIT_COUNT, "", 1},
    {"bytes-held", UNIT_SIZE, "B", 1},     {"rpm", UNIT_ROTATION, "rpm", 1},
    {"fps", UNIT_FRAME_RATE, "fps", 1},
};

struct scale {
    double step;
    int first, last;             /* the powers of `step` that have a prefix */
    const char *const *prefixes; /* indexed by the power */
};

static const char *const si_prefixes[] = {"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
static const char *const binary_prefixes[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};

static const struct scale scales[] = {
    [UNIT_COUNT] = {1000, 0, 6, si_prefixes + 3},
    [UNIT_BYTES] = {1000, 0, 6, si_prefixes + 3},
    [UNIT_ENERGY] = {1000, -2, 2, si_prefixes + 3},
    [UNIT_DURATION] = {1000, -3, 0, si_prefixes + 3},
    [UNIT_PERCENT] = {1000, 0, 0, si_prefixes + 3},
    [UNIT_FREQUENCY] = {1000, 0, 3, si_prefixes + 3},
    [UNIT_POWER] = {1000, -1, 1, si_prefixes + 3},
    [UNIT_TEMPERATURE] = {1000, 0, 0, si_prefixes + 3},
    [UNIT_BANDWIDTH] = {1000, 0, 6, si_prefixes + 3},
    [UNIT_SIZE] = {1024, 0, 6, binary_prefixes},
    [UNIT_ROTATION] = {1000, 0, 0, si_prefixes + 3},
    [UNIT_FRAME_RATE] = {1000, 0, 0, si_prefixes + 3},
    [UNIT_NUMBER] = {1000, 0, 6, si_prefixes + 3},
};

const struct unit *unit_find(const char *name)
{
    for (size_t i = 0; i < LENGTH(units); i++)
        if (strcasecmp(units[i].name, name) == 0)
            return &units[i];
    return &units[0];
}

bool unit_adds_up(const struct unit *unit)
{
    return unit->kind <= UNIT_DURATION;
}

bool unit_has_rate(const struct unit *unit)
{
    return unit->kind == UNIT_COUNT || unit->kind == UNIT_BYTES;
}

static int decimals_for(double size)
{
    if (size >= 99.95)
        return 0;
    return size >= 9.995 ? 1 : 2;
}

/* Brings the number into the range of a prefix, and gives that one's power. */
static int bring_to_scale(double *number, const struct scale *scale)
{
    int power = 0;
    /* 999.5 would round to four digits. */
    for (; fabs(*number) >= 999.5 && power < scale->last; power++)
        *number /= scale->step;
    for (; *number != 0 && fabs(*number) < 0.9995 && power > scale->first; power--)
        *number *= scale->step;
    return power;
}

static struct quantity scaled(double number, const struct scale *scale, const char *symbol,
                              bool whole)
{
    int power = bring_to_scale(&number, scale);
    int decimals = number == 0 || (whole && power == 0) ? 0 : decimals_for(fabs(number));
    const char *prefix = scale->prefixes[power];
    const char *space = *prefix || *symbol ? " " : "";
    struct quantity quantity;
    if (number != 0 && (fabs(number) < 0.9995 || fabs(number) >= 1e9))
        snprintf(quantity.text, sizeof quantity.text, "%#.3g%s%s%s", number, space, prefix, symbol);
    else
        snprintf(quantity.text, sizeof quantity.text, "%.*f%s%s%s", decimals, number, space, prefix,
                 symbol);
    return quantity;
}

struct quantity quantity_text(struct value value, const struct unit *unit)
{
    struct quantity quantity = {"-"};
    double number = value_as_real(value) * unit->to_base;
    if (!isfinite(number))
        return quantity;
    if (unit->kind == UNIT_PERCENT && fabs(number) < 1e9) {
        snprintf(quantity.text, sizeof quantity.text, "%.1f %%", number);
        return quantity;
    }
    bool whole = value.kind == VALUE_INTEGER && unit->to_base == 1;
    return scaled(number, &scales[unit->kind], unit->symbol, whole);
}

struct quantity quantity_estimate(struct value value, struct value uncertainty,
                                  const struct unit *unit)
{
    double number = value_as_real(value) * unit->to_base,
           margin = value_as_real(uncertainty) * unit->to_base;
    if (!isfinite(number) || margin == 0)
        return quantity_text(value, unit);
    const struct scale *scale = &scales[unit->kind];
    double larger = fmax(fabs(number), margin);
    int power = bring_to_scale(&larger, scale);
    int decimals = unit->kind == UNIT_PERCENT ? 1 : decimals_for(larger);
    double size = pow(scale->step, power), digits = pow(10, decimals);
    const char *prefix = scale->prefixes[power];
    struct quantity quantity = {""};
    text_append(quantity.text, sizeof quantity.text, "%.*f " PLUS_MINUS, decimals, number / size);
    /* Rounded up, so that no estimate looks exact. */
    text_append(quantity.text, sizeof quantity.text, isnan(margin) ? "?" : "%.*f", decimals,
                ceil(margin / size * digits) / digits);
    if (*prefix || *unit->symbol)
        text_append(quantity.text, sizeof quantity.text, " %s%s", prefix, unit->symbol);
    return quantity;
}

struct quantity quantity_rate(struct value value, const struct unit *unit, int64_t ns)
{
    struct value rate = value_real(value_as_real(value) * (double)NS_PER_S / (double)ns);
    if (!value_known(rate) || !unit_has_rate(unit))
        return (struct quantity){""};
    struct quantity quantity = quantity_text(rate, unit);
    text_append(quantity.text, sizeof quantity.text, strchr(quantity.text, ' ') ? "/s" : " /s");
    return quantity;
}

struct quantity quantity_duration(int64_t ns)
{
    return quantity_text(value_real((double)ns), unit_find("ns"));
}

struct quantity quantity_size(uint64_t bytes)
{
    return scaled((double)bytes, &scales[UNIT_SIZE], "B", true);
}
