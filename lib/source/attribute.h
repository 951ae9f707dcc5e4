/* The one-value files and links through which the kernel describes a device. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads the decimal number in FOLDER/NAME. False when it is absent, unreadable or no number. */
bool attribute_number(const char *folder, const char *name, uint64_t *number);

/* The last part of where the link FOLDER/NAME points, as clean text. "" when there is no link. */
void attribute_link_name(const char *folder, const char *name, char *text, size_t size);
