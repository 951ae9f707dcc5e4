/* Writing HTML or XML so that no text can become markup. */
#pragma once

#include <stdio.h>

/* Prints `template` with each "%s" replaced by the next argument, escaped. It knows no other "%".
 */
void markup(FILE *page, const char *template, ...) __attribute__((format(printf, 2, 3)));
