/* The formats, each in the file of its name. */
#pragma once

#include "output/output.h"

extern const struct output_format table_format, json_format, jsonl_format, csv_format;
