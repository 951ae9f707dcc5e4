#include "rows/sample.h"

void sample_add(struct sample *sample, double number)
{
    sample->least = sample->moments.count ? fmin(sample->least, number) : number;
    sample->most = sample->moments.count ? fmax(sample->most, number) : number;
    moments_add(&sample->moments, number);
}

/* In one step, since a file may have very many runs and very many names. */
static struct moments with_zeros(struct moments moments, size_t zeros)
{
    double share = (double)moments.count / (double)(moments.count + zeros);
    return (struct moments){
        .count = moments.count + zeros,
        .mean = moments.mean * share,
        .squares = moments.squares + moments.mean * moments.mean * share * (double)zeros,
    };
}

struct moments sample_figure(struct sample sample, const struct column *column, size_t absences)
{
    enum metric_nature nature = metric_nature(column);
    if (nature == NATURE_SUM && sample.moments.count)
        return with_zeros(sample.moments, absences);
    if (nature == NATURE_MAXIMUM || nature == NATURE_MINIMUM)
        sample.moments.mean = nature == NATURE_MAXIMUM ? sample.most : sample.least;
    return sample.moments;
}
