#include "analysis/frames/verdict.h"

#include "analysis/frames/hitch.h"
#include "analysis/spans/durations.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"

enum { FRAMES_MIN = 5 };

#define STEADY_PART 0.1
#define REFRESH_TOLERANCE 0.02

/* In percent of the frames' time. */
#define SATURATED 90.0
#define NOTICEABLE 10.0

enum limit_of_frames { LIMIT_VSYNC, LIMIT_GPU, LIMIT_CPU, LIMIT_PRESENT, LIMIT_UNTOLD };

static const struct {
    const char *code, *title, *advice;
} limits[] = {
    [LIMIT_VSYNC] = {"frames-vsync", "frames are limited by vsync",
                     "They come at a display's rate with time to spare. Turn vsync off to see how "
                     "fast they could be."},
    [LIMIT_GPU] = {"frames-gpu", "frames are limited by the GPU",
                   "Give it less to do. With --vulkan, `--by kernel` has the passes and dispatches "
                   "that take most."},
    [LIMIT_CPU] = {"frames-cpu", "frames are limited by the CPU",
                   "Most of the time goes on the program and the driver, or on a frame limiter "
                   "that sleeps. A CPU profiler tells which."},
    [LIMIT_PRESENT] = {"frames-present", "frames are limited by presenting",
                       "Neither the CPU nor the GPU is busy: look at the compositor, at copies to "
                       "the display, and at vsync with an unusual or variable rate."},
    [LIMIT_UNTOLD] = {"frames-wait", "frames wait for the GPU or the display",
                      "Telling which takes the counters of the GPU that draws them, or timed "
                      "submissions."},
};

/* Of displays, and what every second refresh of those gives. */
static bool is_refresh_rate(double hz)
{
    static const double rates[] = {20, 24,  30,  40,  45,  48,  50,  60,  72, 75,
                                   90, 100, 120, 144, 165, 170, 180, 240, 360};
    for (size_t i = 0; i < LENGTH(rates); i++)
        if (fabs(hz / rates[i] - 1) <= REFRESH_TOLERANCE)
            return true;
    return false;
}

struct shares_of_time {
    double gpu, cpu, present; /* in percent; the first may be NaN */
};

static enum limit_of_frames find_limit(const struct swapchain *chain, struct shares_of_time shares)
{
    bool is_paced =
        2 * chain->steady > chain->count && is_refresh_rate(NS_PER_S / (double)chain->median_ns);
    if (is_paced && 100 - shares.cpu >= NOTICEABLE && !(shares.gpu >= SATURATED))
        return LIMIT_VSYNC;
    /* The least time in which the program waits though the GPU has nothing to do. */
    double stalled = 100 - shares.cpu - shares.gpu;
    if (shares.gpu >= SATURATED || (shares.gpu > shares.cpu && shares.gpu >= stalled))
        return LIMIT_GPU;
    if (shares.cpu >= (isnan(stalled) ? 50 : stalled))
        return LIMIT_CPU;
    return isnan(stalled) ? LIMIT_UNTOLD : LIMIT_PRESENT;
}

static struct shares_of_time measure_shares(const struct swapchain *chain,
                                            const struct presenters *presenters)
{
    struct frame_parts usual = swapchain_usual_parts(chain, presenters);
    return (struct shares_of_time){100 * usual.gpu_ns / usual.whole_ns,
                                   100 * usual.cpu_ns / usual.whole_ns,
                                   100 * usual.present_ns / usual.whole_ns};
}

static void judge_rate(struct finding *finding, const struct swapchain *chain,
                       const struct presenters *presenters, double engine_percent)
{
    struct shares_of_time shares = measure_shares(chain, presenters);
    if (isnan(shares.gpu) && !swapchain_frame(chain, 0)->is_elsewhere)
        shares.gpu = engine_percent;
    enum limit_of_frames limit = find_limit(chain, shares);
    TEXT_SET(finding->code, limits[limit].code);
    TEXT_SET(finding->title, limits[limit].title);
    TEXT_SET(finding->advice, limits[limit].advice);
    text_append(finding->figures, sizeof finding->figures, "median %s; of the time, ",
                quantity_duration(chain->median_ns).text);
    if (!isnan(shares.gpu))
        text_append(finding->figures, sizeof finding->figures, "GPU %.0f%%, ", shares.gpu);
    text_append(finding->figures, sizeof finding->figures, "CPU %.0f%%, waiting to present %.0f%%",
                shares.cpu, shares.present);
}

struct judging {
    const struct presenters *presenters;
    frame_list frames; /* by swapchain, and then by time */
    ARRAY(int64_t) lengths;
    struct swapchain main; /* that with the most frames */
    size_t chain_count;
    struct hitch worst[HITCHES_MAX];
};

