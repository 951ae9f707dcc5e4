#include "metrics/number.h"

#include "base/array.h"

enum { WIDE_BITS = 128 };

static wide_integer compare(enum operation operation, wide_integer left, wide_integer right)
{
    switch (operation) {
    case OP_LESS:
        return left < right;
    case OP_AT_MOST:
        return left <= right;
    case OP_GREATER:
        return left > right;
    case OP_AT_LEAST:
        return left >= right;
    case OP_EQUAL:
        return left == right;
    case OP_UNEQUAL:
        return left != right;
    case OP_BOTH:
        return left && right;
    default:
        return left || right;
    }
}

static struct number integer_apply(enum operation operation, wide_integer left, wide_integer right)
{
    wide_integer result;
    switch (operation) {
    case OP_UADD:
        return __builtin_add_overflow(left, right, &result) ? number_unknown()
                                                            : number_integer(result);
    case OP_UMUL:
        return __builtin_mul_overflow(left, right, &result) ? number_unknown()
                                                            : number_integer(result);
    case OP_USUB:
        return number_integer(left - MIN(left, right));
    case OP_UDIV:
        return right ? number_integer(left / right) : number_unknown();
    case OP_UMIN:
        return number_integer(MIN(left, right));
    case OP_UMAX:
        return number_integer(MAX(left, right));
    case OP_AND:
        return number_integer(left & right);
    case OP_OR:
        return number_integer(left | right);
    case OP_SHIFT_LEFT:
        return right < WIDE_BITS && left << right >> right == left ? number_integer(left << right)
                                                                   : number_unknown();
    case OP_SHIFT_RIGHT:
        return number_integer(right < WIDE_BITS ? left >> right : 0);
    default:
        return number_integer(compare(operation, left, right));
    }
}

static struct number truncate_real(double real)
{
    if (!isfinite(real) || real >= 0x1p128)
        return number_unknown();
    return number_integer(real > 0 ? (wide_integer)real : 0);
}

struct number number_apply(enum operation operation, struct number left, struct number right)
{
    if (!number_known(left) || !number_known(right))
        return number_unknown();
    if (operation == OP_TO_INTEGER)
        return truncate_real(left.real);
    if (operation == OP_TO_REAL)
        return number_real((double)left.integer);
    if (operation_gives_real(operation))
        return number_real(real_apply(operation, left.real, right.real));
    return integer_apply(operation, left.integer, right.integer);
}

struct value number_value(struct number number)
{
    if (number.is_real)
        return value_real(number.real);
    return number.integer <= UINT64_MAX ? value_integer((uint64_t)number.integer)
                                        : value_real((double)number.integer);
}
