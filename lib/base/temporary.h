/* Room on disk for what must be read twice. */
#pragma once

#include <stdio.h>

/* $TMPDIR, or else /tmp. */
const char *temporary_folder(void);

/* As tmpfile(), but in that folder and closed by an exec. On failure errno says why. */
FILE *temporary_file(void);
