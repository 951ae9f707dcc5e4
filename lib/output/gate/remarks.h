/* The lines that tell people what became of a rule. Those of a glob are a digest of its matches. */
#pragma once

#include "gate/gate.h"

enum remark_kind {
    REMARK_FIGURES,
    REMARK_DOUBT,
    REMARK_GROUP, /* heads the matches that came out alike */
    REMARK_NAME,  /* of a match, or how many more there are */
};

struct remark {
    enum remark_kind kind;
    enum outcome outcome;
    size_t depth;
    char *text; /* clean, and not empty */
};

/* A zeroed list is empty. */
struct remarks {
    ARRAY(struct remark) lines;
    bool out_of_memory;
};

/* Names are shortened to `name_columns`, or to the usual most. Free the list even on failure. */
bool remarks_make(struct remarks *remarks, const struct gate *gate, const struct ruling *ruling,
                  size_t name_columns, struct error *error);

void remarks_free(struct remarks *remarks);
