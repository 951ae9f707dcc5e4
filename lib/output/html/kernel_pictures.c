/* How near each kernel is to the peaks, and the rooflines where the set counts operations. */
#include "base/clock.h"
#include "output/html/markup.h"
#include "output/html/scatter.h"
#include "output/html/sections.h"
#include "rows/span_metrics.h"

enum { TERMS_MAX = 3, PICTURES_MAX = 3 };

struct kernels {
    const struct result *result;
    const struct kept_rows *kept;
};

/* Its value is NaN when unknown. */
static struct coordinate coordinate_of(const struct row *row, const char *metric)
{
    ptrdiff_t column = table_find(row->table, metric);
    if (column < 0)
        return (struct coordinate){NAN, 0};
    return (struct coordinate){value_as_real(row->values[column]),
                               row->uncertainties ? value_as_real(row->uncertainties[column]) : 0};
}

static bool is_known_of_any(struct kernels kernels, const char *metric)
{
    ARRAY_FOREACH (row, &kernels.kept->rows)
        if (value_known(row_value(*row, metric)))
            return true;
    return false;
}

static struct disc disc_of(struct kernels kernels, struct row *const *row)
{
    struct disc disc = {
        .name = row_name(*row),
        .rank = (size_t)(row - kernels.kept->rows.items),
        .share = value_as_real(row_value(*row, span_metrics[METRIC_TIME_SHARE].column.name))};
    snprintf(disc.figures, sizeof disc.figures, "%.1f %% of the time", disc.share);
    return disc;
}

static void add_figure(struct disc *disc, const char *label, struct coordinate coordinate,
                       const char *unit)
{
    text_append(disc->figures, sizeof disc->figures, ", %s %s", label,
                quantity_estimate(value_real(coordinate.value), value_real(coordinate.margin),
                                  unit_find(unit))
                    .text);
}

static void note_absent(struct scatter *scatter, struct kernels kernels, const char *reason)
{
    size_t absent = kernels.kept->rows.count + kernels.kept->left_out - scatter->discs.count;
    double share = 100;
    ARRAY_FOREACH (disc, &scatter->discs)
        share -= disc->share;
    PHRASE_ADD(scatter->note, "A disc's area is its time, and a cross its 95%% interval.");
    if (absent)
        PHRASE_ADD(scatter->note, " Not drawn: %zu kernel%s with %.1f%% of the time, %s%s.", absent,
                   text_plural(absent), fmax(share, 0), reason,
                   kernels.kept->left_out ? ", or past the table's end" : "");
}

static bool plot_peaks(struct scatter *scatter, struct kernels kernels)
{
    bool has_vector = is_known_of_any(kernels, "VectorOfPeak");
    bool has_matrix = is_known_of_any(kernels, "MatrixOfPeak");
    const char *compute = has_matrix ? "MatrixOfPeak" : "VectorOfPeak";
    *scatter = (struct scatter){
        "Memory against compute", .x = {"MemoryOfPeak", 0, 100, .suffix = "%"},
        .y = {has_vector && has_matrix ? "higher of VectorOfPeak, MatrixOfPeak" : compute, 0, 100,
              .suffix = "%"}};
    ARRAY_FOREACH (row, &kernels.kept->rows) {
        struct disc disc = disc_of(kernels, row);
        struct coordinate vector = coordinate_of(*row, "VectorOfPeak");
        disc.x = coordinate_of(*row, "MemoryOfPeak");
        disc.y = coordinate_of(*row, compute);
        if (isnan(disc.x.value) || isnan(disc.y.value) || (has_vector && isnan(vector.value)))
            continue;
        disc.y = vector.value > disc.y.value ? vector : disc.y;
        add_figure(&disc, "memory", disc.x, "percent");
        add_figure(&disc, "compute", disc.y, "percent");
        if (!array_extend(&scatter->discs, &disc, 1))
            return false;
    }
    note_absent(scatter, kernels, "for which a share is unknown");
    if (!has_vector)
        PHRASE_ADD(scatter->note, " This set does not see the vector units.");
    return true;
}

/* One slot in each EU and cycle. */
static double vector_roof(const struct result *result, const struct row *row, double rate)
{
    (void)rate;
    return topology_eu_count(&result->gpu.topology) *
           coordinate_of(row, "AvgGpuCoreFrequency").value;
}

/* How many cycles a slot takes differs between GPUs, and the share of the peak knows it. */
static double matrix_roof(const struct result *result, const struct row *row, double rate)
{
    (void)result;
    struct coordinate share = coordinate_of(row, "MatrixOfPeak");
    return share.value > 0 ? 100 * rate / share.value : NAN;
}

