#include "rows/elision.h"

#include <fnmatch.h>

#include <math.h>

#include "rows/name_draft.h"

/* The first byte settles most, far faster than the call. */
static bool starts_with(const char *text, const char *start, size_t length)
{
    return !length || ((*text | ' ') == (*start | ' ') && strncasecmp(text, start, length) == 0);
}

bool name_is_glob(const char *name)
{
    bool may_have_types = strpbrk(name, "<(") != NULL;
    for (const char *star = name; (star = strchr(star, '*')); star++) {
        bool follows_type = may_have_types && star > name && !strchr("< ", star[-1]);
        if (!follows_type || !star[1] || !strchr(",>()&* ", star[1]))
            return true;
    }
    return strpbrk(name, "?[") != NULL;
}

bool elision_matches(const char *elided, const char *name)
{
    bool is_anchored = true;
    for (const char *gap; (gap = strstr(elided, ELISION)); elided = gap + strlen(ELISION)) {
        size_t length = (size_t)(gap - elided);
        for (; !starts_with(name, elided, length); name++)
            if (is_anchored || !*name)
                return false;
        name += length;
        is_anchored = false;
    }
    size_t left = strlen(name), length = strlen(elided);
    return left >= length && strcasecmp(is_anchored ? name : name + left - length, elided) == 0;
}

bool elisions_add(struct elisions *elisions, const char *name)
{
    return key_index_add(&elisions->names, name, strlen(name)) != KEY_ABSENT;
}

bool elisions_add_all(struct elisions *elisions, const struct key_index *names)
{
    for (size_t i = 0; names && i < names->keys.count; i++)
        if (!elisions_add(elisions, names->keys.items[i].bytes))
            return false;
    return true;
}

struct word_use {
    size_t names;       /* that have the word */
    const char *latest; /* the one in which it was last seen */
};

struct shortener {
    struct elisions *elisions;
    size_t columns;
    ARRAY(const struct indexed_key *) sorted;
    struct key_index words;
    ARRAY(struct word_use) uses; /* by a word's number */
    struct key_index taken;      /* the texts so far */
    ARRAY(const char *) owners;  /* by a text's number: the name that it stands for */
    struct name_draft draft;
};

static struct word_use *use_of(struct shortener *shortener, const struct name_word *word)
{
    size_t number = key_index_add(&shortener->words, shortener->draft.name + word->start,
                                  word->end - word->start);
    if (number == KEY_ABSENT)
        return NULL;
    return number < shortener->uses.count ? &shortener->uses.items[number]
                                          : array_append(&shortener->uses);
}

static bool count_words(struct shortener *shortener)
{
    ARRAY_FOREACH (name, &shortener->elisions->names.keys) {
        if (!draft_start(&shortener->draft, name->bytes))
            return false;
        ARRAY_FOREACH (word, &shortener->draft.words) {
            struct word_use *use = use_of(shortener, word);
            if (!use)
                return false;
            use->names += use->latest != name->bytes;
            use->latest = name->bytes;
        }
    }
    ARRAY_FOREACH (use, &shortener->uses)
        use->latest = NULL;
    return true;
}

/* A word is worth most where it says something, is rare and comes early. */
static double worth_of(const struct name_word *word, size_t place, size_t names)
{
    static const double role_worths[WORD_ROLE_COUNT] = {[ROLE_OWN] = 1,
                                                        [ROLE_ARGUMENT] = 0.8,
                                                        [ROLE_FILLER] = 0.2,
                                                        [ROLE_DETAIL] = 0.15,
                                                        [ROLE_SYNTAX] = 0.02};
    static const double common_worth = 0.2, halving_place = 30;
    double rarity = common_worth + 1 / sqrt((double)names);
    double fullness = fmin((double)(word->end - word->start) / TELLING_WORD_SIZE, 1);
    double earliness = halving_place / (halving_place + (double)place);
    return role_worths[word->role] * rarity * fullness * earliness;
}

/* The own name's first word is what the eye looks for, however many names have it. */
static void weigh_words(struct shortener *shortener)
{
    static const double leading_worth = 2;
    struct name_draft *draft = &shortener->draft;
    bool has_leader = false;
    for (size_t i = 0; i < draft->words.count; i++) {
        struct name_word *word = &draft->words.items[i];
        struct word_use *use = use_of(shortener, word);
        if (use->latest == draft->name)
            word->role = MAX(word->role, ROLE_DETAIL);
        if (word->role != ROLE_SYNTAX)
            use->latest = draft->name;
        bool leads = word->role == ROLE_OWN && !has_leader;
        has_leader |= leads;
        draft->choices.items[i].worth = leads ? leading_worth : worth_of(word, i, use->names);
    }
}

