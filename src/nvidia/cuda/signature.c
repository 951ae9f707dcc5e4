#include "nvidia/cuda/signature.h"

#include <string.h>

static void remove_all(char *text, const char *noise)
{
    size_t length = strlen(noise);
    while ((text = strstr(text, noise)))
        memmove(text, text + length, strlen(text + length) + 1);
}

char *signature_name(char *signature)
{
    remove_all(signature, "(anonymous namespace)::");
    static const char result[] = "void "; /* what every kernel returns */
    char *name = signature + (strncmp(signature, result, strlen(result)) == 0 ? strlen(result) : 0);
    char *end = strchr(name, '\0');
    if (end == name || end[-1] != ')')
        return name;
    for (int depth = 0; --end > name;) {
        depth += (*end == ')') - (*end == '(');
        if (depth == 0) {
            *end = '\0';
            break;
        }
    }
    return name;
}
