#include "analysis/regions/owners.h"

/* Those of emit_nvtx() on the thread on which PyTorch runs a backward pass for another. */
#define DELEGATED_PREFIX "autograd::engine::"

/* Only so many open regions of one thread get a launch, to bound the memory. */
enum { OWNERS_MAX = 128 };

struct process_regions {
    stretch_array ranges;    /* its own that have begun, which are no thread's */
    ARRAY(uint32_t) marking; /* its threads that have regions open, or had */
};

struct owner_search {
    struct owners *owners;
    const struct span_survey *survey;
    stretch_array
        *open;       /* for each thread, or queue: its regions that have begun, outermost first */
    bool *is_listed; /* for each: whether it is among its process's `marking` */
    uint32_t *host;  /* for each: the number of its thread without the queue, plus one */
    uint32_t *labelled; /* and that of its queue without the thread */
    int64_t *unmarked;  /* and its launches outside its own regions, less those inside */
    struct process_regions *processes;
    size_t next; /* the first stretch that has not begun */
};

static const stretch_array no_regions;

static uint32_t find_thread(const struct span_survey *survey, struct thread_identity identity)
{
    return (uint32_t)(key_index_find(&survey->threads, &identity, sizeof identity) + 1);
}

static const struct surveyed_thread *facts_of(const struct owner_search *search, size_t thread)
{
    return &search->survey->thread_facts.items[thread];
}

static const stretch_array *still_open(stretch_array *regions, int64_t ns)
{
    size_t kept = 0;
    ARRAY_FOREACH (region, regions)
        if (region->end_ns > ns)
            regions->items[kept++] = *region;
    regions->count = kept;
    return regions;
}

/* Those of the main thread; failing that, of the only other that has any. */
static const stretch_array *borrow(struct owner_search *search, uint32_t own, uint32_t process,
                                   int64_t ns)
{
    const stretch_array *found = &no_regions;
    __typeof__(search->processes->marking) *marking = &search->processes[process].marking;
    size_t others = 0;
    for (size_t i = marking->count; i-- > 0;) {
        uint32_t thread = marking->items[i];
        if (!still_open(&search->open[thread], ns)->count) {
            search->is_listed[thread] = false;
            marking->items[i] = marking->items[--marking->count];
        } else if (thread + 1 != own) {
            struct thread_identity identity = facts_of(search, thread)->identity;
            found = &search->open[thread];
            if (identity.thread == identity.pid)
                return found;
            others++;
        }
    }
    return others == 1 ? found : &no_regions;
}

/* A thread that marks little of what it launches works for another, whatever its libraries mark. */
static bool is_delegated(const struct owner_search *search, const struct stretch *region)
{
    return search->unmarked[region->thread] > 0 ||
           strncmp(span_reader_text(search->survey->reader, region->name), DELEGATED_PREFIX,
                   strlen(DELEGATED_PREFIX)) == 0;
}

static bool open_region(struct owner_search *search, const struct stretch *region)
{
    const struct surveyed_thread *facts = facts_of(search, region->thread);
    struct process_regions *process = &search->processes[facts->process];
    bool is_range = facts->identity.thread >= SPAN_FIRST_RANGE_THREAD;
    stretch_array *open = is_range ? &process->ranges : &search->open[region->thread];
    const stretch_array *lender =
        !region->parent && is_delegated(search, region)
            ? borrow(search, region->thread + 1, facts->process, region->start_ns)
            : &no_regions;
    *long_edit(&search->owners->outer, region->place) =
        lender->count ? lender->items[lender->count - 1].place + 1 : region->parent;
    if (still_open(open, region->start_ns)->count < OWNERS_MAX && !array_extend(open, region, 1))
        return false;
    if (is_range || facts->identity.queue || search->is_listed[region->thread])
        return true;
    return search->is_listed[region->thread] = array_extend(&process->marking, &region->thread, 1);
}

static bool open_until(struct owner_search *search, int64_t ns)
{
    const stretch_list *all = &search->survey->stretches;
    for (; search->next < all->count; search->next++) {
        struct stretch stretch = long_at(all, search->next);
        if (stretch.start_ns > ns)
            break;
        if (stretch.kind == SPAN_REGION && !open_region(search, &stretch))
            return false;
    }
    return true;
}

static bool list(struct owners *owners, const stretch_array *regions)
{
    for (size_t i = 0; i < regions->count; i++)
        if (!long_append(&owners->regions, &(uint32_t){regions->items[i].place + 1}))
            return false;
    return true;
}

static bool count_unmarked(struct owner_search *search, const struct stretch *work)
{
    uint32_t host = search->host[work->thread];
    if (host)
        search->unmarked[host - 1] +=
            still_open(&search->open[host - 1], work->launched_ns)->count ? -1 : 1;
    return true;
}

