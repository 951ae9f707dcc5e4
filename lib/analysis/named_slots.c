#include "analysis/named_slots.h"

#include <fnmatch.h>
#include <stdio.h>

bool named_slots_find(const struct stream *stream, const char *glob, bool matches[SLOTS_MAX])
{
    bool found = false;
    char name[256];
    const char *rest = stream->set ? stream->set->sampled : "";
    for (int number = 0, length; sscanf(rest, "%255s%n", name, &length) == 1;
         number++, rest += length) {
        int slot = oa_layout_slot(stream->layout, BANK_NAMED, (unsigned int)number);
        if (slot >= 0 && fnmatch(glob, name, FNM_EXTMATCH) == 0)
            found = matches[slot] = true;
    }
    return found;
}
