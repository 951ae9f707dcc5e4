/* OA configs: which registers the kernel accepts, and its list of them in sysfs. */
#pragma once

#include "sim/preload/interpose.h"

enum register_list { LIST_MUX = 1, LIST_BOOLEAN = 2, LIST_FLEX = 4, LIST_ANY = 7 };

bool config_uuid_is_valid(const char uuid[UUID_LENGTH]);

/* Takes in (address, value) pairs that may come from `lists`. Returns 0 or a negative errno. */
int config_add_registers(struct oa_config *config, const struct gpu *gpu, enum register_list lists,
                         uint64_t pairs_address, uint32_t count);

/* Returns the new id or a negative errno. */
int config_store(struct gpu *gpu, const struct oa_config *config, const char uuid[UUID_LENGTH]);

int config_remove(struct gpu *gpu, uint64_t id);

/* NULL if there is none. */
const struct oa_config *config_find(const struct gpu *gpu, uint64_t id);
