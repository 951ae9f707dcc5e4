/* The options that say which rows are wanted, and in what form. */
#pragma once

#include "analysis/analysis.h"
#include "gpuprof/definition_options.h"
#include "output/output.h"
#include "rows/ranking.h"

/* What is not given is zero. */
struct report_options {
    struct analysis_options analysis;
    bool has_grouping; /* --by was given */
    struct row_choice choice;
    text_list metrics; /* the caller's to free */
    const struct output_format *format;
    const char *output;
};

/* --by, --from, --to and the like, for commands that see a capture whole. */
extern const struct option_spec grouping_option_specs[];

/* --interval, --metrics, --format and --output, for every command that prints rows. */
extern const struct option_spec row_option_specs[];

/* After parsing, for a command that takes grouping_option_specs: refuses what cannot go together.
 */
bool report_options_settle(struct report_options *options, struct error *error);

/* Says on standard error that rows were left out, where the format has no place for that. */
void report_tell_hidden_rows(const struct ranking *ranking, const struct output *output);

/* What the options ask of an analysis, with what the format needs. Borrows from both arguments. */
struct analysis_options report_options_analysis(const struct report_options *options,
                                                const struct definition_options *definitions);
