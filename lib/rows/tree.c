#include "rows/tree.h"

/* Each is a row's number plus one, or 0. */
struct tree_links {
    size_t parent, first_child, next;
};

/* Among rows for each thread or core, a parent is that of the same one. */
static bool find_parents(struct tree_links *links, const struct row *rows, size_t count)
{
    struct key_index labels = {0};
    bool has_room = true;
    for (size_t i = 0; has_room && i < count; i++) {
        struct keys_label label = keys_label(&rows[i].keys);
        has_room = key_index_add(&labels, label.text, strlen(label.text)) != KEY_ABSENT;
    }
    for (size_t i = 0; labels.keys.count == count && i < count; i++) {
        struct keys keys = rows[i].keys;
        if (!(keys.items->text = rows[i].parent))
            continue;
        struct keys_label label = keys_label(&keys);
        links[i + 1].parent = key_index_find(&labels, label.text, strlen(label.text)) + 1;
    }
    key_index_free(&labels);
    return has_room;
}

/* A mean of runs that nest differently may go in a circle, which is broken where it closes. */
static void break_circles(struct tree_links *links, size_t count)
{
    for (size_t start = 1; start <= count; start++)
        for (size_t at = start; at && !links[at].next; at = links[at].parent) {
            links[at].next = start;
            if (links[links[at].parent].next == start)
                links[at].parent = 0;
        }
}

bool row_tree_make(row_tree *tree, const struct row *rows, size_t count)
{
    struct tree_links *links = calloc(count + 1, sizeof *links);
    if (!links || !array_reserve(tree, count + 1) || !find_parents(links, rows, count)) {
        free(links);
        return false;
    }
    break_circles(links, count);
    for (size_t at = count; at > 0; at--) {
        links[at].next = links[links[at].parent].first_child;
        links[links[at].parent].first_child = at;
    }
    for (size_t at = links->first_child, depth = 0; at;) {
        tree->items[tree->count++] = (struct tree_row){&rows[at - 1], depth};
        if (links[at].first_child) {
            at = links[at].first_child, depth++;
            continue;
        }
        while (at && !links[at].next)
            at = links[at].parent, depth--;
        at = links[at].next;
    }
    free(links);
    return true;
}
