/* Inside the channel: the texts that this process has numbered. */
#pragma once

#include "wire/span.h"

/* Sends the body of a SPAN_EVENT_NAME. False when it could not. */
typedef bool name_sender(const void *body, size_t size);

/* A new text is sent before any thread learns its number. SPAN_NO_NAME when that fails. */
span_name names_intern(const char *text, name_sender *send);

/* For the new sender of a forked child. */
void names_send_all(name_sender *send);
