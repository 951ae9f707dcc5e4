#include "metrics/set_seek.h"

#include <stdio.h>
#include <unistd.h>

#include "metrics/set_xml.h"

#define PLAIN_DECLARATION "<?xml version=\"1.0\"?>"

enum { WINDOW_SIZE = 32 << 10 };

enum sighting { SEEN_NOTHING, SEEN_SET, SEEN_OBSTACLE };

/* In XML every '<' starts markup, except in comments and their like, which end the search. */
static enum sighting look_at(const char *tag, const char *next_tag, const char *attribute)
{
    if (tag[1] == '!' || tag[1] == '?')
        return SEEN_OBSTACLE;
    if (strncmp(tag, "<set ", 5) != 0)
        return SEEN_NOTHING;
    char text[1024];
    if (snprintf(text, sizeof text, "%.*s", (int)(next_tag - tag), tag) >= (int)sizeof text ||
        strstr(text, "versions"))
        return SEEN_OBSTACLE;
    return strcasestr(text, attribute) ? SEEN_SET : SEEN_NOTHING;
}

/* Moves `position` over the whole tags in the window that starts there, as far as the set. */
static enum sighting search_window(int fd, struct set_position *position, const char *attribute)
{
    char window[WINDOW_SIZE + 1];
    ssize_t size = pread(fd, window, WINDOW_SIZE, position->offset);
    window[MAX(size, 0)] = '\0';
    const char *tag = window, *next_tag;
    if (position->offset == 0) {
        if (strncmp(window, PLAIN_DECLARATION, strlen(PLAIN_DECLARATION)) != 0)
            return SEEN_OBSTACLE;
        tag = strchrnul(window + 1, '<');
    }
    enum sighting sighting = SEEN_NOTHING;
    while (*tag && (next_tag = strchr(tag + 1, '<')) &&
           (sighting = look_at(tag, next_tag, attribute)) == SEEN_NOTHING)
        tag = next_tag;
    for (const char *end = window; (end = memchr(end, '\n', (size_t)(tag - end))); end++)
        position->lines_before++;
    position->offset += tag - window;
    return tag == window && sighting == SEEN_NOTHING ? SEEN_OBSTACLE : sighting;
}

struct set_position set_seek(int fd, const char *name)
{
    char attribute[SET_NAME_LENGTH_MAX + 32];
    enum sighting sighting = strlen(name) <= SET_NAME_LENGTH_MAX ? SEEN_NOTHING : SEEN_OBSTACLE;
    snprintf(attribute, sizeof attribute, " symbol_name=\"%s\"", name);
    struct set_position position = {0};
    while (sighting == SEEN_NOTHING && position.offset < SET_FILE_SIZE_MAX)
        sighting = search_window(fd, &position, attribute);
    return sighting == SEEN_SET ? position : (struct set_position){0};
}
