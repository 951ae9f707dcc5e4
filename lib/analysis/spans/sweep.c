#include "analysis/spans/sweep.h"

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const struct piece *)left)->start_ns, ((const struct piece *)right)->start_ns);
}

bool pieces_add(piece_list *pieces, const struct piece *piece)
{
    return long_append_to_sort(pieces, by_start, piece);
}

bool pieces_sort(piece_list *pieces)
{
    return long_sort(pieces, by_start);
}

struct open_piece *sweep_open(struct sweep *sweep)
{
    if (!array_reserve(&sweep->open, sweep->open.count + 1))
        return NULL;
    struct piece piece = long_at(sweep->pieces, sweep->next++);
    size_t place = sweep->open.count++;
    for (; place > 0 && sweep_end_at(sweep, (place - 1) / 2) > piece.end_ns;
         place = (place - 1) / 2)
        sweep->open.items[place] = sweep->open.items[(place - 1) / 2];
    sweep->open.items[place] = (struct open_piece){piece, 0};
    return &sweep->open.items[place];
}

struct open_piece sweep_close(struct sweep *sweep)
{
    struct open_piece *heap = sweep->open.items, first = heap[0], last = heap[--sweep->open.count];
    size_t place = 0;
    for (size_t child = 1;; place = child, child = 2 * place + 1) {
        child += sweep_end_at(sweep, child + 1) < sweep_end_at(sweep, child);
        if (sweep_end_at(sweep, child) >= last.piece.end_ns)
            break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return first;
}

bool sweep_pass(struct sweep *sweep, struct piece *piece)
{
    if (sweep_meets_end(sweep)) {
        *piece = sweep_close(sweep).piece;
        return true;
    }
    const struct open_piece *open = sweep_open(sweep);
    if (open)
        *piece = open->piece;
    return open != NULL;
}

void sweep_free(struct sweep *sweep)
{
    array_free(&sweep->open);
    sweep->next = 0;
}
