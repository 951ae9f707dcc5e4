#include "probe/markers/running_number.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"

/* What PyTorch's emit_nvtx() adds. */
static const char *const details[] = {
    ", seq = ", ", stashed seq = ", ", op_id = ", ", sizes = ", ", input_op_ids = "};

/* What is counted up as a program runs. "layer 3" is a thing of its own, and keeps its number. */
static const char *const counted[] = {"batch",     "epoch",   "frame", "iter",
                                      "iteration", "request", "step",  "token"};

static size_t length_without_details(const char *name)
{
    for (const char *comma = name; (comma = strchr(comma, ',')); comma++)
        for (size_t i = 0; i < LENGTH(details); i++)
            if (strncmp(comma, details[i], strlen(details[i])) == 0)
                return (size_t)(comma - name);
    return strlen(name);
}

static size_t trim(const char *name, size_t length, const char *letters)
{
    while (length > 0 && strchr(letters, name[length - 1]))
        length--;
    return length;
}

/* "minibatch" and "timestep" count too, but a writer or a limiter is no "iter". */
static bool ends_in(const char *name, size_t length, const char *word)
{
    size_t size = strlen(word);
    if (size > length || strncasecmp(name + length - size, word, size) != 0)
        return false;
    const unsigned char *start = (const unsigned char *)name + length - size;
    return strcmp(word, "iter") != 0 || size == length || !isalpha(start[-1]) ||
           (islower(start[-1]) && isupper(*start));
}

size_t length_without_running_number(const char *name)
{
    size_t length = length_without_details(name);
    size_t number = trim(name, length, "0123456789"), stem = trim(name, number, " _-:=#");
    if (number == length || stem == 0)
        return length;
    bool counts = name[number - 1] == '#';
    for (size_t i = 0; i < LENGTH(counted); i++)
        counts |= ends_in(name, stem, counted[i]);
    return counts ? stem : length;
}
