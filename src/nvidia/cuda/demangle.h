#pragma once

/* The C++ signature that a symbol of any length stands for, to be freed. NULL if there is none. */
char *demangle(const char *symbol);
