#include "output/html/scatter.h"

#include "output/html/markup.h"
#include "output/html/sections.h"

/* In the picture's own units, which are about pixels on a phone. */
enum { WIDTH = 440, HEIGHT = 280, LEFT = 66, RIGHT = 418, TOP = 14, BOTTOM = 236 };
enum { LINEAR_STEPS = 4, LOGARITHMIC_STEPS_MAX = 6, TOOLTIP_COLUMNS = 100 };
#define RADIUS_OF_ALL 32.0
#define RADIUS_MIN 2.5

/* From 0 to 1. What lies beyond the axis is drawn at its end. */
static double place_on(const struct scatter_axis *axis, double value)
{
    double place = axis->is_logarithmic ? log(value / axis->low) / log(axis->high / axis->low)
                                        : (value - axis->low) / (axis->high - axis->low);
    return fmin(fmax(place, 0), 1);
}

static double x_of(const struct scatter *scatter, double value)
{
    return LEFT + (RIGHT - LEFT) * place_on(&scatter->x, value);
}

static double y_of(const struct scatter *scatter, double value)
{
    return BOTTOM - (BOTTOM - TOP) * place_on(&scatter->y, value);
}

/* NaN past the last. */
static double tick_of(const struct scatter_axis *axis, int number)
{
    if (!axis->is_logarithmic)
        return number <= LINEAR_STEPS ? axis->low + (axis->high - axis->low) * number / LINEAR_STEPS
                                      : NAN;
    double decades = round(log10(axis->high / axis->low));
    double power = number * ceil(decades / LOGARITHMIC_STEPS_MAX);
    return power <= decades ? axis->low * pow(10, power) : NAN;
}

static struct quantity tick_text(const struct scatter_axis *axis, double value)
{
    struct quantity label = {""};
    if (value < 1000)
        snprintf(label.text, sizeof label.text, "%g", value);
    else
        label = quantity_text(value_real(value), unit_find("number"));
    text_append(label.text, sizeof label.text, "%s", axis->suffix);
    return label;
}

static void print_axes(FILE *page, const struct scatter *scatter)
{
    double tick;
    for (int i = 0; !isnan(tick = tick_of(&scatter->x, i)); i++)
        fprintf(page, "<path class=grid d=\"M%.1f %dV%d\"/><text x=%.1f y=%d>%s</text>",
                x_of(scatter, tick), TOP, BOTTOM, x_of(scatter, tick), BOTTOM + 16,
                tick_text(&scatter->x, tick).text);
    for (int i = 0; !isnan(tick = tick_of(&scatter->y, i)); i++)
        fprintf(page, "<path class=grid d=\"M%d %.1fH%d\"/><text class=left x=%d y=%.1f>%s</text>",
                LEFT, y_of(scatter, tick), RIGHT, LEFT - 6, y_of(scatter, tick) + 4,
                tick_text(&scatter->y, tick).text);
    fprintf(page, "<text x=%d y=%d>%s</text>", (LEFT + RIGHT) / 2, HEIGHT - 6, scatter->x.title);
    fprintf(page, "<text transform=\"translate(11 %d) rotate(-90)\">%s</text>\n",
            (TOP + BOTTOM) / 2, scatter->y.title);
}

static void print_roof(FILE *page, const struct scatter *scatter)
{
    double roof = scatter->roof > 0 ? scatter->roof : scatter->y.high, ridge = 0;
    if (scatter->slope > 0) {
        ridge = fmin(roof / scatter->slope, scatter->x.high);
        double foot = fmax(scatter->x.low, scatter->y.low / scatter->slope);
        fprintf(page, "<path class=roof d=\"M%.1f %.1fL%.1f %.1f\"/>", x_of(scatter, foot),
                y_of(scatter, foot * scatter->slope), x_of(scatter, ridge),
                y_of(scatter, ridge * scatter->slope));
    }
    if (scatter->roof > 0)
        fprintf(page, "<path class=roof d=\"M%.1f %.1fH%d\"/>", x_of(scatter, ridge),
                y_of(scatter, roof), RIGHT);
}

static void print_disc(FILE *page, const struct scatter *scatter, const struct disc *disc)
{
    struct coordinate x = disc->x, y = disc->y;
    markup(page, "<g data-name=\"%s\"", disc->name);
    if (disc->rank < COLOURED_KERNELS)
        fprintf(page, " class=c%zu", disc->rank);
    markup(page, "><title>%s\n%s</title>", elision_of(disc->name, TOOLTIP_COLUMNS).text,
           disc->figures);
    fprintf(page, "<circle cx=%.1f cy=%.1f r=\"%.1f\"/>", x_of(scatter, x.value),
            y_of(scatter, y.value), fmax(RADIUS_OF_ALL * sqrt(disc->share / 100), RADIUS_MIN));
    if (x.margin > 0 || y.margin > 0)
        fprintf(page, "<path d=\"M%.1f %.1fH%.1fM%.1f %.1fV%.1f\"/>",
                x_of(scatter, x.value - x.margin), y_of(scatter, y.value),
                x_of(scatter, x.value + x.margin), x_of(scatter, x.value),
                y_of(scatter, y.value - y.margin), y_of(scatter, y.value + y.margin));
    fputs("</g>\n", page);
}

void scatter_print(FILE *page, const struct scatter *scatter)
{
    markup(page,
           "<figure class=scatter><figcaption><b>%s</b></figcaption>"
           "<svg role=group aria-label=\"%s\"",
           scatter->title, scatter->title);
    fprintf(page, " viewBox=\"0 0 %d %d\">", WIDTH, HEIGHT);
    print_axes(page, scatter);
    print_roof(page, scatter);
    ARRAY_FOREACH (disc, &scatter->discs)
        print_disc(page, scatter, disc);
    markup(page, "</svg><p class=note>%s</p></figure>\n", scatter->note.text);
}
