#include "gpuprof/top/command_line.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "source/monitor/proc_stat.h"

static bool is_same_process(const struct process_reading *process, int64_t seen_boot_ns)
{
    struct proc_stat stat;
    return proc_stat_read(&stat, "/proc", process->pid) && strcmp(stat.name, process->name) == 0 &&
           (int64_t)stat.start_ticks <= seen_boot_ns / (NS_PER_S / sysconf(_SC_CLK_TCK));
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
