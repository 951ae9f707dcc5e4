/* What kind of figure a metric is. Only its name and unit count, since JSON keeps no more. */
#pragma once

#include "base/value.h"

enum metric_nature {
    NATURE_LEVEL,   /* a share, rate or median: it says nothing where nothing ran */
    NATURE_SUM,     /* it grows with the work, and is 0 where nothing ran */
    NATURE_MAXIMUM, /* that of several runs is the largest of theirs */
    NATURE_MINIMUM,
};

enum metric_nature metric_nature(const struct column *column);