static bool list_host_regions(struct owner_search *search, const struct stretch *work)
{
    uint32_t host = search->host[work->thread], process = facts_of(search, work->thread)->process;
    int64_t ns = work->launched_ns;
    const stretch_array *own = host ? still_open(&search->open[host - 1], ns) : &no_regions;
    bool borrows = !own->count || is_delegated(search, own->items);
    return list(search->owners, own) &&
           list(search->owners, borrows ? borrow(search, host, process, ns) : &no_regions) &&
           list(search->owners, still_open(&search->processes[process].ranges, ns));
}

/* What an earlier sweep found for it comes along. */
static bool list_labels(struct owner_search *search, const struct stretch *work)
{
    struct owners *owners = search->owners;
    for (uint32_t i = long_at(&owners->first, work->place), region;
         (region = long_at(&owners->regions, i)); i++)
        if (!long_append(&owners->regions, &region))
            return false;
    return list(search->owners,
                still_open(&search->open[search->labelled[work->thread] - 1], work->start_ns));
}

static bool find_owners(struct owner_search *search, const struct stretch *work, int64_t ns,
                        bool (*list_them)(struct owner_search *search, const struct stretch *work))
{
    struct owners *owners = search->owners;
    size_t first = owners->regions.count;
    if (!open_until(search, ns) || !list_them(search, work) || owners->regions.count >= UINT32_MAX)
        return false;
    if (owners->regions.count == first)
        return true;
    *long_edit(&owners->first, work->place) = (uint32_t)first;
    return long_append(&owners->regions, &(uint32_t){0});
}

static void rewind_search(struct owner_search *search)
{
    for (size_t i = 0; i < search->survey->thread_facts.count; i++)
        array_free(&search->open[i]);
    for (size_t i = 0; i < search->survey->processes.keys.count; i++)
        array_free(&search->processes[i].ranges);
    search->next = 0;
}

static bool is_launch(const struct owner_search *search, const struct stretch *stretch)
{
    return span_is_on_device(stretch->kind) && !stretch_encloses_work(stretch) &&
           facts_of(search, stretch->thread)->identity.thread;
}

/* The host's regions go by when the work was launched, and then those of a queue by when it ran. */
static bool sweep(struct owner_search *search)
{
    const stretch_list *all = &search->survey->stretches;
    stretch_list launches = {0};
    bool has_room = true;
    LONG_FOREACH (stretch, all)
        if (is_launch(search, stretch)) {
            search->owners->has_launches[facts_of(search, stretch->thread)->process] |=
                stretch_is_work(stretch);
            has_room = has_room && long_append(&launches, stretch);
        }
    has_room = has_room && stretches_sort_by_launch(&launches);
    LONG_FOREACH (work, &launches)
        has_room = has_room && find_owners(search, work, work->launched_ns, count_unmarked);
    rewind_search(search);
    LONG_FOREACH (work, &launches)
        has_room = has_room && find_owners(search, work, work->launched_ns, list_host_regions);
    long_free(&launches);
    has_room = has_room && open_until(search, INT64_MAX);
    rewind_search(search);
    LONG_FOREACH (work, all)
        if (is_launch(search, work) && search->labelled[work->thread])
            has_room = has_room && find_owners(search, work, work->start_ns, list_labels);
    rewind_search(search);
    return has_room;
}

static void link_threads(struct owner_search *search)
{
    for (size_t i = 0; i < search->survey->thread_facts.count; i++) {
        struct thread_identity host = facts_of(search, i)->identity, queue = host;
        host.sender = host.queue = queue.thread = 0;
        search->host[i] = find_thread(search->survey, host);
        search->labelled[i] = queue.queue ? find_thread(search->survey, queue) : 0;
    }
}

bool owners_find(struct owners *owners, const struct span_survey *survey)
{
    size_t threads = survey->thread_facts.count + 1, processes = survey->processes.keys.count + 1;
    struct owner_search search = {owners,
                                  survey,
                                  calloc(threads, sizeof *search.open),
                                  calloc(threads, sizeof *search.is_listed),
                                  calloc(threads, sizeof *search.host),
                                  calloc(threads, sizeof *search.labelled),
                                  calloc(threads, sizeof *search.unmarked),
                                  .processes = calloc(processes, sizeof *search.processes)};
    owners->has_launches = calloc(processes, sizeof *owners->has_launches);
    bool is_found = search.open && search.is_listed && search.host && search.labelled &&
                    search.unmarked && search.processes &&
                    long_fill(&owners->first, survey->stretches.count) &&
                    long_fill(&owners->outer, survey->stretches.count) && owners->has_launches &&
                    long_fill(&owners->regions, 1);
    if (is_found) {
        link_threads(&search);
        is_found = sweep(&search);
    }
    for (size_t i = 0; search.processes && i < processes; i++)
        array_free(&search.processes[i].marking);
    free(search.open);
    free(search.is_listed);
    free(search.host);
    free(search.labelled);
    free(search.unmarked);
    free(search.processes);
    return is_found;
}

void owners_free(struct owners *owners)
{
    long_free(&owners->first);
    long_free(&owners->outer);
    free(owners->has_launches);
    long_free(&owners->regions);
}
