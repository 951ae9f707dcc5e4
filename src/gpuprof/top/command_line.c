#include "gpuprof/top/command_line.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"

/* In /proc/PID/stat, from the end of the name to the start time. */
enum { SPACES_TO_START_TIME = 20 };

static bool is_same_process(const struct process_reading *process, int64_t seen_boot_ns)
{
    char stat[1024], name[sizeof process->name];
    if (!file_read_text(path_of("/proc/%u/stat", process->pid).text, stat, sizeof stat))
        return false;
    const char *open = strchr(stat, '('), *field = strrchr(stat, ')');
    if (!open || !field)
        return false;
    text_clean(name, sizeof name, open + 1, (size_t)(field - open - 1));
    for (int i = 0; field && i < SPACES_TO_START_TIME; i++)
        field = strchr(field + 1, ' ');
    return field && strcmp(name, process->name) == 0 &&
           strtoll(field, NULL, 10) <= seen_boot_ns / (NS_PER_S / sysconf(_SC_CLK_TCK));
}

struct command_line command_line_of(const struct process_reading *process, int64_t seen_boot_ns)
{
    struct command_line line = {""};
    FILE *file = is_same_process(process, seen_boot_ns)
                     ? fopen(path_of("/proc/%u/cmdline", process->pid).text, "re")
                     : NULL;
    if (!file)
        return line;
    size_t length = fread(line.text, 1, sizeof line.text - 1, file);
    fclose(file);
    while (length > 0 && line.text[length - 1] == '\0')
        length--;
    for (size_t i = 0; i < length; i++)
        if (line.text[i] == '\0')
            line.text[i] = ' ';
    text_clean(line.text, sizeof line.text, line.text, length);
    return line;
}
