#include "analysis/frames/hitch.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"
#include "rows/elision.h"

/* A frame that misses one refresh takes twice the time, less what it made up for. */
#define HITCH_FACTOR 1.8
#define HITCH_EXCESS_MIN_NS (4 * NS_PER_MS)

/* A cause must account for this part of the time by which the frame was late. */
#define TELLING_PART 0.5

enum { NAME_COLUMNS = 60 };

enum cause { CAUSE_GPU, CAUSE_COMPILE, CAUSE_CPU, CAUSE_PRESENT, CAUSE_WAIT };

static const struct {
    const char *code, *title, *activity;
    unsigned int kinds, purposes; /* a bit for each, of the spans that may be named for it */
    const char *advice;
} causes[] = {
    [CAUSE_GPU] = {"hitch-gpu", "held up by the GPU", "the GPU worked", 1U << SPAN_KERNEL, ~0U,
                   "Find what gave the GPU more to do in that frame."},
    [CAUSE_COMPILE] = {"hitch-compile", "held up by a compile", "compiling", 1U << SPAN_CALL,
                       1U << PURPOSE_COMPILE,
                       "Create shaders and pipelines while loading or on another thread, and keep "
                       "them in a cache."},
    [CAUSE_CPU] = {"hitch-cpu", "held up by the CPU", "the CPU's part was",
                   1U << SPAN_CALL | 1U << SPAN_REGION, 1U << PURPOSE_NONE,
                   "The program computed, slept or was not scheduled. Regions of libgpuprof "
                   "narrow down where."},
    [CAUSE_PRESENT] =
        {"hitch-present", "held up in presenting", "waiting to present", 1U << SPAN_CALL,
         1U << PURPOSE_PRESENT,
         "The display or the compositor took long, or GPU work that is not seen here."},
    [CAUSE_WAIT] = {"hitch-wait", "held up by a wait", "waiting", 1U << SPAN_CALL,
                    1U << PURPOSE_GPU_WAIT | 1U << PURPOSE_PRESENT,
                    "It waited for GPU work that is not seen here, or for the display."},
};

bool is_hitch(const struct stretch *frame, const struct swapchain *chain)
{
    return (double)stretch_ns(frame) >= HITCH_FACTOR * (double)chain->median_ns &&
           stretch_ns(frame) - chain->median_ns >= HITCH_EXCESS_MIN_NS;
}

struct frame_parts swapchain_usual_parts(const struct swapchain *chain,
                                         const struct presenters *presenters)
{
    struct frame_parts sum = {0};
    double count = 0, gpu_known_ns = 0;
    for (size_t i = 0; i < chain->count; i++) {
        const struct stretch *frame = swapchain_frame(chain, i);
        if (is_hitch(frame, chain))
            continue;
        struct frame_parts parts = frame_parts_in(presenters, frame, stretch_time(frame));
        count++;
        sum.whole_ns += parts.whole_ns;
        sum.cpu_ns += parts.cpu_ns;
        sum.present_ns += parts.present_ns;
        sum.compile_ns += parts.compile_ns;
        sum.gpu_ns += isnan(parts.gpu_ns) ? 0 : parts.gpu_ns;
        gpu_known_ns += isnan(parts.gpu_ns) ? 0 : parts.whole_ns;
    }
    double gpu_share = 2 * gpu_known_ns >= sum.whole_ns ? sum.gpu_ns / gpu_known_ns : NAN;
    return (struct frame_parts){sum.whole_ns / count, gpu_share * sum.whole_ns / count,
                                sum.cpu_ns / count, sum.present_ns / count, sum.compile_ns / count};
}

/* Some part of the time: in the hitch, and in the mean of the frames that are none. */
struct portion_of_time {
    double in_hitch_ns, usual_ns;
};

struct inquiry {
    const struct hitch *hitch;
    const struct presenters *presenters;
    double telling_ns;
};

static double excess_ns(struct portion_of_time part)
{
    return part.in_hitch_ns - part.usual_ns;
}

static enum cause find_cause(const struct inquiry *inquiry, struct portion_of_time *part)
{
    const struct stretch *frame = &inquiry->hitch->frame;
    struct frame_parts own = frame_parts_in(inquiry->presenters, frame, stretch_time(frame));
    struct frame_parts usual = swapchain_usual_parts(&inquiry->hitch->chain, inquiry->presenters);
    const struct portion_of_time parts[] = {
        [CAUSE_GPU] = {own.gpu_ns, usual.gpu_ns},
        [CAUSE_COMPILE] = {own.compile_ns, usual.compile_ns},
        [CAUSE_CPU] = {own.cpu_ns, usual.cpu_ns},
        [CAUSE_PRESENT] = {own.present_ns, usual.present_ns},
        [CAUSE_WAIT] = {own.whole_ns - own.cpu_ns, usual.whole_ns - usual.cpu_ns},
    };
    enum cause cause = 0;
    while (cause < CAUSE_WAIT && !(excess_ns(parts[cause]) >= inquiry->telling_ns))
        cause++;
    if (cause == CAUSE_WAIT && excess_ns(parts[CAUSE_CPU]) > excess_ns(parts[CAUSE_WAIT]))
        cause = CAUSE_CPU;
    *part = parts[cause];
    return cause;
}

/* The spans of one name. */
struct suspect {
    struct portion_of_time part;
    bool is_in_hitch;
    struct stretch longest; /* there */
};

