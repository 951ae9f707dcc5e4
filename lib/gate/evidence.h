/* What one file, a recording or JSON, says under one grouping. Gates and diffs read only this. */
#pragma once

#include "gate/row_names.h"

struct evidence {
    char file_name[256];
    /* Its rows are those of every repeat, one repeat after the other. */
    struct run run;
    size_t repeats;
    size_t empty_repeats; /* with no row at all */
    uint64_t hidden_rows; /* that --top or --only left out */
    bool is_json;
    enum grouping made_by;    /* JSON's --by, which differs for the total beside its rows */
    unsigned int definitions; /* of the metrics: see redefined.h */
    row_index by_name;
    char no_data[512]; /* why a recording gave no rows; else "" */
};

typedef ARRAY(struct evidence) evidence_list;

/* Adds one that has nothing but its file's name. NULL when memory runs out. */
struct evidence *evidence_add(evidence_list *list, const char *file_name, struct error *error);

/*
 * Adds the rows in the text of `report -f json` or `stat -f json`, and after them any total that
 * stands beside those, if it is wanted. `device` is as -d gave it, or NULL.
 */
bool evidence_read_json(evidence_list *list, const char *file_name, const char *text, size_t size,
                        const char *device, bool wants_total, struct error *error);

/*
 * JSON of several groupings may well be of the same runs, so the totals of only one grouping stay:
 * that of totals if it is there, or else the first.
 */
void evidence_list_drop_spare_totals(evidence_list *list);

/* Rounds a recording's values as JSON does, so that it and its JSON are judged alike. */
void evidence_round(struct evidence *evidence);

/* GROUPING_COUNT unless its rows mean the same from run to run, as those of contexts do not. */
enum grouping grouping_comparable_named(const char *name);

/* "kernel, call, region": those that have rows of names, and can be compared. */
struct grouping_list {
    char text[128];
};

struct grouping_list groupings_comparable(void);

/* Whether nothing stands behind the row's figures. */
bool evidence_row_is_empty(const struct evidence *evidence, const struct row *row);

/* What turns the values of `from` into the unit of `to`; NaN when they measure different things. */
double column_factor(const struct column *from, const struct column *to);

/* These give the reason for distrust, or NULL when there is none. */
const char *evidence_incompleteness(const struct evidence *evidence);
const char *evidence_partiality(const struct evidence *evidence);
const char *evidence_loss(const struct evidence *evidence);

enum { REASON_SIZE = 1024 };

/* Fills `reason` and gives true when a material share of the GPU's work was not the command's. */
bool evidence_shares_gpu(const struct evidence *evidence, char reason[REASON_SIZE]);

/* The same when some rows were left out of the file. */
bool evidence_hides_rows(const struct evidence *evidence, char reason[REASON_SIZE]);

/* For evidence that came with no total: the same when it is JSON that is too old to have one. */
bool evidence_lacks_total(const struct evidence *evidence, char reason[REASON_SIZE]);

/* These do so when the two do not belong together. */
bool evidence_gpus_differ(const struct evidence *left, const struct evidence *right,
                          char reason[REASON_SIZE]);
bool evidence_mixes_simulation(const struct evidence *left, const struct evidence *right,
                               char reason[REASON_SIZE]);
bool evidence_mixes_probes(const struct evidence *left, const struct evidence *right,
                           char reason[REASON_SIZE]);
bool evidence_mixes_replays(const struct evidence *left, const struct evidence *right,
                            char reason[REASON_SIZE]);

void evidence_list_free(evidence_list *list);
