/* The processes that descend from others, as far as memory lasts. */
#pragma once

#include <sys/types.h>

#include "base/array.h"

typedef ARRAY(pid_t) pid_list;

void family_add_children(pid_list *family, pid_t parent);

/* Of all that are in the list. */
void family_add_descendants(pid_list *family);
