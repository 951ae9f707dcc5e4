/* How much the GPU worked for other processes than the command, between any two times. */
#pragma once

#include "platform/reading.h"

struct bystander_step {
    int64_t start_ns, end_ns;
    double before_ns; /* their work in all the steps before */
    double share;     /* of this one */
};

/* Only the readings in which they worked are kept. A zeroed list is empty. */
typedef ARRAY(struct bystander_step) bystander_list;

/* Readings must come in order. False when memory runs out. */
bool bystanders_add(bystander_list *steps, const struct reading *reading);

/* A reading's work is taken to be spread evenly over it. */
double bystanders_work_ns(const bystander_list *steps, int64_t start_ns, int64_t end_ns);
