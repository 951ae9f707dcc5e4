/* The text of a file that a user saved. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* Moves past a UTF-8 byte-order mark. Refuses UTF-16, which Windows PowerShell writes. */
bool user_text_open(const char **text, size_t *size, struct error *error);
