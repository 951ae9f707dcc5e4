/* The options that say which rows are wanted, and in what form. */
#pragma once

#include "analysis/analysis.h"
#include "gpuprof/definition_options.h"
#include "output/output.h"

/* What is not given is zero. */
struct report_options {
    struct analysis_options analysis;
    bool has_grouping; /* --by was given */
    text_list metrics; /* the caller's to free */
    const struct output_format *format;
    const char *output;
};

/* --by, --from, --to and the like, for commands that see a capture whole. */
extern const struct option_spec grouping_option_specs[];

/* --interval, --metrics, --format and --output, for every command that prints rows. */
extern const struct option_spec row_option_specs[];

/* What the options ask of an analysis, with what the format needs. Borrows from both arguments. */
struct analysis_options report_options_analysis(const struct report_options *options,
                                                const struct definition_options *definitions);