static int by_swapchain(const void *left, const void *right)
{
    const struct presented_frame *one = left, *other = right;
    return one->process != other->process ? COMPARE(one->process, other->process)
                                          : COMPARE(one->stretch.name, other->stretch.name);
}

/* 0 for a zeroed one. */
static int64_t lateness_ns(const struct hitch *hitch)
{
    return stretch_ns(&hitch->frame) - hitch->chain.median_ns;
}

static void offer_hitch(struct judging *judging, struct hitch hitch)
{
    if (!is_hitch(&hitch.frame, &hitch.chain))
        return;
    for (struct hitch *kept = judging->worst; kept < judging->worst + HITCHES_MAX; kept++)
        if (lateness_ns(&hitch) > lateness_ns(kept)) {
            struct hitch displaced = *kept;
            *kept = hitch;
            hitch = displaced;
        }
}

static void take_swapchain(struct judging *judging, struct swapchain chain)
{
    int64_t *lengths = judging->lengths.items;
    for (size_t i = 0; i < chain.count; i++)
        lengths[i] = stretch_ns(swapchain_frame(&chain, i));
    struct durations durations = durations_sort(lengths, chain.count);
    chain.median_ns = (int64_t)durations_median(&durations);
    for (size_t i = 0; i < chain.count; i++)
        chain.steady += fabs((double)lengths[i] / (double)chain.median_ns - 1) <= STEADY_PART;
    for (size_t i = 0; i < chain.count; i++)
        offer_hitch(judging, (struct hitch){*swapchain_frame(&chain, i), chain});
    if (chain.count > judging->main.count)
        judging->main = chain;
    judging->chain_count++;
}

/* With several GPUs, each has all frames but only its own submissions. */
static bool is_judged_elsewhere(const struct presenters *presenters, const struct stretch *frame)
{
    const struct presenter *presenter = presenter_of(presenters, frame);
    return presenters->survey->has_work_elsewhere && presenter->pairs && !presenter->submissions &&
           frame->is_elsewhere;
}

static bool list_frames(const struct span_survey *survey, struct range range, frame_list *frames)
{
    LONG_FOREACH (stretch, &survey->stretches)
        if (stretch->kind == SPAN_FRAME && stretch_ns(stretch) &&
            stretch_belongs_to(stretch, range) &&
            !long_append(frames,
                         &(struct presented_frame){
                             *stretch, survey->thread_facts.items[stretch->thread].process}))
            return false;
    return long_sort(frames, by_swapchain);
}

static bool find_swapchains(struct judging *judging, struct range range)
{
    frame_list *frames = &judging->frames;
    if (!list_frames(judging->presenters->survey, range, frames) ||
        !array_reserve(&judging->lengths, frames->count))
        return false;
    for (size_t first = 0, end; first < frames->count; first = end) {
        struct presented_frame leader = long_at(frames, first);
        end = LONG_COUNT_WHILE(frames, frame, by_swapchain(frame, &leader) <= 0);
        end = MAX(end, first + 1);
        if (end - first >= FRAMES_MIN && !is_judged_elsewhere(judging->presenters, &leader.stretch))
            take_swapchain(judging, (struct swapchain){frames, first, .count = end - first});
    }
    return true;
}

static struct finding *add_finding(struct verdict *verdict, const struct judging *judging,
                                   const struct swapchain *chain)
{
    enum { NAME_COLUMNS = 40 };
    struct finding *finding = &verdict->findings[verdict->count++];
    *finding = (struct finding){.is_of_frames = true};
    const char *name =
        span_reader_text(judging->presenters->survey->reader, swapchain_frame(chain, 0)->name);
    if (judging->chain_count > 1)
        text_append(finding->figures, sizeof finding->figures, "in %s, ",
                    text_shorten(name, NAME_COLUMNS).text);
    return finding;
}

bool frames_judge(struct verdict *verdict, const struct presenters *presenters, struct range range,
                  double engine_percent)
{
    struct judging judging = {.presenters = presenters};
    bool has_room = !presenters->processes.count || find_swapchains(&judging, range);
    verdict->has_frames = has_room && judging.main.count;
    if (verdict->has_frames)
        judge_rate(add_finding(verdict, &judging, &judging.main), &judging.main, presenters,
                   engine_percent);
    for (const struct hitch *hitch = judging.worst;
         has_room && hitch < judging.worst + HITCHES_MAX && hitch->chain.count; hitch++)
        has_room = hitch_explain(hitch, presenters, add_finding(verdict, &judging, &hitch->chain));
    long_free(&judging.frames);
    array_free(&judging.lengths);
    return has_room;
}
