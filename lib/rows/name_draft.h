/* One name on its way to being short: which of its words are kept, and how that reads. */
#pragma once

#include "rows/name_words.h"

/* A shorter word says little on its own. */
enum { TELLING_WORD_SIZE = 3 };

struct word_choice {
    double worth;   /* to a reader; above 0 */
    bool is_needed; /* to tell the name from another */
    bool is_kept;
};

/* A zeroed draft is ready for draft_start(), and may be used for name after name. */
struct name_draft {
    const char *name;
    size_t size, width; /* of the whole name */
    name_words words;
    ARRAY(struct word_choice) choices; /* one for each word */
    ARRAY(char) text;
};

/* Borrows the name. Give each word its worth next. False when memory runs out. */
bool draft_start(struct name_draft *draft, const char *name);

/* The needed words, however wide, and the best of the others that fit. Lasts until the next call.
 */
const char *draft_write(struct name_draft *draft, size_t columns);

enum draft_aim { AIM_TELLING, AIM_NARROW };

/* Marks words as needed, so that no later text may stand for `rival`. False when none will do. */
bool draft_rule_out(struct name_draft *draft, const char *rival, enum draft_aim aim);
void draft_need_nothing(struct name_draft *draft);

void draft_free(struct name_draft *draft);
