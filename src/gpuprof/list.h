/* The subjects of `gpuprof list`. Each gathers JSON, and draws its table from that. */
#pragma once

#include "base/json.h"
#include "gpuprof/definition_options.h"
#include "output/grid.h"
#include "platform/gpu.h"

struct listing {
    struct definition_options options;
    struct gpu gpu; /* that sets and metrics are listed for */
    struct json_object *document;
    struct warnings warnings;
};

struct list_subject {
    const char *name; /* also the key of its array in the document */
    bool (*gather)(struct listing *listing, struct error *error);
    bool (*print)(const struct json_object *document, const struct terminal *terminal,
                  struct error *error);
};

extern const struct list_subject list_devices, list_platforms, list_sets, list_metrics;

/* The item at `index` of the array under `key`; NULL past its end. */
const struct json_object *list_item(const struct json_object *document, const char *key,
                                    size_t index);

/* Adds the text under `key`, or "-" for null. */
void list_add_cell(struct grid *grid, enum style style, const struct json_object *item,
                   const char *key);
