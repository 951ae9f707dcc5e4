/*
 * Follows the command to the GPUs that it opens. Where the recording may gain GPUs it adds them,
 * and in the end says which were used. Of one that was used and not measured, it warns.
 */
#pragma once

#include "gpuprof/capture/sources.h"

/* Copies the list, which has every GPU of the machine. */
struct source *follower_open(struct sources *sources, const device_list *devices,
                             struct error *error);
