/* Writing HTML or XML so that no text can become markup. */
#pragma once

#include <stdio.h>

/* Prints `template` with each "%s" replaced by the next argument, escaped. It knows no other "%".
 */
void markup(FILE *page, const char *template, ...) __attribute__((format(printf, 2, 3)));

/* Starts a table's row. A long name is cut, and shown whole under the pointer. */
void markup_row_name(FILE *page, const char *name);
