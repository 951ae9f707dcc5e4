/* The kernel names a device's driver, and what a descriptor holds, in links. */
#pragma once

#include "base/files.h"

/* The last part of where the link points, as clean text. "" when there is no link. */
struct path link_name(const char *path);
