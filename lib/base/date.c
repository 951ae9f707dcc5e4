#include "base/date.h"

#include <ctype.h>
#include <inttypes.h>
#include <time.h>

#include "base/clock.h"
#include "base/text.h"

struct date date_exact(int64_t wall_ns)
{
    struct date date = {""};
    if (wall_ns <= 0)
        return date;
    strftime(date.text, sizeof date.text, "%FT%T",
             gmtime_r(&(time_t){wall_ns / NS_PER_S}, &(struct tm){0}));
    text_append(date.text, sizeof date.text, ".%06" PRId64 "Z", wall_ns % NS_PER_S / NS_PER_US);
    return date;
}

struct date date_brief(int64_t wall_ns)
{
    struct date date = {""}, exact = date_exact(wall_ns);
    if (*exact.text)
        text_append(date.text, sizeof date.text, "%.10s %.5s", exact.text, exact.text + 11);
    return date;
}

int64_t date_parse(const char *text)
{
    struct tm parts = {0}, zone = {0};
    const char *rest = strptime(text, "%F", &parts);
    rest = rest ? strptime(rest + (*rest == 'T'), " %T", &parts) : NULL;
    int64_t fraction_ns = 0;
    if (rest && *rest == '.')
        for (int64_t place_ns = NS_PER_S / 10; isdigit((unsigned char)*++rest); place_ns /= 10)
            fraction_ns += place_ns >= NS_PER_US ? place_ns * (*rest - '0') : 0;
    rest = rest ? strptime(rest, "%z", &zone) : NULL;
    int64_t seconds = rest && !*rest ? timegm(&parts) - zone.tm_gmtoff : 0;
    return seconds > 0 && seconds < INT64_MAX / NS_PER_S ? seconds * NS_PER_S + fraction_ns : 0;
}
