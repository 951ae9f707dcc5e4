/* Decodes a recording, and hands what lies in the range to the groupers that the plan calls for. */
#pragma once

#include "analysis/options.h"
#include "rows/relay.h"

struct pass;

/* NULL when memory runs out. */
struct pass *pass_new(const struct analysis_options *options, struct row_sink *rows);

/* Before the first byte: sends rows through `relay` if they are many enough to be worth a thread.
 */
void pass_relay_reports(struct pass *pass, struct row_relay *relay);

/* Takes the bytes of the read in hand. */
struct record_sink *pass_sink(struct pass *pass);

/* False once the header has shown that one read is enough. */
bool pass_may_read_twice(const struct pass *pass);

/* After the last byte of the first read, and if pass_may_read_twice(), of the second. */
bool pass_finish(struct pass *pass, struct error *error);

const struct result *pass_result(const struct pass *pass);

void pass_free(struct pass *pass);
