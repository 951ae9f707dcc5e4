#include "output/html/axis.h"

#include <math.h>

#include "base/array.h"
#include "base/clock.h"

/* As many as fit a phone. Labels stay this share of the width clear of the right edge. */
#define STEPS_MAX 6.0
#define EDGE 0.04

struct time_unit {
    const char *symbol;
    double ns;
    double shortest_step; /* that is labelled in it */
};

static const struct time_unit time_units[] = {
    {"h", 3600e9, 0.5}, {"min", 60e9, 0.5}, {"s", 1e9, 0.05}, {"ms", 1e6, 0.05}, {"us", 1e3, 0},
};

double axis_round_up(double number)
{
    static const double leading_digits[] = {1, 2, 5};
    double power = pow(10, floor(log10(number)));
    for (size_t i = 0; i < LENGTH(leading_digits); i++)
        if (leading_digits[i] * power >= number)
            return leading_digits[i] * power;
    return 10 * power;
}

void axis_print_times(FILE *page, int64_t start_ns, int64_t end_ns)
{
    double shortest_step_ns = (double)(end_ns - start_ns) / STEPS_MAX;
    const struct time_unit *unit = time_units;
    while (shortest_step_ns < unit->ns * unit->shortest_step)
        unit++;
    double step = axis_round_up(shortest_step_ns / unit->ns);
    double start = (double)start_ns / unit->ns, length = (double)(end_ns - start_ns) / unit->ns;
    fputs("<div class=axis>", page);
    for (int i = 0; i <= STEPS_MAX; i++) {
        double time = (ceil(start / step) + i) * step, place = (time - start) / length;
        if (place < 1 - EDGE)
            fprintf(page, "<span style=\"left:%.2f%%\">%.12g %s</span>", 100 * place, time,
                    unit->symbol);
    }
    fputs("</div>", page);
}
