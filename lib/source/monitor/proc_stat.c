#include "source/monitor/proc_stat.h"

#include "base/files.h"
#include "base/text.h"

/* As proc(5) numbers them. */
enum { STAT_STATE = 3, STAT_PARENT = 4, STAT_FLAGS = 9, STAT_START = 22 };
enum { FLAG_FORKED_NO_EXEC = 0x40 };

bool proc_stat_read(struct proc_stat *stat, const char *proc, uint32_t pid)
{
    char text[1024];
    if (!file_read_text(path_of("%s/%u/stat", proc, pid).text, text, sizeof text))
        return false;
    /* The name may hold anything, brackets too. */
    char *open = strchr(text, '('), *close = strrchr(text, ')');
    if (!open || !close || close < open)
        return false;
    text_clean(stat->name, sizeof stat->name, open + 1, (size_t)(close - open - 1));

    uint64_t fields[STAT_START + 1] = {0};
    char *rest = close + 1;
    for (size_t i = STAT_STATE - 1; i < LENGTH(fields) && rest; i++)
        fields[i] = strtoull(strsep(&rest, " "), NULL, 10);
    stat->parent = (uint32_t)fields[STAT_PARENT];
    stat->start_ticks = fields[STAT_START];
    stat->is_forked_copy = fields[STAT_FLAGS] & FLAG_FORKED_NO_EXEC;
    return true;
}
