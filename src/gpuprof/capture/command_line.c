#include "gpuprof/capture/command_line.h"

#include <unistd.h>

#include "base/text.h"

void command_line_describe(char *line, size_t size, char *const *words, bool keeps_all)
{
    *line = '\0';
    text_append(line, size, "%s", *words);
    bool was_kept = true;
    for (char *const *word = words + 1; *word; word++) {
        bool is_kept = keeps_all || access(*word, F_OK) == 0;
        if (is_kept || was_kept)
            text_append(line, size, " %s", is_kept ? *word : "...");
        was_kept = is_kept;
    }
    text_clean(line, size, line, SIZE_MAX);
}
