/* Picks columns by the names and globs of -c. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/value.h"

typedef ARRAY(size_t) selection;

/*
 * `lists` are comma-separated. The columns come in the order asked for, each once. A pattern that
 * matches nothing is answered with the nearest names.
 */
bool selection_make(selection *picked, const struct column *columns, size_t column_count,
                    const char *const *lists, size_t list_count, struct error *error);
