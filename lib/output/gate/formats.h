/* The formats of check and diff. Write errors stay in the stream. */
#pragma once

#include <stdio.h>

#include "analysis/gate/comparison.h"
#include "analysis/gate/gate.h"

bool check_write_table(FILE *stream, const struct gate *gate, struct error *error);
bool check_write_json(FILE *stream, const struct gate *gate, struct error *error);
bool check_write_junit(FILE *stream, const struct gate *gate, struct error *error);
bool check_write_markdown(FILE *stream, const struct gate *gate, struct error *error);

bool diff_write_table(FILE *stream, const struct comparison *comparison, struct error *error);
bool diff_write_json(FILE *stream, const struct comparison *comparison, struct error *error);
bool diff_write_csv(FILE *stream, const struct comparison *comparison, struct error *error);
bool diff_write_markdown(FILE *stream, const struct comparison *comparison, struct error *error);
