#include "analysis/attribution/causes.h"

#include <math.h>

#include "analysis/attribution/phases.h"
#include "base/key_index.h"

/* The causes that are alike in all that we know. With a band of -1, all those of one name. */
struct class_key {
    uint32_t span_kind, name, size;
    int32_t band;
};

struct class
{
    uint32_t name_class, size;
    uint32_t kind;
    double total_ns, launches, sum, squares;
    size_t unplaced;     /* of a name: its classes that have no kind of their own */
    bool has_many_sizes; /* of a name */
    bool is_copy, encloses_work;
};

struct classifier {
    struct causes *causes;
    size_t room; /* for kinds */
    struct key_index keys;
    ARRAY(struct class) classes;
    piece_list wholes; /* with its class for a kind, and its stretch's place for a row */
};

/*
 * Two to an octave. Libraries launch one kernel with one grid for many problems, and only the
 * duration tells those apart.
 */
static int32_t band_of(int64_t duration_ns)
{
    return ilogb((double)(duration_ns + 1) * (double)(duration_ns + 1));
}

/* KEY_ABSENT when memory runs out. */
static size_t number_class(struct classifier *classifier, struct class_key key)
{
    size_t number = key_index_add(&classifier->keys, &key, sizeof key);
    return number != classifier->classes.count || array_append(&classifier->classes) ? number
                                                                                     : KEY_ABSENT;
}

static bool join_name(struct classifier *classifier, size_t number, struct class_key key)
{
    size_t name_number =
        number_class(classifier, (struct class_key){key.span_kind, key.name, 0, -1});
    if (name_number == KEY_ABSENT)
        return false;
    struct class *class = &classifier->classes.items[number],
                 *name = &classifier->classes.items[name_number];
    name->has_many_sizes |= name->unplaced++ && name->size != key.size;
    name->name_class = class->name_class = (uint32_t)name_number;
    name->size = key.size;
    return true;
}

static bool add_cause(struct classifier *classifier, const struct stretch *stretch,
                      struct range time)
{
    int64_t duration_ns = time.to_ns - time.from_ns;
    if (duration_ns <= 0)
        return true;
    struct class_key key = {stretch->kind, stretch->name, stretch->size, band_of(duration_ns)};
    size_t number = number_class(classifier, key);
    if (number == KEY_ABSENT ||
        (classifier->classes.items[number].launches == 0 && !join_name(classifier, number, key)))
        return false;
    struct class *class = &classifier->classes.items[number];
    double periods = (double)MIN(duration_ns, classifier->causes->period_ns) /
                     (double)classifier->causes->period_ns;
    class->is_copy = stretch->kind == SPAN_TRANSFER;
    class->encloses_work = stretch_encloses_work(stretch);
    class->launches++;
    class->sum += periods;
    class->squares += periods * periods;
    class->total_ns += (double)duration_ns;
    classifier->classes.items[class->name_class].total_ns += (double)duration_ns;
    struct piece piece = {time.from_ns, time.to_ns, (uint32_t)number, stretch->place};
    return pieces_add(&classifier->wholes, &piece);
}

/* What a submission does besides its kernels, such as copies. A barrier's moment is no cause. */
static bool add_remainders(struct classifier *classifier, const stretch_list *stretches,
                           const struct stretch *submission)
{
    enum { SHORTEST_NS = 10000 };
    struct range left = stretch_time(submission);
    for (size_t place = submission->place + 1; place < stretches->count; place++) {
        struct stretch inner = long_at(stretches, place);
        if (inner.start_ns >= left.to_ns)
            break;
        if (!stretch_is_work(&inner) || stretch_encloses_work(&inner))
            continue;
        if (inner.start_ns - left.from_ns >= SHORTEST_NS &&
            !add_cause(classifier, submission, (struct range){left.from_ns, inner.start_ns}))
            return false;
        left.from_ns = MAX(left.from_ns, inner.end_ns);
    }
    return left.to_ns - left.from_ns < SHORTEST_NS || add_cause(classifier, submission, left);
}

static bool add_work(struct classifier *classifier, const stretch_list *stretches)
{
    LONG_FOREACH (stretch, stretches)
        if (stretch_is_work(stretch) &&
            !(stretch_encloses_work(stretch)
                  ? add_remainders(classifier, stretches, stretch)
                  : add_cause(classifier, stretch, stretch_time(stretch))))
            return false;
    return true;
}

/* Each region for the times in which none within it is open. */
static bool add_regions(struct classifier *classifier, const stretch_list *stretches)
{
    LONG_LIST(int64_t) alone_from_ns = {0};
    bool added = true;
    LONG_FOREACH (inner, stretches) {
        added = added && long_append(&alone_from_ns, &inner->start_ns);
        if (!added || !inner->parent || inner->is_elsewhere)
            continue;
        struct stretch outer = long_at(stretches, inner->parent - 1);
        int64_t *from_ns = long_edit(&alone_from_ns, outer.place);
        added = add_cause(classifier, &outer, (struct range){*from_ns, inner->start_ns});
        *from_ns = MAX(*from_ns, inner->end_ns);
    }
    LONG_FOREACH (region, stretches)
        if (added && region->kind == SPAN_REGION && !region->is_elsewhere)
            added =
                add_cause(classifier, region,
                          (struct range){long_at(&alone_from_ns, region->place), region->end_ns});
    long_free(&alone_from_ns);
    return added;
}

