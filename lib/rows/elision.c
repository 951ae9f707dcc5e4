#include "rows/elision.h"

#include <string.h>

bool elision_matches(const char *elided, const char *name)
{
    bool is_anchored = true;
    for (const char *gap; (gap = strstr(elided, ELISION)); elided = gap + strlen(ELISION)) {
        size_t length = (size_t)(gap - elided);
        for (; strncasecmp(name, elided, length) != 0; name++)
            if (is_anchored || !*name)
                return false;
        name += length;
        is_anchored = false;
    }
    size_t left = strlen(name), length = strlen(elided);
    return left >= length && strcasecmp(is_anchored ? name : name + left - length, elided) == 0;
}
