/* Prints the nanoseconds that one report in cache costs: the portable loop's, then the fastest's.
 */
#include "counters/accumulate.h"

#include <stdio.h>

#include "base/array.h"
#include "base/clock.h"

enum { REPORTS = 992, STRIDE = 264, ROUNDS = 2000 };

typedef void accumulator(const struct oa_layout *, const uint8_t *, struct report_run,
                         struct counter_sums *);

static double best_ns_per_report(accumulator *accumulate, const uint8_t *reports)
{
    const struct oa_layout *layout = oa_layout_for(platform_by_pci_id(0x9a49), OA_UNIT_RENDER);
    struct counter_sums sums = {0};
    int64_t best_ns = INT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t start_ns = clock_now_ns();
        accumulate(layout, reports, (struct report_run){reports + STRIDE, STRIDE, REPORTS}, &sums);
        int64_t elapsed_ns = clock_now_ns() - start_ns;
        best_ns = MIN(best_ns, elapsed_ns);
    }
    return (double)best_ns / REPORTS;
}

int main(void)
{
    static uint8_t reports[(REPORTS + 1) * STRIDE];
    for (size_t i = 0; i < sizeof reports; i++)
        reports[i] = (uint8_t)(i * i >> 5);
    printf("%.2f %.2f\n", best_ns_per_report(oa_accumulate_portable, reports),
           best_ns_per_report(oa_accumulate, reports));
    return EXIT_SUCCESS;
}
