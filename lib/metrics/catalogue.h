/* Finds metric sets: in Intel's catalogues, in users' files, and among the built-in ones. */
#pragma once

#include "base/warnings.h"
#include "metrics/metric_set.h"

struct catalogue_query {
    const char *folder; /* from --catalogue; NULL: GPUPROF_CATALOGUE and the XDG data folders */
    const struct platform *platform;
    const char *driver; /* whose folder is searched first; NULL or "": the platform's usual one */
};

/*
 * `name` is a set's name in any letter case, the path of an XML file (it ends in .xml), or NULL
 * for the default set. A missing set is answered with the nearest names or with how to get it.
 */
struct metric_set *catalogue_load(const struct catalogue_query *query, const char *name,
                                  struct error *error);

/*
 * The definition for a recording that holds only a set's name and GUID. A set that differs in its
 * GUID is used with a warning. When none is installed, the result has only the counters whose
 * meaning does not depend on the set (at the least GpuTime), and a warning says how to get the
 * rest.
 */
struct metric_set *catalogue_load_recorded(const struct catalogue_query *query, const char *name,
                                           const char *guid, const struct oa_layout *layout,
                                           struct warnings *warnings, struct error *error);

/* Some chips have no catalogue but that of a relative. `platform` may be NULL. */
void catalogue_warn_if_borrowed(const struct metric_set *set, const struct platform *platform,
                                struct warnings *warnings);

/* Calls `visit` once for each set that catalogue_load() can give, until it returns false. */
bool catalogue_visit(const struct catalogue_query *query,
                     bool (*visit)(void *context, const struct metric_set *set,
                                   struct error *error),
                     void *context, struct error *error);

struct catalogue_advice {
    char text[256];
};

/* How to get Intel's sets, as a clause to follow a semicolon; "" when they are installed. */
struct catalogue_advice catalogue_advice(const struct catalogue_query *query);
