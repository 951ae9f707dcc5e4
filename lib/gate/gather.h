/* Takes a rule's figures from the runs and baselines, and notes whatever makes them doubtful. */
#pragma once

#include "gate/gate.h"

/* Fills in the column, figures and doubts of a judgement that has only its rule. */
void gather_figures(struct gate *gate, struct judgement *judgement);
