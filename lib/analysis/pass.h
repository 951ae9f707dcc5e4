/* Decodes a recording, and hands what lies in the range to the groupers that the plan calls for. */
#pragma once

#include "analysis/options.h"
#include "rows/relay.h"

struct pass;

/* NULL when memory runs out. */
struct pass *pass_new(const struct analysis_options *options, struct row_sink *rows);

/* Before the first byte: no row is awaited. So many rows may go through `relay`, to a thread. */
void pass_expect_file(struct pass *pass, struct row_relay *relay);

/* Takes the bytes of the read in hand. */
struct record_sink *pass_sink(struct pass *pass);

/* False once the read in hand is known to be the last. */
bool pass_may_read_again(const struct pass *pass);

/* After the last byte of each read. If pass_may_read_again() holds then, all must come again. */
bool pass_finish(struct pass *pass, struct error *error);

const struct result *pass_result(const struct pass *pass);

void pass_free(struct pass *pass);
