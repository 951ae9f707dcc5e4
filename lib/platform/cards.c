#include "platform/cards.h"

#include <stdlib.h>

#include "base/embed.h"
#include "base/tsv.h"

EMBED_TEXT(cards_table, "metrics/cards.tsv");

enum { VENDOR_ID, PCI_ID, GB_PER_S };

void card_settle_bandwidth(struct gpu *gpu, uint64_t chosen)
{
    if (chosen)
        gpu->memory_bandwidth = chosen;
    struct tsv_row row;
    for (const char *cursor = cards_table; !gpu->memory_bandwidth && tsv_next(&cursor, &row);)
        if (strtoul(row.fields[VENDOR_ID], NULL, 16) == gpu->vendor_id &&
            strtoul(row.fields[PCI_ID], NULL, 16) == gpu->pci_id)
            gpu->memory_bandwidth = (uint64_t)(strtod(row.fields[GB_PER_S], NULL) * 1e9);
}
