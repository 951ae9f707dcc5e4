#include "file/place.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/parse.h"
#include "base/text.h"

enum { LINKS_MAX = 40 };

bool place_print(char path[PATH_MAX], const char *format, ...)
{
    char printed[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(printed, sizeof printed, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path, printed, (size_t)length + 1);
    return true;
}

int place_folder_length(const char *target)
{
    const char *slash = strrchr(target, '/');
    return slash ? (int)(slash - target) + 1 : 0;
}

/* Moves `*rest` from the "%q{" to behind the "}". */
static bool add_variable(char name[PATH_MAX], const char **rest, struct error *error)
{
    const char *start = *rest + strlen("%q{"), *end = strchr(start, '}');
    if (!end)
        return fail_input(error, "%%q{ lacks its }; write %%q{NAME}");
    char variable[NAME_MAX];
    snprintf(variable, sizeof variable, "%.*s", (int)(end - start), start);
    const char *value = getenv(variable);
    if (!value || !*value)
        return fail_input(error, "the variable '%s' is %s; set it, or use %%p for the pid",
                          variable, value ? "empty" : "not set");
    text_append(name, PATH_MAX, "%s", value);
    *rest = end + 1;
    return true;
}

bool place_expand(char name[PATH_MAX], const char *pattern, struct error *error)
{
    *name = '\0';
    for (const char *rest = pattern; *rest;) {
        if (strncmp(rest, "%q{", strlen("%q{")) == 0) {
            if (!add_variable(name, &rest, error))
                return fail_within(error, "%s", pattern);
        } else if (strncmp(rest, "%p", 2) == 0) {
            text_append(name, PATH_MAX, "%d", getpid());
            rest += 2;
        } else {
            text_append(name, PATH_MAX, "%c", *rest);
            rest += strncmp(rest, "%%", 2) == 0 ? 2 : 1;
        }
    }
    return strlen(name) < PATH_MAX - 1 || fail_input(error, "the output's name is too long");
}

static int own_descriptor(const char *folder, const char *entry)
{
    char own[PATH_MAX];
    uint64_t number;
    struct error ignored;
    bool is_own = realpath("/proc/self/fd", own) && strcmp(own, folder) == 0 &&
                  parse_count(entry, 0, INT_MAX, &number, &ignored);
    return is_own ? (int)number : -1;
}

/* realpath() would refuse a link to a file that is yet to be, and see through /dev/stdout. */
bool place_resolve(char target[PATH_MAX], int *descriptor, const char *name)
{
    char path[PATH_MAX], folder[PATH_MAX];
    if (!place_print(path, "%s", name))
        return false;
    for (int links = 0; links < LINKS_MAX; links++) {
        int length = place_folder_length(path);
        if (!place_print(target, "%.*s.", length, path) || !realpath(target, folder) ||
            !place_print(target, "%s/%s", folder[1] ? folder : "", path + length))
            return false;
        *descriptor = own_descriptor(folder, path + length);
        char link[PATH_MAX] = "";
        if (*descriptor >= 0 || readlink(target, link, sizeof link - 1) < 0)
            return true;
        if (!place_print(path, "%s/%s", *link == '/' ? "" : folder, link))
            return false;
    }
    errno = ELOOP;
    return false;
}