/* A name comes before its classes. */
static int most_time_first(const void *left, const void *right)
{
    const struct class *one = *(struct class *const *)left, *other = *(struct class *const *)right;
    return one->total_ns != other->total_ns ? COMPARE(other->total_ns, one->total_ns)
                                            : COMPARE(one->launches, other->launches);
}

/* The last class of a name that is left has the name's kind to itself. */
static void place_class(struct classifier *classifier, struct class *class)
{
    struct causes *causes = classifier->causes;
    struct class *name = &classifier->classes.items[class->name_class];
    bool has_room = causes->kind_count < classifier->room;
    if (class == name)
        class->kind = has_room ? (uint32_t)causes->kind_count++ : KIND_POOL;
    else if (has_room && name->unplaced > 1)
        class->kind = (uint32_t)causes->kind_count++, name->unplaced--;
    else
        class->kind = name->kind;
    struct kind_facts *kind = &causes->kinds[class->kind];
    kind->is_copy |= class->is_copy && class->kind != KIND_POOL;
    kind->launches += class->launches;
    kind->length += class == name ? 0 : class->total_ns / (double)causes->period_ns;
    kind->squares += class->squares;
    kind->jitter +=
        class == name ? 0 : fmax(class->squares - class->sum * class->sum / class->launches, 0);
}

/* Each kind uses up an interval. Only causes that have theirs to themselves can spare them all. */
static size_t room_for_kinds(const piece_list *pieces, int64_t period_ns)
{
    enum { ROOM_MIN = 24, INTERVALS_FOR_A_KIND = 4 };
    double intervals = 0;
    int64_t last = -1;
    LONG_FOREACH (piece, pieces) {
        int64_t first = MAX(piece->start_ns / period_ns, last + 1);
        last = MAX(last, piece->end_ns / period_ns);
        intervals += (double)(last + 1 - first);
    }
    return (size_t)fmin(ROOM_MIN + intervals * fmax(1.0 / INTERVALS_FOR_A_KIND,
                                                    intervals / (double)(pieces->count + 1)),
                        KINDS_MAX);
}

static bool place_classes(struct classifier *classifier)
{
    classifier->room = room_for_kinds(&classifier->wholes, classifier->causes->period_ns);
    ARRAY(struct class *) ranked = {0};
    if (!array_reserve(&ranked, classifier->classes.count))
        return false;
    ARRAY_FOREACH (class, &classifier->classes)
        ranked.items[ranked.count++] = class;
    array_sort(&ranked, most_time_first);
    ARRAY_FOREACH (class, &ranked)
        place_class(classifier, *class);
    array_free(&ranked);
    return true;
}

static bool give_kind(const struct classifier *classifier, struct piece whole)
{
    struct causes *causes = classifier->causes;
    const struct class *class = &classifier->classes.items[whole.kind],
                       *name = &classifier->classes.items[class->name_class];
    if (!class->encloses_work)
        *long_edit(&causes->of_stretches, whole.row) =
            (struct cause){(uint16_t) class->kind,
                           class->kind == name->kind && name->unplaced > 1 && name->has_many_sizes};
    whole.kind = class->kind;
    struct piece phases[PHASES_MAX];
    for (size_t i = 0, count = phases_of(causes, whole, phases); i < count; i++)
        if (!pieces_add(&causes->pieces, &phases[i]))
            return false;
    return true;
}

static bool give_kinds(const struct classifier *classifier)
{
    phases_divide_kinds(classifier->causes, classifier->room);
    LONG_FOREACH (whole, &classifier->wholes)
        if (!give_kind(classifier, *whole))
            return false;
    return true;
}

bool causes_find(struct causes *causes, const stretch_list *stretches, int64_t period_ns)
{
    struct classifier classifier = {.causes = causes};
    causes->period_ns = period_ns;
    causes->kind_count = KIND_POOL + 1;
    causes->kinds[KIND_UNTRACED] = (struct kind_facts){.launches = 1, .squares = 1};
    bool found = add_work(&classifier, stretches) &&
                 (classifier.wholes.count || add_regions(&classifier, stretches)) &&
                 pieces_sort(&classifier.wholes) && place_classes(&classifier) &&
                 long_fill(&causes->of_stretches, stretches->count) && give_kinds(&classifier);
    key_index_free(&classifier.keys);
    array_free(&classifier.classes);
    long_free(&classifier.wholes);
    return found && pieces_sort(&causes->pieces);
}

void causes_free(struct causes *causes)
{
    long_free(&causes->pieces);
    long_free(&causes->of_stretches);
}
