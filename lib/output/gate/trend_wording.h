/* What a trend says, worded once for every format that people read. All is clean text. */
#pragma once

#include "gate/trend.h"
#include "output/gate/wording.h"

/* Its label, or else its file's name. */
const char *word_run(const struct lineup *lineup, size_t run);

/* "+10.2% at 7 (3f2a1c9)", "gone at 9 (run.json)"; "!" follows where it is doubtful. */
struct sentence word_step(const struct trend *trend, const struct shift *shift,
                          size_t name_columns);

/* Its novelty and its doubt; may be "". */
struct sentence word_circumstances(const struct circumstances *circumstances);

/* "Intel Tiger Lake GT2 (0000:00:02.0, i915), Linux 6.8.0, set Basic" */
struct sentence word_machine(const struct evidence *evidence);

/* The same of the last run that has data. */
struct sentence word_latest_machine(const struct lineup *lineup);

/* A mark for each run, or for as many together as it takes to have at most `columns`. */
struct sentence word_sparkline(const struct metric_history *history, size_t columns, bool unicode);

/* The heights between which it is drawn: so far apart that a little noise looks little. */
struct height_range {
    double low, high;
};

struct height_range range_to_draw(double least, double most);

/* A metric that is zero or unknown in every run earns no line, unless -c asked for it. */
bool history_is_shown(const struct trend *trend, const struct metric_history *history);

/* Of many runs, only the ends and those at which something happened are listed. */
bool run_is_listed(const struct trend *trend, size_t run);

/* Fills zeroed `names` with those that it has. False when memory runs out. */
bool shorten_histories(struct elisions *names, const struct trend *trend, size_t columns);

/* "Over 12 runs, 2 of 31 metrics stepped." */
struct sentence word_trend_summary(const struct trend *trend);

/* What a step is, what was left out, and what cannot be told. */
struct sentence word_trend_footnote(const struct trend *trend);
