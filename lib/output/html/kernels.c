#include "output/html/kernels.h"

#include <inttypes.h>

#include "base/unit.h"
#include "output/html/markup.h"

enum { KERNELS_MAX = 200 };

bool kernel_list_add(kernel_list *kernels, const struct decoded_span *decoded)
{
    const struct span *span = &decoded->span;
    if (span->kind != SPAN_KERNEL)
        return true;
    while (kernels->count <= span->name)
        if (!array_append(kernels))
            return false;
    struct kernel_times *kernel = &kernels->items[span->name];
    int64_t duration_ns = span->end_ns - span->start_ns;
    kernel->name = span_reader_text(decoded->reader, span->name);
    kernel->min_ns = kernel->count++ ? MIN(kernel->min_ns, duration_ns) : duration_ns;
    kernel->max_ns = MAX(kernel->max_ns, duration_ns);
    kernel->total_ns += MIN(duration_ns, INT64_MAX - kernel->total_ns);
    return true;
}

static int most_time_first(const void *left, const void *right)
{
    const struct kernel_times *one = left, *other = right;
    return one->total_ns != other->total_ns ? COMPARE(other->total_ns, one->total_ns)
                                            : COMPARE(other->count, one->count);
}

static void print_kernel(FILE *page, const struct kernel_times *kernel, double all_ns)
{
    struct value share = value_real(100 * (double)kernel->total_ns / all_ns);
    markup_row_name(page, kernel->name);
    fprintf(page, "<td>%" PRIu64, kernel->count);
    markup(page, "<td>%s<td>%s<td>%s<td>%s<td>%s\n", quantity_duration(kernel->total_ns).text,
           quantity_text(share, unit_find("percent")).text,
           quantity_duration(kernel->total_ns / (int64_t)kernel->count).text,
           quantity_duration(kernel->min_ns).text, quantity_duration(kernel->max_ns).text);
}

void html_print_kernels(FILE *page, kernel_list *kernels)
{
    size_t count = 0;
    double all_ns = 0;
    ARRAY_FOREACH (kernel, kernels) {
        count += kernel->count > 0;
        all_ns += (double)kernel->total_ns;
    }
    if (count == 0)
        return;
    array_sort(kernels, most_time_first);
    fputs("<section id=kernels><h2>Kernels</h2><div class=wide><table><thead><tr><th>kernel"
          "<th>count<th>total<th>share<th>mean<th>shortest<th>longest<tbody>\n",
          page);
    for (size_t i = 0; i < MIN(count, KERNELS_MAX); i++)
        print_kernel(page, &kernels->items[i], all_ns);
    fputs("</table></div>", page);
    if (count > KERNELS_MAX)
        fprintf(page, "<p class=note>%zu more %s left out; --by kernel has them all.</p>",
                count - KERNELS_MAX, count - KERNELS_MAX == 1 ? "is" : "are");
    fputs("</section>\n", page);
}
