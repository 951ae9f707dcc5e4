/* The command as a recording names it, and so as every report and export does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * Any argument may be a token or a password, and files are passed on. So unless `keeps_all`, there
 * stay only the program and the arguments that name existing files; "..." stands for each stretch
 * of the others. `words` ends with NULL. The line is clean text.
 */
void command_line_describe(char *line, size_t size, char *const *words, bool keeps_all);
