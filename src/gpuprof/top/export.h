/* top without the screen: rows in one of the output formats, as they come. */
#pragma once

#include "gpuprof/top/feed.h"

bool export_rows(const struct top_options *options, int *status, struct error *error);
