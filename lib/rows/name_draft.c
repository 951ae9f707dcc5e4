#include "rows/name_draft.h"

#include "base/text.h"
#include "rows/elision.h"

enum { ELISION_WIDTH = sizeof ELISION - 1, PUNCTUATION_WIDTH_MAX = 6 };

/* A word reads better beside another of its identifier. */
#define NEIGHBOUR_GAIN 1.5

/* Words are numbered from 0. As the ends of a gap, -1 and their count stand for the name's ends. */
static struct name_word word_at(const struct name_draft *draft, ptrdiff_t number)
{
    if (number < 0)
        return (struct name_word){0};
    return (size_t)number < draft->words.count
               ? draft->words.items[number]
               : (struct name_word){.start = draft->size, .start_column = draft->width};
}

static size_t full_gap(const struct name_draft *draft, ptrdiff_t left, ptrdiff_t right)
{
    return word_at(draft, right).start_column - word_at(draft, left).end_column;
}

static bool is_elided(const struct name_draft *draft, ptrdiff_t left, ptrdiff_t right)
{
    return full_gap(draft, left, right) >
           (right == left + 1 ? PUNCTUATION_WIDTH_MAX : ELISION_WIDTH);
}

static size_t gap_width(const struct name_draft *draft, ptrdiff_t left, ptrdiff_t right)
{
    return is_elided(draft, left, right) ? ELISION_WIDTH : full_gap(draft, left, right);
}

static ptrdiff_t next_kept(const struct name_draft *draft, ptrdiff_t number)
{
    while ((size_t)++number < draft->words.count && !draft->choices.items[number].is_kept)
        continue;
    return number;
}

/* Returns the width of the text. */
static size_t spell(struct name_draft *draft)
{
    char *end = draft->text.items;
    size_t width = 0;
    for (ptrdiff_t left = -1, right; left < (ptrdiff_t)draft->words.count; left = right) {
        right = next_kept(draft, left);
        struct name_word word = word_at(draft, left);
        bool has_elision = is_elided(draft, left, right);
        end = mempcpy(end, draft->name + word.start,
                      (has_elision ? word.end : word_at(draft, right).start) - word.start);
        end = stpcpy(end, has_elision ? ELISION : "");
        width += word.end_column - word.start_column + gap_width(draft, left, right);
    }
    return width;
}

static void keep_needed(struct name_draft *draft)
{
    ARRAY_FOREACH (choice, &draft->choices)
        choice->is_kept = choice->is_needed;
}

bool draft_start(struct name_draft *draft, const char *name)
{
    draft->name = name;
    draft->size = strlen(name);
    draft->width = text_width(name);
    if (!name_split(&draft->words, name) || !array_reserve(&draft->text, draft->size + 1) ||
        !array_reserve(&draft->choices, draft->words.count + 1))
        return false;
    draft->choices.count = draft->words.count;
    memset(draft->choices.items, 0, draft->choices.count * sizeof *draft->choices.items);
    return true;
}

struct word_offer {
    ptrdiff_t word, cost; /* in columns; closing a gap may even save some */
    double merit;
};

/* A word that says little is only clutter on its own. */
static struct word_offer offer_word(const struct name_draft *draft, ptrdiff_t left,
                                    ptrdiff_t number, ptrdiff_t right)
{
    struct name_word word = word_at(draft, number);
    size_t width = gap_width(draft, left, number) + word.end_column - word.start_column +
                   gap_width(draft, number, right);
    bool has_neighbour = (left + 1 == number && word.continues) ||
                         (number + 1 == right && word_at(draft, right).continues);
    double merit = draft->choices.items[number].worth * (has_neighbour ? NEIGHBOUR_GAIN : 1);
    bool goes_on = has_neighbour || (left >= 0 && left + 1 == number);
    bool stands_alone = word.role < ROLE_FILLER && word.end - word.start >= TELLING_WORD_SIZE;
    bool is_welcome = stands_alone || (word.role < ROLE_SYNTAX && goes_on);
    return (struct word_offer){number, (ptrdiff_t)width - (ptrdiff_t)gap_width(draft, left, right),
                               is_welcome ? merit : 0};
}

/* Its merit is 0 when no word fits. */
static struct word_offer best_offer(const struct name_draft *draft, ptrdiff_t room)
{
    struct word_offer best = {0};
    for (ptrdiff_t left = -1, right; left < (ptrdiff_t)draft->words.count; left = right) {
        right = next_kept(draft, left);
        for (ptrdiff_t number = left + 1; number < right; number++) {
            if (draft->choices.items[number].worth * NEIGHBOUR_GAIN <= best.merit)
                continue;
            struct word_offer offer = offer_word(draft, left, number, right);
            if (offer.cost <= room && offer.merit > best.merit)
                best = offer;
        }
    }
    return best;
}

const char *draft_write(struct name_draft *draft, size_t columns)
{
    keep_needed(draft);
    ptrdiff_t room = (ptrdiff_t)columns - (ptrdiff_t)spell(draft);
    for (struct word_offer offer; (offer = best_offer(draft, room)).merit > 0; room -= offer.cost)
        draft->choices.items[offer.word].is_kept = true;
    spell(draft);
    return draft->text.items;
}

/* Of the runs of that many words that rule it out, the start of the best; -1 when there is none. */
static ptrdiff_t best_run(struct name_draft *draft, size_t length, const char *rival,
                          enum draft_aim aim)
{
    ptrdiff_t best = -1;
    double best_merit = 0;
    for (size_t first = 0; first + length <= draft->words.count; first++) {
        double worth = 0;
        keep_needed(draft);
        for (size_t i = first; i < first + length; i++) {
            draft->choices.items[i].is_kept = true;
            worth += draft->choices.items[i].worth;
        }
        double merit = (aim == AIM_TELLING ? worth : 1) / (double)(spell(draft) + 1);
        if (merit > best_merit && !elision_matches(draft->text.items, rival)) {
            best = (ptrdiff_t)first;
            best_merit = merit;
        }
    }
    return best;
}

bool draft_rule_out(struct name_draft *draft, const char *rival, enum draft_aim aim)
{
    size_t count = draft->words.count;
    for (size_t length = 0; length < count;) {
        length = MIN(length + 1 + length / 4, count);
        ptrdiff_t first = best_run(draft, length, rival, aim);
        for (size_t i = 0; first >= 0 && i < length; i++)
            draft->choices.items[(size_t)first + i].is_needed = true;
        if (first >= 0)
            return true;
    }
    return false;
}

void draft_need_nothing(struct name_draft *draft)
{
    ARRAY_FOREACH (choice, &draft->choices)
        choice->is_needed = false;
}

void draft_free(struct name_draft *draft)
{
    array_free(&draft->words);
    array_free(&draft->choices);
    array_free(&draft->text);
}
