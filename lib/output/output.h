/* Writes rows in one of the formats, to a FILE or a path. A new format is a row in formats.c. */
#pragma once

#include <stdio.h>

#include "file/file.h"
#include "output/joint_table.h"
#include "output/line.h"
#include "rows/sink.h"

struct output;

/*
 * Write errors are caught for it. A function that is NULL is not called. `begin` and `end` come for
 * each GPU, as they do to a sink, and `finish` once, after the last GPU's end.
 */
struct output_format {
    const char *name;
    size_t state_size;     /* of the zeroed `state` that it gets */
    size_t gpu_state_size; /* of the zeroed one that it gets for each GPU */
    bool begins_file;      /* it calls output_begin() itself, once it has something to write */
    bool tells_hidden_rows;
    struct sink_wants wants;

    /* Whether such rows make sense in it. Asked before anything is measured, so of no columns. */
    bool (*accepts)(const struct table *table, const struct row_choice *choice,
                    struct error *error);
    bool (*begin)(struct output *output, const struct result *result, struct error *error);
    bool (*row)(struct output *output, const struct result *result, const struct row *row,
                struct error *error);
    bool (*mark)(struct output *output, const struct result *result, const struct mark *mark,
                 struct error *error);
    bool (*end)(struct output *output, const struct result *result, struct error *error);
    bool (*finish)(struct output *output, struct error *error);
    void (*free_state)(void *state);
    void (*free_gpu_state)(void *state);
};

struct output_gpu {
    struct gpu gpu;
    const struct table *table;
    column_places places;
    void *state;
};

struct output {
    struct row_sink sink;
    const struct output_format *format;
    const char *path; /* the name of `file`; NULL: `out` is the caller's */
    struct output_file file;
    FILE *out;
    bool live;        /* set it to have each row flushed, and a file of lines seen as it grows */
    bool holds_back;  /* set it to call output_finish() yourself, once the rows have ended */
    bool may_resume;  /* set it to call output_resume() or output_conclude() after the ends */
    bool has_ended;   /* for all GPUs */
    bool ended_early; /* the capture of one of them did */

    /* For the format. */
    struct line line;
    uint64_t rows, marks; /* that it has been given before the one in hand */
    void *state;
    ARRAY(struct output_gpu) gpus; /* those that have begun: all of them, by the first row */
    struct joint_table joint;      /* of their tables */
};

static inline void *output_gpu_state(const struct output *output, const struct result *result)
{
    return output->gpus.items[result->gpu_number].state;
}

/* A row's values in the joint table's columns, until the next call. NULL gives unknown ones. */
static inline const struct value *
output_joint_values(struct output *output, const struct result *result, const struct value *values)
{
    return output->gpus.count == 1 && values
               ? values
               : joint_table_place(&output->joint, &output->gpus.items[result->gpu_number].places,
                                   values);
}

/* In any letter case. A wrong name is answered with the right ones. */
const struct output_format *output_format_find(const char *name, struct error *error);

/*
 * Rows go to `path`, or to `out` when that is NULL or "-". The file takes its name when the rows
 * have ended, so a failure leaves an earlier one alone. Name the inputs to output_file_spares()
 * next. A NULL format is the table. The output must stay in place.
 */
bool output_open(struct output *output, const struct output_format *format, const char *path,
                 FILE *out, struct error *error);

/* A path has an `out` only between these two, and may be written anew. A FILE needs neither. */
bool output_begin(struct output *output, struct error *error);
bool output_finish(struct output *output, struct error *error);

/* Whether the rows of another capture can follow those that have ended. A document's cannot. */
bool output_can_resume(const struct output *output);

/* Lets new results begin in the same file. The format keeps only what it adds up over them. */
bool output_resume(struct output *output, struct error *error);

bool output_conclude(struct output *output, struct error *error);

void output_close(struct output *output);
