#include "probe/markers/markers.h"

#include <pthread.h>

#include "base/array.h"
#include "probe/channel/hash.h"
#include "probe/common/handles.h"
#include "probe/markers/running_number.h"

/* That of libgpuprof, so that either meets what --cpu and --markers expect. */
const char channel_producer[] = "regions";
const struct warning channel_unfinished = {
    .id = WARN_UNMATCHED_BEGIN,
    .message = "marked ranges were still open when their process was killed or the capture ended; "
               "they are left out"};
/* Other tools show them so, and the program was not written for us. */
const bool regions_end_with_their_thread = true;

/* `name` itself, unless it must be cut. */
static const char *settle_name(const char *name, char room[SPAN_TEXT_SIZE])
{
    size_t length = name ? length_without_running_number(name) : 0;
    if (!length || !name[length] || length >= SPAN_TEXT_SIZE)
        return name && *name ? name : "(unnamed)";
    *(char *)mempcpy(room, name, length) = '\0';
    return room;
}

void marker_push(const char *name, uintptr_t domain)
{
    char room[SPAN_TEXT_SIZE];
    if (channel_active())
        stack_push(settle_name(name, room), domain);
}

void marker_pop(uintptr_t domain)
{
    if (channel_active())
        stack_pop(domain);
}

/* Ranges that are open together have a lane each, which stands for their thread. */
struct open_range {
    struct handle_entry entry;
    span_name name;
    uint32_t lane;
    int64_t start_ns;
};

static struct handle_table ranges, texts;
static ARRAY(uint32_t) free_lanes;
static uint32_t lane_count;

static const void *as_handle(uint64_t key)
{
    const void *handle;
    memcpy(&handle, &key, sizeof handle);
    return handle;
}

/* With the books locked. With no end, the range is not sent. */
static bool settle_range(void *entry, const void *end_ns)
{
    struct open_range *range = entry;
    if (!range)
        return false;
    if (end_ns) {
        channel_send_span(&(struct span){SPAN_REGION, range->name,
                                         SPAN_FIRST_RANGE_THREAD + range->lane, range->start_ns,
                                         .end_ns = *(const int64_t *)end_ns});
        channel_count_open(-1);
    }
    (void)array_extend(&free_lanes, &range->lane, 1);
    free(range);
    return true;
}

void range_start(const char *text, uint64_t key)
{
    char room[SPAN_TEXT_SIZE];
    if (!channel_active())
        return;
    span_name name = channel_name(settle_name(text, room));
    books_lock();
    settle_range(handles_take(&ranges, as_handle(key)), &(int64_t){clock_now_ns()});
    struct open_range *range = handles_find_or_add(&ranges, as_handle(key), sizeof *range);
    if (range) {
        range->name = name;
        range->lane = free_lanes.count ? free_lanes.items[--free_lanes.count] : lane_count++;
        range->start_ns = clock_now_ns();
        channel_count_open(1);
    } else {
        channel_drop();
    }
    books_unlock();
}

void range_end(uint64_t key)
{
    books_lock();
    settle_range(handles_take(&ranges, as_handle(key)), &(int64_t){clock_now_ns()});
    books_unlock();
}

__attribute__((destructor)) static void end_ranges_with_process(void)
{
    books_lock();
    handles_discard(&ranges, settle_range, &(int64_t){clock_now_ns()});
    books_unlock();
}

static void leave_ranges_to_parent(void)
{
    handles_discard(&ranges, settle_range, NULL);
}

__attribute__((constructor)) static void prepare_for_fork(void)
{
    pthread_atfork(NULL, NULL, leave_ranges_to_parent);
}

struct kept_text *text_keep(const char *text, enum text_kind kind)
{
    char room[SPAN_TEXT_SIZE];
    text = kind == TEXT_OF_NAME ? settle_name(text, room) : text ? text : "";
    size_t size = strlen(text) + 1;
    books_lock();
    struct handle_entry *entry =
        handles_find_or_add(&texts, as_handle(hash_bytes(text, size) + kind),
                            sizeof *entry + sizeof(struct kept_text) + size);
    struct kept_text *kept = entry ? (struct kept_text *)(entry + 1) : NULL;
    if (kept && !*kept->text)
        memcpy(kept->text, text, size);
    books_unlock();
    return kept;
}
