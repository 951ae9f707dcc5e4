#include "analysis/spans/flag_notes.h"

#include "rows/elision.h"

enum { NAMES_IN_A_WARNING = 3, NAME_LENGTH_IN_A_WARNING = 60 };

/* That runs were short needs no warning: their uncertainty says what follows from it. */
static const struct {
    enum warning_id id;
    const char *text;
} consequences[ROW_FLAG_COUNT] = {
    [FLAG_OVERLAP] = {WARN_OVERLAP, "ran at the same time as others, so their counters, which are "
                                    "device-wide, may include the others' work"},
    [FLAG_UNSAMPLED] = {WARN_PARTLY_SAMPLED,
                        "ran partly while no counters were sampled, so their totals are too low"},
    [FLAG_SHARED] = {WARN_SHARED, "ran while other processes used the GPU, so their counters, "
                                  "which are device-wide, include that work"},
    [FLAG_UNRESOLVED] =
        {WARN_UNRESOLVED,
         "cannot be told from what ran beside them in some counters, which are unknown; record for "
         "longer, or with another --period, best a shorter one"},
    [FLAG_ELSEWHERE] = {WARN_OTHER_DEVICE, "were on another device than the measured GPU, and get "
                                           "none of its counters; --device chooses the GPU"},
};

static struct keys_label brief_label(const struct row *row)
{
    struct short_text name = elision_of(row_name(row), NAME_LENGTH_IN_A_WARNING);
    struct keys keys = row->keys;
    keys.items->text = name.text;
    return keys_label(&keys);
}

void flag_notes_add(struct flag_notes *notes, const struct row *row)
{
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++) {
        struct flagged *rows = &notes->of[flag];
        /* Where there are no counters, none can be another's. */
        bool matters = flag != FLAG_OVERLAP || row->samples;
        if (row_has_flag(row, flag) && matters && rows->count++ < NAMES_IN_A_WARNING)
            text_append(rows->names, sizeof rows->names, "%s%s", rows->count > 1 ? ", " : "",
                        brief_label(row).text);
    }
}

void flag_notes_warn(struct flag_notes *notes, struct warnings *warnings)
{
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++) {
        struct flagged *rows = &notes->of[flag];
        if (rows->count > NAMES_IN_A_WARNING)
            text_append(rows->names, sizeof rows->names, " and %zu more",
                        rows->count - NAMES_IN_A_WARNING);
        if (rows->count && consequences[flag].text)
            warnings_add(warnings, consequences[flag].id, "runs of %s %s", rows->names,
                         consequences[flag].text);
    }
}
