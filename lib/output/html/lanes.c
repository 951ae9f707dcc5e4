#include "output/html/lanes.h"

#include "base/text.h"

/* Rather than into fewer cells than this, marks are joined across names. */
enum { CELLS_MIN = 32 };

/* Where the search for a length of cells starts. Work that comes in bursts needs short ones. */
enum { FINEST_CELLS_A_PIECE = 16 };

/* Keeps the sums of a damaged recording's times from overflowing. */
#define TIME_LIMIT_NS (INT64_C(1) << 59)

static bool is_short(const struct lanes *lanes, const struct piece_of_lane *piece)
{
    return piece->count > 1 || piece->end_ns - piece->start_ns < lanes->cell_ns;
}

static int64_t cell_of(const struct lanes *lanes, const struct piece_of_lane *piece)
{
    return piece->start_ns & -lanes->cell_ns;
}

/* Pieces that may be joined are equal, and so are the long ones of a name and cell. */
static int by_cell(const void *left, const void *right, void *lanes)
{
    const struct piece_of_lane *one = left, *other = right;
    if (cell_of(lanes, one) != cell_of(lanes, other))
        return COMPARE(cell_of(lanes, one), cell_of(lanes, other));
    if (one->lane != other->lane)
        return COMPARE(one->lane, other->lane);
    return one->name != other->name ? COMPARE(one->name, other->name)
                                    : COMPARE(is_short(lanes, one), is_short(lanes, other));
}

static bool join(struct lanes *lanes, struct piece_of_lane *into, const struct piece_of_lane *more)
{
    if (!lanes->cell_ns || !is_short(lanes, into) || by_cell(into, more, lanes) != 0)
        return false;
    into->start_ns = MIN(into->start_ns, more->start_ns);
    into->end_ns = MAX(into->end_ns, more->end_ns);
    into->busy_ns += more->busy_ns;
    into->count += more->count;
    return true;
}

static void join_all(struct lanes *lanes)
{
    struct piece_of_lane *pieces = lanes->pieces.items;
    qsort_r(pieces, lanes->pieces.count, sizeof *pieces, by_cell, lanes);
    size_t kept = 1;
    for (size_t i = 1; i < lanes->pieces.count; i++)
        if (!join(lanes, &pieces[kept - 1], &pieces[i]))
            pieces[kept++] = pieces[i];
    lanes->pieces.count = kept;
}

static int64_t extent_ns(const struct lanes *lanes)
{
    int64_t first_ns = INT64_MAX, last_ns = INT64_MIN;
    ARRAY_FOREACH (piece, &lanes->pieces) {
        first_ns = MIN(first_ns, piece->start_ns);
        last_ns = MAX(last_ns, piece->end_ns);
    }
    return last_ns - first_ns;
}

static void fold_names(struct lanes *lanes)
{
    lanes->names_max = MIN(lanes->names_max, lanes->names.keys.count + 1) / 2;
    ARRAY_FOREACH (piece, &lanes->pieces)
        if (piece->name >= lanes->names_max) {
            piece->name = NAME_OF_OTHERS;
            lanes->folds_names = true;
        }
}

/* Leaves a quarter of the room free, so that the cost of sorting is spread over many marks. */
static void thin(struct lanes *lanes)
{
    int64_t extent = extent_ns(lanes);
    while (lanes->cell_ns <= extent / (int64_t)lanes->pieces_max / FINEST_CELLS_A_PIECE)
        lanes->cell_ns = MAX(2 * lanes->cell_ns, 1);
    for (join_all(lanes); lanes->pieces.count > lanes->pieces_max / 4 * 3; join_all(lanes)) {
        if (extent / lanes->cell_ns < CELLS_MIN && lanes->names_max > 1)
            fold_names(lanes);
        else
            lanes->cell_ns *= 2;
    }
}

static size_t lane_number(struct lanes *lanes, const struct mark *mark)
{
    const int64_t own[] = {mark->kind, mark->sender, mark->lane.number};
    size_t number = key_index_find(&lanes->identities, own, sizeof own);
    if (number != KEY_ABSENT)
        return number;
    bool is_shared = lanes->list.count >= LANES_MAX;
    lanes->folds_lanes |= is_shared;
    number = key_index_add(&lanes->identities, own, is_shared ? sizeof *own : sizeof own);
    if (number != lanes->list.count)
        return number;
    struct program_lane *lane = array_append(&lanes->list);
    if (!lane)
        return KEY_ABSENT;
    lane->kind = mark->kind;
    TEXT_SET(lane->title, is_shared ? "Further lanes" : mark->lane.name);
    return number;
}

static size_t name_number(struct lanes *lanes, const char *name)
{
    if (!lanes->marks)
        lanes->names_max = LANE_NAMES_MAX;
    size_t known = lanes->names.keys.count;
    if (lanes->name_bytes >= LANE_NAME_BYTES_MAX)
        lanes->names_max = MIN(lanes->names_max, known + 1);
    bool has_room = known + 1 < lanes->names_max;
    size_t place = has_room ? key_index_add(&lanes->names, name, strlen(name))
                            : key_index_find(&lanes->names, name, strlen(name));
    if (has_room && place == KEY_ABSENT)
        return KEY_ABSENT;
    lanes->name_bytes += place == known ? strlen(name) : 0;
    if (place != KEY_ABSENT && place + 1 < lanes->names_max)
        return place + 1;
    lanes->folds_names = true;
    return NAME_OF_OTHERS;
}

static int64_t within_limits(int64_t ns)
{
    return MAX(MIN(ns, TIME_LIMIT_NS), -TIME_LIMIT_NS);
}

bool lanes_add(struct lanes *lanes, const struct mark *mark)
{
    if (lanes->pieces.count == lanes->pieces_max)
        thin(lanes);
    size_t lane = lane_number(lanes, mark), name = name_number(lanes, mark->name);
    if (lane == KEY_ABSENT || name == KEY_ABSENT)
        return false;
    while (lanes->latest.count <= name)
        if (!array_append(&lanes->latest))
            return false;
    int64_t start_ns = within_limits(mark->start_ns);
    int64_t end_ns = MAX(within_limits(mark->end_ns), start_ns);
    struct piece_of_lane piece = {start_ns,
                                  end_ns,
                                  (double)(end_ns - start_ns),
                                  1,
                                  mark->kind == MARK_FRAME ? (uint32_t)mark->id : 0,
                                  (uint16_t)lane,
                                  (uint16_t)name};
    lanes->marks++;
    size_t *latest = &lanes->latest.items[name];
    if (*latest < lanes->pieces.count && join(lanes, &lanes->pieces.items[*latest], &piece))
        return true;
    *latest = lanes->pieces.count;
    return array_extend(&lanes->pieces, &piece, 1);
}

static int by_lane_and_time(const void *left, const void *right)
{
    const struct piece_of_lane *one = left, *other = right;
    if (one->lane != other->lane)
        return COMPARE(one->lane, other->lane);
    if (one->start_ns != other->start_ns)
        return COMPARE(one->start_ns, other->start_ns);
    return one->end_ns != other->end_ns ? COMPARE(other->end_ns, one->end_ns)
                                        : COMPARE(one->name, other->name);
}

void lanes_settle(struct lanes *lanes)
{
    if (lanes->cell_ns)
        join_all(lanes);
    array_sort(&lanes->pieces, by_lane_and_time);
}

void lanes_free(struct lanes *lanes)
{
    array_free(&lanes->pieces);
    array_free(&lanes->list);
    array_free(&lanes->latest);
    key_index_free(&lanes->identities);
    key_index_free(&lanes->names);
}
