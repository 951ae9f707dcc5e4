/* The register writes that program a metric set on one GPU. */
#pragma once

#include "metrics/metric_set.h"

enum { UUID_LENGTH = 36 };

struct register_config {
    ARRAY(struct register_write) lists[REGISTER_LIST_COUNT];
    /* A hash of the lists: the kernel tells configs apart by this alone. */
    char uuid[UUID_LENGTH + 1];
};

/* Takes the blocks whose availability holds on `gpu`, and undoes what another set may have left. */
bool register_config_build(struct register_config *config, const struct metric_set *set,
                           const struct gpu *gpu, struct error *error);

/* Whether it writes any register in so many bytes from `address`. */
bool register_config_writes(const struct register_config *config, uint32_t address, uint32_t bytes);

void register_config_free(struct register_config *config);
