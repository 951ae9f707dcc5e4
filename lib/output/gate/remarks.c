#include "output/gate/remarks.h"

#include <stdarg.h>
#include <stdio.h>

#include "output/gate/wording.h"
#include "rows/elision.h"

enum { GROUPS_MAX = 10 };

/* Of each group of matches. */
static const size_t names_max[OUTCOME_COUNT] = {
    [OUTCOME_SKIPPED] = 10, [OUTCOME_PASS] = 1, [OUTCOME_UNJUDGED] = 10, [OUTCOME_FAIL] = 20};

struct digest {
    struct remarks *remarks;
    const struct gate *gate;
    const struct ruling *ruling;
    struct elisions names;
    enum outcome outcome; /* of the lines that are being added */
};

__attribute__((format(printf, 4, 5))) static void add(struct digest *digest, enum remark_kind kind,
                                                      size_t depth, const char *format, ...)
{
    struct remark remark = {kind, digest->outcome, depth, NULL};
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&remark.text, format, arguments);
    va_end(arguments);
    bool is_kept = length > 0 && array_extend(&digest->remarks->lines, &remark, 1);
    if (length >= 0 && !is_kept)
        free(remark.text);
    digest->remarks->out_of_memory |= length != 0 && !is_kept;
}

static void add_doubts(struct digest *digest, const struct judgement *judgement, size_t depth)
{
    for (enum doubt kind = 0; kind < DOUBT_COUNT; kind++)
        add(digest, REMARK_DOUBT, depth, "%s", word_doubt(digest->gate, judgement, kind).text);
}

static void add_group(struct digest *digest, const struct judgement *first, size_t count)
{
    size_t all = digest->ruling->judgements.count, listed = MIN(count, names_max[first->outcome]);
    digest->outcome = first->outcome;
    add(digest, REMARK_GROUP, 0, "%zu of %zu match%s %s%s", count, all, all == 1 ? "" : "es",
        outcome_verbs[first->outcome], first->is_gone ? ": gone since the baseline" : "");
    add_doubts(digest, first, 0);
    for (const struct judgement *match = first; match < first + listed; match++) {
        add(digest, REMARK_NAME, 1, "%s", elisions_find(&digest->names, match->name));
        add(digest, REMARK_FIGURES, 2, "%s", word_figures_briefly(match).text);
    }
    if (listed < count)
        add(digest, REMARK_NAME, 1, "and %zu more, %s", count - listed,
            first->outcome == OUTCOME_PASS ? "none of them nearer its limit"
                                           : "which -f json lists");
}

static void add_groups(struct digest *digest)
{
    const struct judgement *first = digest->ruling->judgements.items,
                           *end = first + digest->ruling->judgements.count;
    size_t groups[OUTCOME_COUNT] = {0}, told[OUTCOME_COUNT] = {0};
    for (const struct judgement *next = first; first < end; first = next) {
        while (next < end && judgements_are_alike(first, next))
            next++;
        enum outcome outcome = first->outcome;
        if (groups[outcome] < GROUPS_MAX) {
            add_group(digest, first, (size_t)(next - first));
            told[outcome] += (size_t)(next - first);
        } else if (groups[outcome] == GROUPS_MAX) {
            add(digest, REMARK_GROUP, 0, "%zu more %s, with other doubts",
                digest->ruling->counts[outcome] - told[outcome], outcome_verbs[outcome]);
        }
        groups[outcome]++;
    }
}

static void add_untested(struct digest *digest)
{
    const char *words = NULL;
    ARRAY_FOREACH (judgement, &digest->ruling->judgements)
        words = words ? words : word_untested(judgement);
    digest->outcome = digest->ruling->outcome;
    add(digest, REMARK_FIGURES, 0, "%s", words ? words : "");
}

/* All of them, so that none which is shown could stand for one that is not. */
static bool shorten_names(struct digest *digest, size_t columns)
{
    ARRAY_FOREACH (judgement, &digest->ruling->judgements)
        if (!elisions_add(&digest->names, judgement->name))
            return false;
    return elisions_settle(&digest->names, MIN(columns, NAME_COLUMNS_MOST));
}

bool remarks_make(struct remarks *remarks, const struct gate *gate, const struct ruling *ruling,
                  size_t name_columns, struct error *error)
{
    struct digest digest = {remarks, gate, ruling, .outcome = ruling->outcome};
    if (!ruling->is_of_matches) {
        add(&digest, REMARK_FIGURES, 0, "%s", word_figures(ruling->judgements.items).text);
        add_doubts(&digest, ruling->judgements.items, 0);
    } else if (shorten_names(&digest, name_columns)) {
        add_groups(&digest);
        add_untested(&digest);
    } else {
        remarks->out_of_memory = true;
    }
    elisions_free(&digest.names);
    return !remarks->out_of_memory || fail_no_memory(error);
}

void remarks_free(struct remarks *remarks)
{
    ARRAY_FOREACH (remark, &remarks->lines)
        free(remark->text);
    array_free(&remarks->lines);
}
