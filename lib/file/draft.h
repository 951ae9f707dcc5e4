/* The hidden file in which an output grows until it takes its name. */
#pragma once

#include "file/file.h"

/*
 * Makes it beside the target, with the access that the target is to have, and locks it. Returns a
 * descriptor for the caller to write to and close; or -1, and errno says why.
 */
int draft_create(struct output_file *file);

/* Once it has another name: its lock becomes the target's. */
void draft_hand_over(struct output_file *file);

/* Does nothing when there is none. */
void draft_remove(struct output_file *file);
