#include "base/decimal.h"

#include <stdio.h>
#include <string.h>

enum { GROUP_DIGITS = 8, GROUP_LIMIT = 100000000 };
#define ASCII_ZEROS UINT64_C(0x3030303030303030)

static uint32_t four_digits[10000];

__attribute__((constructor)) static void tabulate_digits(void)
{
    for (uint32_t i = 0; i < 10000; i++)
        four_digits[i] = i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
}

/* The eight digits of a number, one a byte and the first in the lowest. */
static inline uint64_t spread_digits(uint32_t number)
{
    return four_digits[number / 10000] | (uint64_t)four_digits[number % 10000] << 32;
}

static inline char *put_digits(char *text, uint64_t digits, int count)
{
    digits |= ASCII_ZEROS;
    memcpy(text, &digits, sizeof digits);
    return text + count;
}

static inline char *put_first_group(char *text, uint32_t number)
{
    uint64_t digits = spread_digits(number);
    /* The last digit stays even when it is a zero. */
    int leading_zeros = __builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    return put_digits(text, digits >> 8 * leading_zeros, GROUP_DIGITS - leading_zeros);
}

static inline char *put_unsigned(char *text, uint64_t number)
{
    if (number < GROUP_LIMIT)
        return put_first_group(text, (uint32_t)number);
    text = decimal_unsigned(text, number / GROUP_LIMIT);
    return put_digits(text, spread_digits((uint32_t)(number % GROUP_LIMIT)), GROUP_DIGITS);
}

char *decimal_unsigned(char *text, uint64_t number)
{
    return put_unsigned(text, number);
}

char *decimal_signed(char *text, int64_t number)
{
    *text = '-';
    return decimal_unsigned(text + (number < 0), number < 0 ? -(uint64_t)number : (uint64_t)number);
}

/* llrint() is a call into libm. The number is not negative. */
static inline uint64_t nearest(double number)
{
    return (uint64_t)(int64_t)(number + 0.5);
}

static inline char *put_real(char *text, double number)
{
    if (number != 0 && (fabs(number) < 0.01 || fabs(number) >= 1e12))
        return text + snprintf(text, DECIMAL_SIZE, "%.8e", number);
    *text = '-';
    text += number < 0;
    number = fabs(number);
    uint64_t fraction;
    if (number >= 1) {
        uint64_t millionths = nearest(number * 1e6);
        text = put_unsigned(text, millionths / 1000000);
        fraction = spread_digits((uint32_t)(millionths % 1000000) * 100);
    } else {
        uint32_t scaled = (uint32_t)nearest(number * GROUP_LIMIT);
        *text++ = scaled == GROUP_LIMIT ? '1' : '0';
        fraction = spread_digits(scaled % GROUP_LIMIT);
    }
    /* One decimal always stays, so that a real number never reads as an integer. */
    int trailing_zeros = __builtin_clzll(fraction | 1) / 8;
    *text++ = '.';
    return put_digits(text, fraction, GROUP_DIGITS - trailing_zeros);
}

static inline char *put_value(char *text, struct value value)
{
    if (value.kind == VALUE_INTEGER)
        return put_unsigned(text, value.integer);
    return value.kind == VALUE_REAL ? put_real(text, value.real) : text;
}

char *decimal_value(char *text, struct value value)
{
    return put_value(text, value);
}

char *decimal_fields(char *text, const struct value *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        *text++ = ',';
        text = put_value(text, values[i]);
    }
    return text;
}
