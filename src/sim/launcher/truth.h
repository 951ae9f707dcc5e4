/* The true totals of the reports that were delivered, as JSON. */
#pragma once

#include <stdbool.h>

/* Sets errno when it fails. */
bool truth_write(int fd);
