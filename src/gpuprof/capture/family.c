#include "gpuprof/capture/family.h"

#include <stdio.h>

#include "base/files.h"

/* Each thread lists the children that it started. */
void family_add_children(pid_list *family, pid_t parent)
{
    glob_t lists = files_matching(path_of("/proc/%d/task/*/children", parent).text);
    for (size_t i = 0; i < lists.gl_pathc; i++) {
        FILE *list = fopen(lists.gl_pathv[i], "re");
        if (!list)
            continue;
        for (char text[16]; fscanf(list, "%15s", text) == 1;) {
            pid_t pid = (pid_t)strtol(text, NULL, 10);
            if (pid > 0 && !array_extend(family, &pid, 1))
                break;
        }
        fclose(list);
    }
    globfree(&lists);
}

void family_add_descendants(pid_list *family)
{
    for (size_t i = 0; i < family->count; i++)
        family_add_children(family, family->items[i]);
}
