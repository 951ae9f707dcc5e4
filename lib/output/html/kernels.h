/* The page's list of kernels. */
#pragma once

#include <stdio.h>

#include "decode/span_reader.h"

struct kernel_times {
    const char *name;
    uint64_t count;
    int64_t total_ns, min_ns, max_ns;
};

/* Indexed by span_name until it is printed. A zeroed list is empty. */
typedef ARRAY(struct kernel_times) kernel_list;

/* Passes over any other kind of span. False when memory runs out. */
bool kernel_list_add(kernel_list *kernels, const struct decoded_span *decoded);

/* Sorts the list. Prints nothing when it is empty. */
void html_print_kernels(FILE *page, kernel_list *kernels);
