/* The formats of check and diff. Write errors stay in `out`. */
#pragma once

#include <stdio.h>

#include "gate/comparison.h"
#include "gate/gate.h"
#include "gate/trend.h"

bool check_write_table(FILE *out, const struct gate *gate, struct error *error);
bool check_write_json(FILE *out, const struct gate *gate, struct error *error);
bool check_write_junit(FILE *out, const struct gate *gate, struct error *error);
bool check_write_markdown(FILE *out, const struct gate *gate, struct error *error);

bool diff_write_table(FILE *out, const struct comparison *comparison, struct error *error);
bool diff_write_json(FILE *out, const struct comparison *comparison, struct error *error);
bool diff_write_csv(FILE *out, const struct comparison *comparison, struct error *error);
bool diff_write_markdown(FILE *out, const struct comparison *comparison, struct error *error);
bool diff_write_page(FILE *out, const struct comparison *comparison, struct error *error);

bool trend_write_table(FILE *out, const struct trend *trend, struct error *error);
bool trend_write_json(FILE *out, const struct trend *trend, struct error *error);
bool trend_write_csv(FILE *out, const struct trend *trend, struct error *error);
bool trend_write_markdown(FILE *out, const struct trend *trend, struct error *error);
bool trend_write_page(FILE *out, const struct trend *trend, struct error *error);
