/* The margin of labels that the tables of check and diff share. */
#pragma once

#include "output/terminal.h"

enum { LABEL_WIDTH = 10 };

static inline void print_labelled(const struct terminal *terminal, enum style style,
                                  const char *label, const char *text)
{
    terminal_print(terminal, style, "%-*s", LABEL_WIDTH, label);
    fprintf(terminal->out, "%s\n", text);
}
