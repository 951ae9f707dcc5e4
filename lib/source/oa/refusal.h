/* Why the kernel refused an OA stream. Each cause is checked before it is named. */
#pragma once

#include "source/oa/driver.h"

/* `refusal` is the errno of adding the config or, once the stream has a config, of opening it. */
void oa_explain_refusal(const struct oa_stream *stream, int refusal, struct error *error);
