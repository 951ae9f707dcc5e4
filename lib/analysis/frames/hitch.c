#include "analysis/frames/hitch.h"

#include <inttypes.h>

#include "base/text.h"
#include "base/unit.h"
#include "rows/elision.h"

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

/* Some part of the time: in the hitch, and in all frames of its swapchain. */
struct portion_of_time {
    double in_hitch_ns, in_all_ns;
};

struct inquiry {
    const struct hitch *hitch;
    const struct presenters *presenters;
    double telling_ns;
};

static double usual_ns(const struct inquiry *inquiry, struct portion_of_time part)
{
    return (part.in_all_ns - part.in_hitch_ns) / (double)(inquiry->hitch->chain.count - 1);
}

static double excess_ns(const struct inquiry *inquiry, struct portion_of_time part)
{
    return part.in_hitch_ns - usual_ns(inquiry, part);
}

/* In all frames, where the counters missed some: as if those were like the rest. */
static double estimate_gpu_ns(const struct inquiry *inquiry)
{
    const struct swapchain *chain = &inquiry->hitch->chain;
    double sum_ns = 0, known = 0;
    for (const struct stretch *const *frame = chain->frames; frame < chain->frames + chain->count;
         frame++) {
        double ns = frame_parts_in(inquiry->presenters, *frame, stretch_time(*frame)).gpu_ns;
        sum_ns += isnan(ns) ? 0 : ns;
        known += !isnan(ns);
    }
    return sum_ns * (double)chain->count / known;
}

static enum cause find_cause(const struct inquiry *inquiry, struct portion_of_time *part)
{
    const struct stretch *frame = inquiry->hitch->frame;
    struct frame_parts own = frame_parts_in(inquiry->presenters, frame, stretch_time(frame));
    struct frame_parts all =
        frame_parts_in(inquiry->presenters, frame, swapchain_time(&inquiry->hitch->chain));
    if (isnan(all.gpu_ns))
        all.gpu_ns = estimate_gpu_ns(inquiry);
    const struct portion_of_time parts[] = {
        [CAUSE_GPU] = {own.gpu_ns, all.gpu_ns},
        [CAUSE_COMPILE] = {own.compile_ns, all.compile_ns},
        [CAUSE_CPU] = {own.cpu_ns, all.cpu_ns},
        [CAUSE_PRESENT] = {own.present_ns, all.present_ns},
        [CAUSE_WAIT] = {own.whole_ns - own.cpu_ns, all.whole_ns - all.cpu_ns},
    };
    enum cause cause = 0;
    while (cause < CAUSE_WAIT && !(excess_ns(inquiry, parts[cause]) >= inquiry->telling_ns))
        cause++;
    *part = parts[cause];
    return cause;
}

/* The spans of one name. */
struct suspect {
    struct portion_of_time part;
    const struct stretch *longest; /* in the hitch */
};

static bool may_be_blamed(const struct inquiry *inquiry, enum cause cause,
                          const struct stretch *stretch)
{
    const struct stretch *frame = inquiry->hitch->frame;
    return causes[cause].kinds >> stretch->kind & 1 &&
           causes[cause].purposes >> stretch->purpose & 1 &&
           presenter_of(inquiry->presenters, stretch) == presenter_of(inquiry->presenters, frame) &&
           (cause != CAUSE_CPU || stretch->thread == frame->thread);
}

static void gather_suspects(const struct inquiry *inquiry, enum cause cause,
                            struct suspect *suspects)
{
    struct range own = stretch_time(inquiry->hitch->frame);
    struct range all = swapchain_time(&inquiry->hitch->chain);
    ARRAY_FOREACH (stretch, &inquiry->presenters->survey->stretches) {
        if (!stretch_meets(stretch, all) || !may_be_blamed(inquiry, cause, stretch))
            continue;
        struct suspect *suspect = &suspects[stretch->name];
        suspect->part.in_all_ns += (double)stretch_ns_within(stretch, all);
        if (!stretch_meets(stretch, own))
            continue;
        suspect->part.in_hitch_ns += (double)stretch_ns_within(stretch, own);
        if (!suspect->longest ||
            stretch_ns_within(stretch, own) > stretch_ns_within(suspect->longest, own))
            suspect->longest = stretch;
    }
}

/* Of those that tell, the one with the least time is the innermost. One around the frame cannot. */
static struct suspect choose_suspect(const struct inquiry *inquiry, const struct suspect *suspects)
{
    struct suspect best = {0};
    for (size_t name = 0; name < inquiry->presenters->survey->name_limit; name++) {
        const struct suspect *suspect = &suspects[name];
        if (suspect->longest && excess_ns(inquiry, suspect->part) >= inquiry->telling_ns &&
            (suspect->longest->kind != SPAN_REGION ||
             stretch_ns(suspect->longest) < stretch_ns(inquiry->hitch->frame)) &&
            (!best.longest || suspect->part.in_hitch_ns < best.part.in_hitch_ns))
            best = *suspect;
    }
    return best;
}

static void quote(struct finding *finding, const struct inquiry *inquiry, const char *what,
                  struct portion_of_time part)
{
    text_append(finding->figures, sizeof finding->figures, "; %s %s, usually %s", what,
                quantity_duration((int64_t)part.in_hitch_ns).text,
                quantity_duration((int64_t)usual_ns(inquiry, part)).text);
}

/* With frames in flight, the one that is late is not the one that gave the GPU too much. */
static void name_submitter(struct finding *finding, const struct hitch *hitch,
                           const struct stretch *kernel)
{
    for (size_t i = 0; i < hitch->chain.count; i++) {
        const struct stretch *frame = hitch->chain.frames[i];
        if (frame != hitch->frame && range_has(stretch_time(frame), kernel->launched_ns)) {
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
    if (!suspects)
        return false;
    gather_suspects(inquiry, cause, suspects);
    struct suspect suspect = choose_suspect(inquiry, suspects);
    free(suspects);
    if (!suspect.longest)
        return true;
    struct short_text name =
        elision_of(span_reader_text(survey->reader, suspect.longest->name), NAME_COLUMNS);
    text_append(name.text, sizeof name.text, " took");
    quote(finding, inquiry, name.text, suspect.part);
    if (cause == CAUSE_GPU)
        name_submitter(finding, inquiry->hitch, suspect.longest);
    return true;
}

bool hitch_explain(const struct hitch *hitch, const struct presenters *presenters,
                   struct finding *finding)
{
    int64_t length_ns = stretch_ns(hitch->frame);
    struct inquiry inquiry = {hitch, presenters,
                              TELLING_PART * (double)(length_ns - hitch->chain.median_ns)};
    struct portion_of_time part;
    enum cause cause = find_cause(&inquiry, &part);
    finding->frame = hitch->frame->number;
    TEXT_SET(finding->code, causes[cause].code);
    TEXT_SET(finding->title, causes[cause].title);
    TEXT_SET(finding->advice, causes[cause].advice);
    text_append(finding->figures, sizeof finding->figures, "%s against a median of %s",
                quantity_duration(length_ns).text, quantity_duration(hitch->chain.median_ns).text);
    quote(finding, &inquiry, causes[cause].activity, part);
    return name_suspect(finding, &inquiry, cause);
}
