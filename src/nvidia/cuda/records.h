/* Makes spans of CUPTI's records of kernels, copies and fills. */
#pragma once

#include "nvidia/common/cupti_calls.h"

/* Asks CUPTI for every kind of record that records_send() knows. */
bool records_enable(struct refusal *refusal);

/* Whether it is of a known kind, and its work has ended. */
bool records_has_times(const CUpti_Activity *record);

void records_send(const CUpti_Activity *record);

void records_warn_of_loss(void);