/*
 * Another name that the text may stand for, or NULL. Those most like it lie nearest in the order of
 * the alphabet, so of very many it is enough to try ever fewer with the distance.
 */
static const char *find_rival(const struct shortener *shortener, size_t place, const char *text)
{
    size_t owner = key_index_find(&shortener->taken, text, strlen(text));
    if (owner != KEY_ABSENT)
        return shortener->owners.items[owner];
    size_t count = shortener->sorted.count;
    size_t density = MAX((size_t)ELISION_UNIQUE_MAX * ELISION_UNIQUE_MAX / count, 1);
    for (size_t distance = 1; distance < count; distance += 1 + distance / density) {
        const size_t others[] = {place - distance, place + distance};
        for (size_t i = 0; i < LENGTH(others); i++)
            if (others[i] < count &&
                elision_matches(text, shortener->sorted.items[others[i]]->bytes))
                return shortener->sorted.items[others[i]]->bytes;
    }
    return NULL;
}

/* NULL when only the whole name will do, as for one that differs from another in letter case. */
static const char *write_apart(struct shortener *shortener, size_t place, enum draft_aim aim)
{
    draft_need_nothing(&shortener->draft);
    for (;;) {
        const char *text = draft_write(&shortener->draft, shortener->columns);
        const char *rival = find_rival(shortener, place, text);
        if (!rival)
            return text;
        if (!draft_rule_out(&shortener->draft, rival, aim))
            return NULL;
    }
}

static bool shorten(struct shortener *shortener, size_t place)
{
    const struct indexed_key *name = shortener->sorted.items[place];
    struct elisions *elisions = shortener->elisions;
    if (text_width(name->bytes) <= shortener->columns)
        return true;
    if (!draft_start(&shortener->draft, name->bytes))
        return false;
    weigh_words(shortener);
    const char *text = write_apart(shortener, place, AIM_TELLING);
    if (text && text_width(text) > shortener->columns)
        text = write_apart(shortener, place, AIM_NARROW);
    return !text ||
           ((elisions->shortened.items[name - elisions->names.keys.items] = strdup(text)) &&
            key_index_add(&shortener->taken, text, strlen(text)) != KEY_ABSENT &&
            array_extend(&shortener->owners, &name->bytes, 1));
}

static int by_alphabet(const void *left, const void *right)
{
    return strcmp((*(const struct indexed_key *const *)left)->bytes,
                  (*(const struct indexed_key *const *)right)->bytes);
}

static void forget_shortened(struct elisions *elisions)
{
    ARRAY_FOREACH (text, &elisions->shortened)
        free(*text);
    array_free(&elisions->shortened);
}

bool elisions_settle(struct elisions *elisions, size_t columns)
{
    struct shortener shortener = {elisions, .columns = columns};
    bool settled = true, any_is_wide = false;
    if (elisions->columns == columns && elisions->shortened.count == elisions->names.keys.count)
        return true;
    forget_shortened(elisions);
    elisions->columns = columns;
    ARRAY_FOREACH (name, &elisions->names.keys) {
        any_is_wide = any_is_wide || text_width(name->bytes) > columns;
        settled = settled && array_append(&elisions->shortened) &&
                  array_extend(&shortener.sorted, &name, 1);
    }
    if (settled && any_is_wide) {
        array_sort(&shortener.sorted, by_alphabet);
        settled = count_words(&shortener);
        for (size_t place = 0; settled && place < shortener.sorted.count; place++)
            settled = shorten(&shortener, place);
    }
    array_free(&shortener.sorted);
    key_index_free(&shortener.words);
    array_free(&shortener.uses);
    key_index_free(&shortener.taken);
    array_free(&shortener.owners);
    draft_free(&shortener.draft);
    return settled;
}

const char *elisions_find(const struct elisions *elisions, const char *name)
{
    size_t number = key_index_find(&elisions->names, name, strlen(name));
    bool is_shortened = number < elisions->shortened.count && elisions->shortened.items[number];
    return is_shortened ? elisions->shortened.items[number] : name;
}

void elisions_free(struct elisions *elisions)
{
    forget_shortened(elisions);
    key_index_free(&elisions->names);
}

struct short_text elision_of(const char *name, size_t columns)
{
    struct elisions alone = {0};
    bool settled = elisions_add(&alone, name) && elisions_settle(&alone, columns);
    struct short_text shown = text_shorten(settled ? elisions_find(&alone, name) : name, columns);
    elisions_free(&alone);
    return shown;
}

/* A name of C++ may have brackets and stars of its own, so it is not always a glob. */
bool name_matches(const char *pattern, const char *name)
{
    return elision_matches(pattern, name) ||
           (name_is_glob(pattern) && fnmatch(pattern, name, FNM_CASEFOLD) == 0);
}
