/* Takes a rule's figures from the runs and baselines, and notes whatever makes them doubtful. */
#pragma once

#include "gate/gate.h"
#include "gate/scope.h"

/* Fills in the column, figures and doubts of a judgement that has just been started. */
void gather_figures(struct gate *gate, const struct scope *scope, struct judgement *judgement);
