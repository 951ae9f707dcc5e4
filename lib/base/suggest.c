#include "base/suggest.h"

#include <ctype.h>

#include "base/array.h"
#include "base/text.h"

enum { COMPARED_LENGTH = 64, SHORTEST_FRAGMENT = 3 };

static size_t edit_distance(const char *left, const char *right)
{
    size_t left_length = strnlen(left, COMPARED_LENGTH);
    size_t right_length = strnlen(right, COMPARED_LENGTH);
    size_t row[COMPARED_LENGTH + 1];
    for (size_t j = 0; j < LENGTH(row); j++)
        row[j] = j;
    for (size_t i = 0; i < left_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < right_length; j++) {
            bool differs = tolower((unsigned char)left[i]) != tolower((unsigned char)right[j]);
            size_t best = MIN(diagonal + differs, MIN(row[j], row[j + 1]) + 1);
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    return row[right_length];
}

void suggestions_offer(struct suggestions *suggestions, const char *name)
{
    size_t length = strlen(suggestions->wrong);
    size_t distance = edit_distance(suggestions->wrong, name);
    bool is_fragment = length >= SHORTEST_FRAGMENT && strcasestr(name, suggestions->wrong);
    if (distance > MAX(2, length / 3) && !is_fragment)
        return;
    size_t place = 0;
    for (; place < suggestions->count && suggestions->distances[place] <= distance; place++)
        if (strcmp(suggestions->nearest[place], name) == 0)
            return;
    if (place == SUGGESTIONS_MAX)
        return;
    suggestions->count = MIN(suggestions->count + 1, SUGGESTIONS_MAX);
    for (size_t i = suggestions->count - 1; i > place; i--) {
        suggestions->nearest[i] = suggestions->nearest[i - 1];
        suggestions->distances[i] = suggestions->distances[i - 1];
    }
    suggestions->nearest[place] = name;
    suggestions->distances[place] = distance;
}

const char *suggestions_text(struct suggestions *suggestions)
{
    suggestions->text[0] = '\0';
    for (size_t i = 0; i < suggestions->count; i++) {
        bool last = i + 1 == suggestions->count;
        const char *joint = last ? " or " : ", ";
        text_append(suggestions->text, sizeof suggestions->text, "%s%s%s",
                    i == 0 ? "; did you mean " : joint, suggestions->nearest[i], last ? "?" : "");
    }
    return suggestions->text;
}
