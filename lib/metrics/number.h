/* The arithmetic of equations, in full: 128-bit integers, doubles, and the unknown. */
#pragma once

#include "base/value.h"

typedef unsigned __int128 wide_integer;

/* The unknown is the real NaN. */
struct number {
    bool is_real;
    union {
        wide_integer integer;
        double real;
    };
};

// clang-format off
enum operation {
    /* Integers from integers. */
    OP_UADD, OP_USUB, OP_UMUL, OP_UDIV, OP_UMIN, OP_UMAX, OP_AND, OP_OR, OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT, OP_LESS, OP_AT_MOST, OP_GREATER, OP_AT_LEAST, OP_EQUAL, OP_UNEQUAL, OP_BOTH,
    OP_EITHER,
    /* These two convert their left operand. */
    OP_TO_INTEGER, OP_TO_REAL,
    /* Reals from reals. */
    OP_FADD, OP_FSUB, OP_FMUL, OP_FDIV, OP_FMIN, OP_FMAX,
};
// clang-format on

static inline bool operation_gives_real(enum operation operation)
{
    return operation >= OP_TO_REAL;
}

static inline struct number number_integer(wide_integer integer)
{
    return (struct number){.integer = integer};
}

static inline struct number number_real(double real)
{
    return (struct number){.is_real = true, .real = real};
}

static inline struct number number_unknown(void)
{
    return number_real(NAN);
}

static inline bool number_known(struct number number)
{
    return !number.is_real || !isnan(number.real);
}

/* For OP_FADD and those after it. A NaN, once there, stays. No branches, for SIMD's sake. */
static inline double real_apply(enum operation operation, double left, double right)
{
    switch (operation) {
    case OP_FADD:
        return left + right;
    case OP_FSUB:
        return left - right;
    case OP_FMUL:
        return left * right;
    case OP_FDIV:
        return left / (((right != 0) & (fabs(right) != INFINITY)) ? right : NAN);
    case OP_FMIN:
        return (left < right) | isnan(left) ? left : right;
    default:
        return (left > right) | isnan(left) ? left : right;
    }
}

/* Each operand is of the type that the operation takes, or unknown. */
struct number number_apply(enum operation operation, struct number left, struct number right);

/* An integer past 64 bits becomes real. */
struct value number_value(struct number number);
