#include "gpuprof/top/list.h"

#include "base/array.h"
#include "base/text.h"

bool list_admits(const struct list *list, const char *text)
{
    return strcasestr(text, list->filter) != NULL;
}

void list_move(struct list *list, int steps)
{
    list->cursor = MAX(MIN(list->cursor + steps, list->count - 1), 0);
}

void list_fit(struct list *list, int count, int height)
{
    list->count = count;
    list->height = MAX(height, 1);
    list_move(list, 0);
    list->first = MIN(MAX(list->first, list->cursor - list->height + 1), list->cursor);
    list->first = MAX(MIN(list->first, count - list->height), 0);
}

struct label list_status(const struct list *list, const char *order)
{
    struct label parts[] = {
        label(*list->filter ? "/%s" : "%s", list->filter),
        order ? label("by %s", order) : (struct label){""},
        list->count > list->height
            ? label("%d-%d of %d", list->first + 1, list->first + list->height, list->count)
            : (struct label){""},
    };
    struct label status = {""};
    for (size_t i = 0; i < LENGTH(parts); i++) {
        if (*parts[i].text && *status.text)
            text_append(status.text, sizeof status.text, " %s ", glyphs->dot);
        text_append(status.text, sizeof status.text, "%s", parts[i].text);
    }
    return status;
}
