#include "source/monitor/residency.h"

#include "base/array.h"
#include "base/clock.h"

/* The files count whole milliseconds, and are read a moment after the reading is dated. */
enum { SLACK_MS = 2 };

static const char *const patterns[] = {
    "gt/gt*/rc6_residency_ms",
    "power/rc6_residency_ms",
    "device/tile*/gt*/gtidle/idle_residency_ms",
};

void residency_find(struct residency *residency, const char *card_sysfs)
{
    *residency = (struct residency){0};
    for (size_t i = 0; i < LENGTH(patterns) && *card_sysfs && !residency->count; i++) {
        glob_t found = files_matching(path_of("%s/%s", card_sysfs, patterns[i]).text);
        for (; residency->count < MIN(found.gl_pathc, GTS_MAX); residency->count++)
            residency->gts[residency->count].path = path_of("%s", found.gl_pathv[residency->count]);
        globfree(&found);
    }
}

double residency_awake_percent(struct residency *residency, int64_t elapsed_ns)
{
    double elapsed_ms = (double)elapsed_ns / NS_PER_MS, awake_ms = 0;
    bool is_known = residency->count > 0;
    for (size_t i = 0; i < residency->count; i++) {
        int64_t ms;
        struct value now = file_read_number(residency->gts[i].path.text, &ms)
                               ? value_real((double)ms)
                               : value_unknown();
        double idle_ms = value_as_real(now) - value_as_real(residency->gts[i].last_ms);
        residency->gts[i].last_ms = now;
        is_known &= idle_ms >= 0;
        awake_ms = fmax(awake_ms, elapsed_ms - idle_ms);
    }
    if (!is_known)
        return NAN;
    return awake_ms > SLACK_MS ? 100 * awake_ms / elapsed_ms : 0;
}

void residency_skip(struct residency *residency)
{
    for (size_t i = 0; i < residency->count; i++)
        residency->gts[i].last_ms = value_unknown();
}
