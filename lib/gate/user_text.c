#include "gate/user_text.h"

#include <string.h>

static bool starts_with(const char *text, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0;
}

bool user_text_open(const char **text, size_t *size, struct error *error)
{
    static const char utf8_mark[] = "\xef\xbb\xbf";
    if (starts_with(*text, *size, "\xff\xfe") || starts_with(*text, *size, "\xfe\xff"))
        return fail_input(error, "it is saved as UTF-16; save it as UTF-8 (in PowerShell, with "
                                 "Out-File -Encoding utf8)");
    if (starts_with(*text, *size, utf8_mark)) {
        *text += strlen(utf8_mark);
        *size -= strlen(utf8_mark);
    }
    return true;
}