static bool may_be_blamed(const struct inquiry *inquiry, enum cause cause,
                          const struct stretch *stretch)
{
    const struct stretch *frame = &inquiry->hitch->frame;
    return causes[cause].kinds >> stretch->kind & 1 &&
           causes[cause].purposes >> stretch->purpose & 1 &&
           presenter_of(inquiry->presenters, stretch) == presenter_of(inquiry->presenters, frame) &&
           (cause != CAUSE_CPU || stretch->thread == frame->thread);
}

/* Weighted so that what it has of a span is that span's part of their mean. */
static bool trace_usual_frames(const struct swapchain *chain, work_curve *usual)
{
    double count = 0;
    for (size_t i = 0; i < chain->count; i++)
        count += !is_hitch(swapchain_frame(chain, i), chain);
    for (size_t i = 0; i < chain->count; i++) {
        const struct stretch *frame = swapchain_frame(chain, i);
        if (!is_hitch(frame, chain) && !work_curve_add(usual, stretch_time(frame), 1 / count))
            return false;
    }
    return true;
}

static void gather_suspects(const struct inquiry *inquiry, enum cause cause,
                            const work_curve *usual, struct suspect *suspects)
{
    struct range own = stretch_time(&inquiry->hitch->frame);
    LONG_FOREACH (stretch, &inquiry->presenters->survey->stretches) {
        if (!may_be_blamed(inquiry, cause, stretch))
            continue;
        struct suspect *suspect = &suspects[stretch->name];
        suspect->part.usual_ns += work_curve_ns(usual, stretch_time(stretch));
        if (!stretch_meets(stretch, own))
            continue;
        suspect->part.in_hitch_ns += (double)stretch_ns_within(stretch, own);
        if (!suspect->is_in_hitch ||
            stretch_ns_within(stretch, own) > stretch_ns_within(&suspect->longest, own))
            suspect->longest = *stretch;
        suspect->is_in_hitch = true;
    }
}

/* Of those that tell, the one with the least time is the innermost. One around the frame cannot. */
static struct suspect choose_suspect(const struct inquiry *inquiry, const struct suspect *suspects)
{
    struct suspect best = {0};
    for (size_t name = 0; name < inquiry->presenters->survey->name_limit; name++) {
        const struct suspect *suspect = &suspects[name];
        if (suspect->is_in_hitch && excess_ns(suspect->part) >= inquiry->telling_ns &&
            (suspect->longest.kind != SPAN_REGION ||
             stretch_ns(&suspect->longest) < stretch_ns(&inquiry->hitch->frame)) &&
            (!best.is_in_hitch || suspect->part.in_hitch_ns < best.part.in_hitch_ns))
            best = *suspect;
    }
    return best;
}

static void quote(struct finding *finding, const char *what, struct portion_of_time part)
{
    text_append(finding->figures, sizeof finding->figures, "; %s %s, usually %s", what,
                quantity_duration((int64_t)part.in_hitch_ns).text,
                quantity_duration(llround(part.usual_ns)).text);
}

/* With frames in flight, the one that is late is not the one that gave the GPU too much. */
static void name_submitter(struct finding *finding, const struct hitch *hitch,
                           const struct stretch *kernel)
{
    for (size_t i = 0; i < hitch->chain.count; i++) {
        const struct stretch *frame = swapchain_frame(&hitch->chain, i);
        if (frame->place != hitch->frame.place &&
            range_has(stretch_time(frame), kernel->launched_ns)) {
            text_append(finding->figures, sizeof finding->figures, ", submitted in frame %" PRIu32,
                        frame->number);
            return;
        }
    }
}

static bool name_suspect(struct finding *finding, const struct inquiry *inquiry, enum cause cause)
{
    const struct span_survey *survey = inquiry->presenters->survey;
    struct suspect *suspects = calloc(survey->name_limit + 1, sizeof *suspects);
    work_curve usual = {0};
    struct suspect suspect = {0};
    bool has_room = suspects && trace_usual_frames(&inquiry->hitch->chain, &usual);
    if (has_room) {
        gather_suspects(inquiry, cause, &usual, suspects);
        suspect = choose_suspect(inquiry, suspects);
    }
    long_free(&usual);
    free(suspects);
    if (!suspect.is_in_hitch)
        return has_room;
    struct short_text name =
        elision_of(span_reader_text(survey->reader, suspect.longest.name), NAME_COLUMNS);
    text_append(name.text, sizeof name.text, " took");
    quote(finding, name.text, suspect.part);
    if (cause == CAUSE_GPU)
        name_submitter(finding, inquiry->hitch, &suspect.longest);
    return true;
}

bool hitch_explain(const struct hitch *hitch, const struct presenters *presenters,
                   struct finding *finding)
{
    int64_t length_ns = stretch_ns(&hitch->frame);
    struct inquiry inquiry = {hitch, presenters,
                              TELLING_PART * (double)(length_ns - hitch->chain.median_ns)};
    struct portion_of_time part;
    enum cause cause = find_cause(&inquiry, &part);
    finding->frame = hitch->frame.number;
    TEXT_SET(finding->code, causes[cause].code);
    TEXT_SET(finding->title, causes[cause].title);
    TEXT_SET(finding->advice, causes[cause].advice);
    text_append(finding->figures, sizeof finding->figures, "%s against a median of %s",
                quantity_duration(length_ns).text, quantity_duration(hitch->chain.median_ns).text);
    quote(finding, causes[cause].activity, part);
    return name_suspect(finding, &inquiry, cause);
}
