/* Each swapchain's frame times over the run, and their distribution. */
#include <inttypes.h>

#include "base/text.h"
#include "output/html/markup.h"
#include "output/html/sections.h"

enum { HEIGHT = 100, LABELS = 4, EMPTY_BINS_AROUND = 2 };

static struct quantity bin_start(double bin)
{
    return quantity_text(value_real(exp2(bin / BINS_AN_OCTAVE)), unit_find("ns"));
}

/* Heights are logarithmic, or one hitch could not be seen beside a thousand good frames. */
static void print_bar(FILE *page, int bin, uint64_t count, uint64_t most)
{
    double height = HEIGHT * log2(1 + (double)count) / log2(1 + (double)most);
    fprintf(page,
            "<rect x=%d.06 width=.88 y=%.1f height=%.1f>"
            "<title>%" PRIu64 " frame%s of %s to %s</title></rect>",
            bin, HEIGHT - height, height, count, text_plural(count), bin_start(bin).text,
            bin_start(bin + 1).text);
}

static void print_histogram(FILE *page, const uint64_t bins[FRAME_BINS])
{
    int first = FRAME_BINS, end = 0;
    uint64_t most = 0, all = 0;
    for (int bin = 0; bin < FRAME_BINS; bin++) {
        first = bins[bin] ? MIN(first, bin - EMPTY_BINS_AROUND) : first;
        end = bins[bin] ? bin + 1 + EMPTY_BINS_AROUND : end;
        most = MAX(most, bins[bin]);
        all += bins[bin];
    }
    fprintf(page,
            "<figure class=histogram><figcaption><b>Distribution</b> <span>Both axes are "
            "logarithmic</span> <small>%" PRIu64 " frame%s</small></figcaption><div class=top>"
            "%" PRIu64 "</div><svg role=group aria-label=\"Frames by their time\" "
            "viewBox=\"%d 0 %d %d\" preserveAspectRatio=none>",
            all, text_plural(all), most, first, end - first, HEIGHT);
    for (int bin = 0; bin < FRAME_BINS; bin++)
        if (bins[bin])
            print_bar(page, bin, bins[bin], most);
    fputs("</svg><div class=axis>", page);
    for (int i = 0; i < LABELS; i++) {
        double place = (i + 0.5) / LABELS;
        fprintf(page, "<span style=\"left:%.1f%%\">%s</span>", 100 * place,
                bin_start(first + place * (end - first)).text);
    }
    fputs("</div></figure>\n", page);
}

void html_print_frame_pictures(FILE *page, const struct result *result, struct frame_times *frames)
{
    struct timeline *timeline = &frames->timeline;
    if (timeline->tracks.count == 0)
        return;
    markup(page, "<section id=%s><h2>Frame times</h2><div class=charts>",
           html_id(result, "frame-times").text);
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        html_print_frame_chart(page, timeline, &timeline->tracks.items[i]);
        print_histogram(page, frames->histograms[i]);
    }
    fputs("</div></section>\n", page);
}
