/* Picks columns by the names and globs of -c. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/value.h"

typedef ARRAY(size_t) selection;

/* What -c gave. A zeroed one stands for all columns. */
struct metric_choice {
    const char *const *lists; /* of names and globs, with commas */
    size_t list_count;
    bool is_lenient; /* some may match nothing here, as they are for another GPU or set */
};

/*
 * The columns come in the order asked for, each once. A pattern that matches nothing is answered
 * with the nearest names.
 */
bool selection_make(selection *picked, const struct column *columns, size_t column_count,
                    struct metric_choice choice, struct error *error);