static const struct roofline {
    const char *title;
    const char *terms[TERMS_MAX]; /* those that the set has are added up */
    double (*roof)(const struct result *result, const struct row *row, double rate);
} rooflines[] = {
    {"Roofline of floating-point arithmetic",
     {"XVE_INST_EXECUTED_FP16", "XVE_INST_EXECUTED_FP32", "XVE_INST_EXECUTED_FP64"},
     vector_roof},
    {"Roofline of the matrix engines",
     {"XVE_INST_EXECUTED_ALU2_ALL", "XVE_INST_EXECUTED_XMX_ALL"},
     matrix_roof},
};
_Static_assert(LENGTH(rooflines) < PICTURES_MAX, "the peaks have a picture too");

static struct coordinate sum_of(const struct row *row, const char *const terms[TERMS_MAX])
{
    struct coordinate sum = {0};
    for (size_t i = 0; i < TERMS_MAX && terms[i]; i++) {
        if (table_find(row->table, terms[i]) < 0)
            continue;
        struct coordinate term = coordinate_of(row, terms[i]);
        sum = (struct coordinate){sum.value + term.value, sum.margin + term.margin};
    }
    return sum;
}

static void make_room(struct scatter_axis *axis, double value)
{
    if (!(value > 0) || isinf(value))
        return;
    double low = pow(10, ceil(log10(value)) - 1), high = pow(10, floor(log10(value)) + 1);
    axis->low = axis->high > 0 ? fmin(axis->low, low) : low;
    axis->high = fmax(axis->high, high);
}

static bool add_to_roofline(struct scatter *scatter, struct kernels kernels, struct row *const *row,
                            const struct roofline *roofline)
{
    static const char *const traffic[TERMS_MAX] = {"MemoryBytesRead", "MemoryBytesWritten"};
    struct coordinate slots = sum_of(*row, roofline->terms), bytes = sum_of(*row, traffic);
    double seconds = (double)(*row)->measured_ns / NS_PER_S;
    if (!(slots.value > 0 && bytes.value > 0 && seconds > 0))
        return true;
    struct disc disc = disc_of(kernels, row);
    disc.x.value = slots.value / bytes.value;
    disc.x.margin = disc.x.value * (slots.margin / slots.value + bytes.margin / bytes.value);
    disc.y = (struct coordinate){slots.value / seconds, slots.margin / seconds};
    add_figure(&disc, "slots a byte", disc.x, "number");
    add_figure(&disc, "slots a second", disc.y, "number");
    make_room(&scatter->x, disc.x.value);
    make_room(&scatter->y, disc.y.value);
    if (!(scatter->roof > 0))
        scatter->roof = roofline->roof(kernels.result, *row, disc.y.value);
    return array_extend(&scatter->discs, &disc, 1);
}

static bool plot_roofline(struct scatter *scatter, struct kernels kernels,
                          const struct roofline *roofline)
{
    *scatter =
        (struct scatter){roofline->title,
                         .x = {"execution slots for each byte of memory traffic", .suffix = "",
                               .is_logarithmic = true},
                         .y = {"execution slots a second", .suffix = "", .is_logarithmic = true},
                         .slope = (double)kernels.result->gpu.memory_bandwidth};
    ARRAY_FOREACH (row, &kernels.kept->rows)
        if (!add_to_roofline(scatter, kernels, row, roofline))
            return false;
    make_room(&scatter->y, scatter->roof);
    make_room(&scatter->x, scatter->roof / scatter->slope);
    note_absent(scatter, kernels, "whose slots or bytes are 0 or unknown");
    if (scatter->roof > 0)
        PHRASE_ADD(scatter->note, " The roof is %s slots a second, at the largest kernel's clock.",
                   quantity_text(value_real(scatter->roof), unit_find("number")).text);
    if (scatter->slope == 0)
        PHRASE_ADD(scatter->note, " The memory's roof takes --memory-bandwidth.");
    return true;
}

bool html_print_kernel_pictures(FILE *page, const struct result *result, const struct html_gpu *gpu)
{
    struct kernels kernels = {result, &gpu->tables[BY_KERNEL]};
    if (!html_rows_are_whole(result, kernels.kept))
        return true;
    struct scatter pictures[PICTURES_MAX] = {0};
    bool has_memory = plot_peaks(pictures, kernels);
    for (size_t i = 0; i < LENGTH(rooflines); i++)
        has_memory = has_memory && plot_roofline(&pictures[i + 1], kernels, &rooflines[i]);
    size_t shown = 0;
    for (struct scatter *picture = pictures; picture < pictures + PICTURES_MAX; picture++) {
        if (picture->discs.count && shown++ == 0)
            markup(page, "<section id=%s><h2>How far from the peak</h2><div class=pictures>",
                   html_id(result, "peaks").text);
        if (picture->discs.count)
            scatter_print(page, picture);
        array_free(&picture->discs);
    }
    fputs(shown ? "</div></section>\n" : "", page);
    return has_memory;
}
