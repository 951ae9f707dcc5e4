#include "analysis/spans/flag_notes.h"

#include "rows/elision.h"

enum { NAME_LENGTH_IN_A_WARNING = 60 };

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

/* Many rows may have one name, as single launches do. Such a name is given once. */
static void note_name(struct flagged *rows, const char *name)
{
    for (size_t i = 0; i < rows->count; i++)
        if (rows->names[i] == name)
            return;
    if (rows->count < NAMES_IN_A_WARNING)
        rows->names[rows->count++] = name;
    else
        rows->more++;
}

void flag_notes_add(struct flag_notes *notes, const struct row *row)
{
    /* Where there are no counters, none can be another's. */
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++)
        if (row_has_flag(row, flag) && (flag != FLAG_OVERLAP || row->samples))
            note_name(&notes->of[flag], row_name(row) ? row_name(row) : "frames");
}

static void spell(const struct flagged *rows, char *text, size_t size)
{
    struct elisions names = {0};
    bool has_room = true;
    for (size_t i = 0; i < rows->count; i++)
        has_room = has_room && elisions_add(&names, rows->names[i]);
    has_room = has_room && elisions_settle(&names, NAME_LENGTH_IN_A_WARNING);
    for (size_t i = 0; i < rows->count; i++)
        text_append(text, size, "%s%s", i ? ", " : "",
                    text_shorten(has_room ? elisions_find(&names, rows->names[i]) : rows->names[i],
                                 size / (NAMES_IN_A_WARNING + 1))
                        .text);
    if (rows->more)
        text_append(text, size, " and %zu more row%s", rows->more, text_plural(rows->more));
    elisions_free(&names);
}

void flag_notes_warn(const struct flag_notes *notes, struct warnings *warnings)
{
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++) {
        char names[WARNING_MESSAGE_SIZE * 5 / 8] = "";
        spell(&notes->of[flag], names, sizeof names);
        if (*names && consequences[flag].text)
            warnings_add(warnings, consequences[flag].id, "runs of %s %s", names,
                         consequences[flag].text);
    }
}
