/*
 * Gives rows their counters: of each interval's true counts, the part that the model expects of
 * the row's causes or its time. So rows never exceed the total, and whole intervals stay exact.
 */
#pragma once

#include "analysis/attribution/share.h"

struct shares;

/* It borrows the model. Rows are numbered below `row_count`. NULL when memory runs out. */
struct shares *shares_new(const struct model *model, size_t row_count);

/*
 * Gives a row the part of a stretch that
 * lies in the range. Work gets its own counts, and a region all those of its time. `is_by_name`
 * says that the row has the launches of every size. False when memory runs out.
 */
bool shares_claim(struct shares *shares, const struct stretch *stretch, struct range range,
                  uint32_t row, bool is_by_name);

/* After the last claim, and before the first interval. False when memory runs out. */
bool shares_start(struct shares *shares);

/* As a decode_listener's. */
int64_t shares_join_until(const struct shares *shares, int64_t ns);

/* Intervals must come in order. False when memory runs out. */
bool shares_take(struct shares *shares, const struct interval *interval);

/* They go to the rows that ran between the last interval and the end of the next. */
void shares_lose(struct shares *shares, struct losses losses);

/* Once for a row, when its time is over. */
void shares_hand_over(struct shares *shares, uint32_t row, struct attributed *attributed);

void shares_free(struct shares *shares);
