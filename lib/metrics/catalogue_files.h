/* Where Intel's catalogues are installed. */
#pragma once

#include <limits.h>

#include "metrics/catalogue.h"

typedef ARRAY(char[PATH_MAX]) path_list;

/* The files that hold the platform's sets, in the order in which they are to be searched. */
bool catalogue_files_find(const struct catalogue_query *query, path_list *files,
                          struct error *error);
