/* A copy on disk of a recording that must be read twice, but comes only once, as from a pipe. */
#pragma once

#include <stdio.h>

#include "recording/reader.h"

/* Start zeroed. */
struct spool {
    FILE *file;
    ARRAY(char) held; /* not in the file yet */
};

/* Refuses what is no recording by its first bytes, so that an endless pipe fills no disk. */
bool spool_add(struct spool *spool, const void *bytes, size_t size, struct error *error);

/* After the last bytes: a descriptor at the first, which stays the spool's. -1 on failure. */
int spool_rewind(struct spool *spool, struct error *error);

void spool_free(struct spool *spool);
