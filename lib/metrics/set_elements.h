/* Checks the XML elements of a set, and stores what they say. The caller names file and line. */
#pragma once

#include "metrics/set_xml.h"

struct element {
    const char *tag;
    const char **attributes; /* name, value, name, value, ..., NULL */
    unsigned long line;
};

/* `absent` when the element lacks the attribute. */
const char *element_attribute(const struct element *element, const char *name, const char *absent);

/* Whether its `versions`, such as "800-1100 1255-", hold `generation`. */
bool element_applies(const struct element *element, unsigned int generation, bool *applies,
                     struct error *error);

/*
 * Reads <set> or an element within it. `parent` is "" for <set>, else what this function returned
 * for the enclosing element: its tag, in lasting storage. NULL on failure.
 */
const char *element_read(const struct element *element, const char *parent, struct metric_set *set,
                         struct error *error);
