/* Reads the times of batches that have finished. It never waits for one. */
#pragma once

#include "probe/vulkan/queues.h"

/* With the device's lock held. */
void collect_queue(struct queue *queue);

/* These two take it. After the second, the layer leaves the device alone. */
void collect_device(struct device *device);
void collect_for_the_last_time(struct device *device);

/* From now on also while the program makes no call, and when it exits. */
void collect_in_the_background(void);
