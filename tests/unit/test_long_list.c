#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/spans/durations.h"
#include "base/long_list.h"
#include "unit.h"

/* Most of such a list is in its file, and its last block is not full. */
enum { LONG_COUNT = 3 * LONG_BLOCKS_HELD * LONG_BLOCK_ITEMS + 7 };

struct item {
    uint64_t key, place;
};

typedef LONG_LIST(struct item) item_list;

/* The keys of successive blocks need every number of bits. */
static uint64_t key_at(size_t place)
{
    uint64_t seed = place + 1;
    unit_random(&seed);
    return unit_random(&seed) * 0x9e3779b97f4a7c15 >> place / LONG_BLOCK_ITEMS % 64;
}

static item_list make_list(void)
{
    item_list list = {0};
    bool has_room = true;
    for (size_t place = 0; place < LONG_COUNT; place++)
        has_room &= long_append(&list, &(struct item){key_at(place), place});
    REQUIRE(has_room);
    return list;
}

static size_t count_intact(const item_list *list)
{
    size_t intact = 0, place = 0;
    LONG_FOREACH (item, list) {
        intact += item->place == place && item->key == key_at(place);
        place++;
    }
    return intact;
}

static size_t blocks_in_memory(const struct long_list *list)
{
    size_t count = 0;
    ARRAY_FOREACH (block, &list->store->blocks)
        count += block->items != NULL;
    return count;
}

TEST(a_long_list_gives_back_what_it_took_and_holds_little_of_it)
{
    item_list list = make_list();
    CU_ASSERT_EQUAL(count_intact(&list), LONG_COUNT);
    CU_ASSERT_EQUAL(blocks_in_memory(&list.untyped), LONG_BLOCKS_HELD + 1);
    long_free(&list);
}

TEST(edits_in_any_order_outlast_their_blocks_time_in_memory)
{
    enum { STRIDE = 7 };
    item_list list = {0};
    REQUIRE(long_fill(&list, LONG_COUNT));
    CU_ASSERT_EQUAL(long_at(&list, LONG_BLOCK_ITEMS + 1).key, 0);
    for (size_t first = 0; first < STRIDE; first++)
        for (size_t place = first; place < LONG_COUNT; place += STRIDE)
            *long_edit(&list, place) = (struct item){key_at(place), place};
    CU_ASSERT_EQUAL(count_intact(&list), LONG_COUNT);
    long_free(&list);
}

TEST(a_search_finds_every_edge_of_a_block)
{
    item_list list = make_list();
    size_t missed = 0;
    for (size_t edge = LONG_BLOCK_ITEMS; edge < LONG_COUNT; edge += LONG_BLOCK_ITEMS)
        for (size_t place = edge - 1; place <= edge + 1; place++)
            missed += LONG_COUNT_WHILE(&list, item, item->place < place) != place;
    CU_ASSERT_EQUAL(missed, 0);
    CU_ASSERT_EQUAL(LONG_COUNT_WHILE(&list, item, item->place > LONG_COUNT), 0);
    CU_ASSERT_EQUAL(LONG_COUNT_WHILE(&list, item, item->place < LONG_COUNT), LONG_COUNT);
    long_free(&list);
}

static int by_key(const void *left, const void *right)
{
    return COMPARE(((const struct item *)left)->key, ((const struct item *)right)->key);
}

TEST(a_sort_of_many_runs_keeps_equal_items_in_their_order)
{
    enum { COUNT = 10 * LONG_COUNT, KEYS = 1000 };
    item_list list = {0};
    bool has_room = true;
    for (size_t place = 0; place < COUNT; place++) {
        struct item item = {key_at(place) % KEYS, place};
        has_room &= long_append_to_sort(&list, by_key, &item);
    }
    REQUIRE(has_room && long_sort(&list, by_key));
    struct item before = {0};
    size_t right = 0;
    LONG_FOREACH (item, &list) {
        bool follows = item->key != before.key ? item->key > before.key
                                               : item->place > before.place || right == 0;
        right += follows && item->key == key_at(item->place) % KEYS;
        before = *item;
    }
    CU_ASSERT_EQUAL(right, COUNT);
    long_free(&list);
}

static void reopen_file(const struct long_list *list, int access)
{
    char path[sizeof "/proc/self/fd/-2147483647"];
    int file = fileno(list->store->file);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    int reopened = open(path, access | O_CLOEXEC);
    REQUIRE(reopened >= 0 && dup2(reopened, file) == file);
    close(reopened);
}

TEST(what_a_full_disk_refuses_stays_in_memory)
{
    item_list list = make_list();
    struct error error;
    reopen_file(&list.untyped, O_RDONLY);
    for (size_t place = 0; place < LONG_COUNT; place++)
        long_edit(&list, place)->place = place;
    CU_ASSERT_EQUAL(count_intact(&list), LONG_COUNT);
    CU_ASSERT_EQUAL(blocks_in_memory(&list.untyped), howmany(LONG_COUNT, LONG_BLOCK_ITEMS));
    CU_ASSERT(long_lists_check(&error));
    long_free(&list);
}

/* In a child, since the failure is remembered. */
TEST(a_block_that_cannot_be_read_back_is_an_error)
{
    pid_t child = fork();
    if (child == 0) {
        item_list list = make_list();
        struct error error;
        reopen_file(&list.untyped, O_WRONLY);
        _exit(count_intact(&list) == LONG_COUNT || long_lists_check(&error) ||
              !strstr(error.message, "TMPDIR"));
    }
    int status = -1;
    CU_ASSERT(waitpid(child, &status, 0) == child && status == 0);
}

TEST(ranking_a_list_agrees_with_sorting_each_row)
{
    enum { ROWS = 63, MOST = 3000 };
    static int64_t ns[ROWS][MOST];
    struct durations ranked[ROWS] = {0}, *rows[ROWS + 1] = {0};
    duration_list list = {0};
    uint64_t seed = 1;
    bool has_room = true;
    for (size_t row = 0; row < ROWS; row++) {
        rows[row] = &ranked[row];
        for (size_t i = 0, count = 1 + (row % 3 ? unit_random(&seed) % MOST : row); i < count;
             i++) {
            ns[row][i] = (int64_t)(unit_random(&seed) * 0x9e3779b97f4a7c15 >> (row + 1));
            durations_add(rows[row], ns[row][i]);
            has_room &= long_append(&list, &(struct row_duration){ns[row][i], row});
        }
    }
    REQUIRE(has_room && durations_rank(&list, rows, LENGTH(rows)));
    for (size_t row = 0; row < ROWS; row++) {
        struct durations sorted = durations_sort(ns[row], ranked[row].count);
        CU_ASSERT(memcmp(&sorted, &ranked[row], sizeof sorted) == 0);
    }
    long_free(&list);
}
