/* The formats, each in the file or folder of its name. */
#pragma once

#include "output/output.h"

extern const struct output_format table_format, json_format, jsonl_format, csv_format, trace_format,
    prometheus_format, html_format;
