/* The processes that a command leaves behind, as a launcher does that returns at once. */
#pragma once

#include "base/warnings.h"
#include "gpuprof/capture/family.h"

/*
 * Before the command starts. From now on its orphans become our children, for us to collect.
 * Lists the children that we have already, which are none of its.
 */
void survivors_expect(pid_list *strangers);

/*
 * After it has ended: whether one of them works on, and if so the warning. One may take a moment to
 * open the GPU, so this watches them for up to a second. A daemon that sleeps does not count.
 * `channel_fd` is readable once a program has come too late to be recorded.
 */
bool survivors_are_at_work(const pid_list *strangers, int channel_fd, struct warning *warning);
