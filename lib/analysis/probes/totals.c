#include "analysis/probes/totals.h"

#include "base/text.h"
#include "decode/probe_reader.h"

/* More are followed than shown, so that a steady straggler outlasts those of a moment. */
enum { OFFENDERS_FOLLOWED = 256 };

struct probe_total {
    struct probe_profile profile;
    size_t offender_count;
    struct probe_offender offenders[OFFENDERS_FOLLOWED];
    struct probe_sums sums;
};

static struct probe_total *find_or_add(struct probe_totals *totals, const char *kernel)
{
    size_t index = key_index_find(&totals->kernels, kernel, strlen(kernel));
    if (index != KEY_ABSENT)
        return totals->totals.items[index];
    struct probe_total *total = calloc(1, sizeof *total);
    if (total && array_reserve(&totals->totals, totals->totals.count + 1) &&
        key_index_add(&totals->kernels, kernel, strlen(kernel)) != KEY_ABSENT)
        return totals->totals.items[totals->totals.count++] = total;
    free(total);
    return NULL;
}

static void add_note(struct probe_profile *profile, const char *text)
{
    for (size_t i = 0; i < profile->note_count; i++)
        if (strcmp(profile->notes[i], text) == 0)
            return;
    if (*text && profile->note_count < PROBE_NOTES_MAX)
        text_clean(profile->notes[profile->note_count++], PROBE_NOTE_SIZE, text, SIZE_MAX);
}

static bool take_note(struct probe_totals *totals, const struct varint_cursor *body)
{
    struct probe_note note;
    probe_note_parse(&note, body);
    struct probe_total *total = find_or_add(totals, note.kernel);
    if (total)
        add_note(&total->profile, note.text);
    return total != NULL;
}

static bool take_request(struct probe_totals *totals, const struct varint_cursor *body)
{
    char globs[PROBE_REQUEST_SIZE];
    text_clean(globs, sizeof globs, (const char *)body->next, varint_bytes_left(body));
    for (char *rest = globs, *glob; (glob = strsep(&rest, ","));)
        if (key_index_add(&totals->globs, glob, strlen(glob)) == KEY_ABSENT)
            return false;
    return true;
}

static int worst_first(const void *left, const void *right)
{
    const struct probe_offender *one = left, *other = right;
    return one->launches != other->launches
               ? COMPARE(other->launches, one->launches)
               : COMPARE(probe_slowdown(&other->mildest), probe_slowdown(&one->mildest));
}

/* Preemption only adds ticks. The least slowdown would be that of the most disturbed median. */
static bool is_less_disturbed(const struct probe_straggler *one,
                              const struct probe_straggler *other)
{
    return one->ticks + one->median_ticks < other->ticks + other->median_ticks;
}

static void add_straggler(struct probe_total *total, const struct probe_straggler *straggler)
{
    struct probe_offender *least = total->offenders;
    for (size_t i = 0; i < total->offender_count; i++) {
        struct probe_offender *offender = &total->offenders[i];
        if (memcmp(offender->mildest.group, straggler->group, sizeof straggler->group) == 0) {
            offender->launches++;
            if (is_less_disturbed(straggler, &offender->mildest))
                offender->mildest = *straggler;
            return;
        }
        if (worst_first(offender, least) > 0)
            least = offender;
    }
    if (total->offender_count < OFFENDERS_FOLLOWED)
        least = &total->offenders[total->offender_count++];
    *least = (struct probe_offender){1, *straggler};
}

static void add_sums(struct probe_sums *sums, const struct probe_sums *more)
{
    sums->groups += more->groups;
    sums->stragglers += more->stragglers;
    sums->overflowed |= more->overflowed;
    distribution_merge(&sums->durations, &more->durations);
    for (size_t i = 0; i < more->unit_count; i++) {
        struct probe_unit *unit = probe_sums_unit(sums, more->units[i].id);
        if (unit) {
            unit->groups += more->units[i].groups;
            unit->ticks += more->units[i].ticks;
        }
    }
    for (size_t i = 0; i < more->segment_count; i++) {
        struct probe_segment *segment = probe_sums_segment(sums, &more->segments[i].ends);
        if (segment)
            distribution_merge(&segment->ticks, &more->segments[i].ticks);
    }
}

static bool add_launch(struct probe_totals *totals, const struct probe_launch *launch)
{
    struct probe_total *total = find_or_add(totals, launch->kernel);
    if (!total)
        return false;
    struct probe_profile *profile = &total->profile;
    if (profile->launches && strcmp(profile->clock, launch->clock) != 0) {
        add_note(profile, "launches on another kind of device are left out, as its ticks differ");
        return true;
    }
    profile->launches++;
    TEXT_SET(profile->clock, launch->clock);
    TEXT_SET(profile->unit_kind, launch->unit_kind);
    add_sums(&total->sums, &launch->sums);
    for (size_t i = 0; i < launch->slowest_count; i++)
        add_straggler(total, &launch->slowest[i]);
    return true;
}

