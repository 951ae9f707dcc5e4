/* report --calls: every traced call, with its command's times on the device, instead of rows. */
#pragma once

#include "output/output.h"

/* The log in the manner of `format`, which is NULL for the table. Not every format has one. */
const struct output_format *call_log_format(const struct output_format *format,
                                            struct error *error);
