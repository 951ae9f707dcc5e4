/* What tells one measurement from the next. No host's name belongs here: files are passed on. */
#pragma once

enum { LABEL_BYTES_MAX = 127 };

/* Its strings are clean text, and empty when unknown. */
struct provenance {
    char label[LABEL_BYTES_MAX + 1]; /* the user's, such as a commit */
    char kernel[65];                 /* Linux's release */
};