static bool take_launch(struct probe_totals *totals, struct varint_cursor *body, struct range range)
{
    if (!totals->scratch && !(totals->scratch = malloc(sizeof *totals->scratch)))
        return false;
    if (!probe_launch_parse(totals->scratch, body))
        return true;
    return !range_has(range, totals->scratch->enqueued_ns) || add_launch(totals, totals->scratch);
}

bool probe_totals_take(struct probe_totals *totals, enum span_event type,
                       struct varint_cursor *body, struct range range, struct error *error)
{
    bool had_memory = type == SPAN_EVENT_PROBE_REQUEST ? take_request(totals, body)
                      : type == SPAN_EVENT_PROBE_NOTE  ? take_note(totals, body)
                                                       : take_launch(totals, body, range);
    return had_memory || fail_no_memory(error);
}

static struct probe_spread spread_of(const struct distribution *distribution)
{
    return (struct probe_spread){distribution->count, distribution->sum, distribution->min,
                                 distribution_median(distribution), distribution->max};
}

/* Each bin takes as many buckets as the next, so the scale is logarithmic. */
static void fill_bins(struct probe_profile *profile, const struct distribution *durations)
{
    size_t first = distribution_bucket(durations->min), last = distribution_bucket(durations->max);
    size_t width = (last - first) / PROBE_BINS_MAX + 1;
    for (size_t bucket = first; bucket <= last; bucket++) {
        if ((bucket - first) % width == 0)
            profile->bins[profile->bin_count++] =
                (struct probe_bin){.first = MAX(distribution_bucket_first(bucket), durations->min)};
        struct probe_bin *bin = &profile->bins[profile->bin_count - 1];
        bin->last = MIN(distribution_bucket_last(bucket), durations->max);
        bin->groups += durations->buckets[bucket];
    }
}

static void fill_units(struct probe_profile *profile, const struct probe_sums *sums)
{
    double all = 0, most = 0;
    for (size_t i = 0; i < sums->unit_count; i++) {
        profile->units[profile->unit_count++] = sums->units[i];
        all += (double)sums->units[i].ticks;
        most = MAX(most, (double)sums->units[i].ticks);
    }
    profile->imbalance = value_real(most * (double)sums->unit_count / all);
}

static void settle(struct probe_total *total)
{
    struct probe_profile *profile = &total->profile;
    const struct probe_sums *sums = &total->sums;
    profile->groups = sums->groups;
    profile->stragglers = sums->stragglers;
    profile->durations = spread_of(&sums->durations);
    fill_bins(profile, &sums->durations);
    fill_units(profile, sums);
    for (size_t i = 0; i < sums->segment_count; i++)
        profile->steps[profile->step_count++] =
            (struct probe_step){sums->segments[i].ends, spread_of(&sums->segments[i].ticks)};
    qsort(total->offenders, total->offender_count, sizeof *total->offenders, worst_first);
    profile->offender_count = MIN(total->offender_count, PROBE_STRAGGLERS_MAX);
    memcpy(profile->offenders, total->offenders, sizeof profile->offenders);
    if (sums->overflowed)
        add_note(profile, "only the first 64 pairs of points and 1,024 units are shown");
}

const struct probe_profile *probe_totals_profile(struct probe_totals *totals, const char *kernel)
{
    size_t index = key_index_find(&totals->kernels, kernel, strlen(kernel));
    if (index == KEY_ABSENT)
        return NULL;
    struct probe_total *total = totals->totals.items[index];
    if (total->profile.launches && total->profile.bin_count == 0)
        settle(total);
    return &total->profile;
}

const char *probe_totals_idle_glob(const struct probe_totals *totals)
{
    ARRAY_FOREACH (glob, &totals->globs.keys) {
        bool has_matched = false;
        ARRAY_FOREACH (kernel, &totals->kernels.keys)
            has_matched |= probe_glob_matches(glob->bytes, kernel->bytes);
        if (!has_matched)
            return glob->bytes;
    }
    return NULL;
}

void probe_totals_free(struct probe_totals *totals)
{
    ARRAY_FOREACH (total, &totals->totals)
        free(*total);
    array_free(&totals->totals);
    key_index_free(&totals->kernels);
    key_index_free(&totals->globs);
    free(totals->scratch);
}
