#include "analysis/frames/presenters.h"

/* Submissions tell how busy the GPU was while no more than this part of them went untimed. */
#define UNTIMED_PART_MAX 0.05

struct presenter *presenter_of(const struct presenters *presenters, const struct stretch *stretch)
{
    return &presenters->processes
                .items[presenters->survey->thread_facts.items[stretch->thread].process];
}

/* A call is owed a command, which settles that. */
static int64_t debt_of(const struct stretch *stretch)
{
    return !stretch->is_paired ? 0 : stretch->kind == SPAN_CALL ? 1 : -1;
}

static bool add_stretch(struct presenter *presenter, const struct stretch *stretch,
                        bool thread_presents)
{
    struct range time = stretch_time(stretch);
    bool is_submission = stretch->kind == SPAN_SUBMISSION;
    bool holds_frame = stretch->purpose == PURPOSE_PRESENT ||
                       (stretch->purpose == PURPOSE_GPU_WAIT && thread_presents);
    presenter->submissions += is_submission;
    presenter->pairs += debt_of(stretch) > 0;
    presenter->untimed += debt_of(stretch);
    return (!stretch->purpose || work_curve_add(&presenter->calls[stretch->purpose], time, 1)) &&
           (!holds_frame || work_curve_add(&presenter->waiting, time, 1)) &&
           (!is_submission || work_curve_add(&presenter->on_gpu, time, 1)) &&
           (!(is_submission || stretch->is_paired) || long_append(&presenter->launches, stretch));
}

bool presenters_settle(struct presenters *presenters, const struct span_survey *survey)
{
    presenters->survey = survey;
    if (!survey->sums.of[SPAN_FRAME][MEASURE_COUNT])
        return true;
    bool *presenting = calloc(survey->thread_facts.count + 1, sizeof *presenting);
    bool has_room = presenting != NULL;
    while (has_room && presenters->processes.count < survey->processes.keys.count)
        has_room = array_append(&presenters->processes) != NULL;
    LONG_FOREACH (stretch, &survey->stretches)
        if (has_room && stretch->kind == SPAN_FRAME)
            presenting[stretch->thread] = presenter_of(presenters, stretch)->presents = true;
    LONG_FOREACH (stretch, &survey->stretches)
        if (has_room && presenter_of(presenters, stretch)->presents)
            has_room = add_stretch(presenter_of(presenters, stretch), stretch,
                                   presenting[stretch->thread]);
    ARRAY_FOREACH (presenter, &presenters->processes)
        has_room = has_room && stretches_sort_by_launch(&presenter->launches);
    free(presenting);
    return has_room;
}

static bool has_submissions(const struct presenter *presenter)
{
    return presenter->submissions &&
           (double)presenter->untimed <= UNTIMED_PART_MAX * (double)presenter->pairs;
}

struct frame_parts frame_parts_in(const struct presenters *presenters, const struct stretch *frame,
                                  struct range time)
{
    const struct presenter *presenter = presenter_of(presenters, frame);
    double whole_ns = (double)(time.to_ns - time.from_ns);
    return (struct frame_parts){
        whole_ns,
        has_submissions(presenter) ? work_curve_ns(&presenter->on_gpu, time)
        : frame->is_elsewhere      ? NAN
                                   : counted_work_ns(&presenters->counted, time),
        whole_ns - work_curve_ns(&presenter->waiting, time),
        work_curve_ns(&presenter->calls[PURPOSE_PRESENT], time),
        work_curve_ns(&presenter->calls[PURPOSE_COMPILE], time),
    };
}

static size_t count_launched_before(const stretch_list *launches, int64_t ns)
{
    return LONG_COUNT_WHILE(launches, launch, launch->launched_ns < ns);
}

/* Stretches lie in order of their starts. */
static int by_place(const void *left, const void *right)
{
    const struct stretch *one = left, *other = right;
    return COMPARE(one->place, other->place);
}

/* NaN where a submission is missing, since the rest would pass for all. */
static bool measure_submitted(const stretch_list *launches, struct range time, double *ns)
{
    size_t first = count_launched_before(launches, time.from_ns);
    size_t count = count_launched_before(launches, time.to_ns) - first;
    stretch_array own = {0};
    work_curve on_gpu = {0};
    bool has_room = true;
    for (size_t i = 0; has_room && i < count; i++)
        has_room = array_extend(&own, &long_at(launches, first + i), 1);
    int64_t debt = 0;
    array_sort(&own, by_place);
    ARRAY_FOREACH (launch, &own) {
        debt += debt_of(launch);
        has_room = has_room &&
                   work_curve_add(&on_gpu, stretch_time(launch), launch->kind == SPAN_SUBMISSION);
    }
    *ns = debt > 0 ? NAN : work_curve_ns(&on_gpu, RANGE_OF_ALL);
    array_free(&own);
    long_free(&on_gpu);
    return has_room;
}

bool frame_parts_own(const struct presenters *presenters, const struct stretch *frame,
                     struct frame_parts *parts)
{
    const struct presenter *presenter = presenter_of(presenters, frame);
    if (!stretch_ns(frame)) {
        *parts = (struct frame_parts){NAN, NAN, NAN, NAN, NAN};
        return true;
    }
    *parts = frame_parts_in(presenters, frame, stretch_time(frame));
    return !presenter->submissions ||
           measure_submitted(&presenter->launches, stretch_time(frame), &parts->gpu_ns);
}

void presenters_free(struct presenters *presenters)
{
    ARRAY_FOREACH (presenter, &presenters->processes) {
        long_free(&presenter->on_gpu);
        long_free(&presenter->waiting);
        long_free(&presenter->launches);
        for (size_t i = 0; i < PURPOSE_COUNT; i++)
            long_free(&presenter->calls[i]);
    }
    array_free(&presenters->processes);
    counted_work_free(&presenters->counted);
}
