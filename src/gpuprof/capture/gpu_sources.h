/* The sources of one GPU: its counters, with their sets, and its monitor. */
#pragma once

#include "gpuprof/capture/source_options.h"
#include "source/counters.h"

struct gpu_sources {
    struct device device;
    struct recording_header header;
    struct warnings warnings;
    struct source *counters, *monitor; /* either may be NULL */
    unsigned int known_sets;           /* a bit for each of those named that it has */
    size_t named_sets, set_count;      /* the second is 0 unless several were tried */

    /* For a further GPU, whose records it wraps. */
    size_t number;
    struct record_sink nest, *outer;
};

struct gpu_request {
    const struct source_options *options;
    struct counter_tally *tally;
    struct source *beside;  /* the monitor of another GPU, or NULL */
    bool is_one_of_several; /* so it may lack counters, or some of the sets */
    bool is_only_watched;
};

/* `gpu` has its device, number, outer sink and header's command. Close it even after a failure. */
bool gpu_sources_open(struct gpu_sources *gpu, const struct gpu_request *request,
                      struct error *error);

/* Where its sources write. */
struct record_sink *gpu_sources_sink(struct gpu_sources *gpu);

bool gpu_sources_write_header(struct gpu_sources *gpu, struct error *error);
bool gpu_sources_write_warnings(struct gpu_sources *gpu, struct error *error);

void gpu_sources_close(struct gpu_sources *gpu);
