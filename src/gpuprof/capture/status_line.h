/* What record tells people: a status line while it runs, and a summary at the end. */
#pragma once

#include "gpuprof/capture/capture.h"

struct status_line {
    const struct capture *capture;
    int64_t start_ns, redraw_ns;
    bool is_shown;
};

/* The line shows on a terminal, unless a command prints there too. */
struct status_line status_line_begin(const struct capture *capture);

/* Cheap enough to call at every turn. `size` is what has been recorded. */
void status_line_update(struct status_line *status, uint64_t size);

/* Makes way for other text. The next update draws the line again. */
void status_line_erase(struct status_line *status);

/* Names the recording and what is in it, and warns of lost data. */
void status_line_summarize(const struct status_line *status, const char *name, uint64_t size);
