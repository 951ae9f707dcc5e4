/* Decodes one GPU of a recording, and hands what lies in the range to the groupers that the plan
 * calls for. */
#pragma once

#include "analysis/options.h"
#include "recording/roll.h"
#include "rows/relay.h"

struct pass;

/* The GPU of a pass, among those of its recording. */
struct company {
    size_t own;
    const struct roll *roll; /* NULL where it takes the work of all devices */
    bool leads;              /* it is the first that is shown */
};

/* NULL when memory runs out. */
struct pass *pass_new(const struct analysis_options *options, struct company company,
                      struct row_sink *rows);

/* Before the first byte: no row is awaited. So many rows may go through `relay`, to a thread,
 * unless that is NULL. */
void pass_expect_file(struct pass *pass, struct row_relay *relay);

/* Takes the bytes of the read in hand. */
struct record_sink *pass_sink(struct pass *pass);

/* False once the read in hand is known to be the last. */
bool pass_may_read_again(const struct pass *pass);

/* After the last byte of the first read. Sends no row. */
bool pass_settle(struct pass *pass, struct error *error);
bool pass_has_data(const struct pass *pass, struct error *why_not);

/* After those, and after the last byte of each further read. If pass_may_read_again() holds then,
 * all must come again. */
bool pass_finish(struct pass *pass, struct error *error);

struct result *pass_result(struct pass *pass);

void pass_free(struct pass *pass);
