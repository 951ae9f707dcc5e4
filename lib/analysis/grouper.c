#include "analysis/grouper.h"

bool row_outlet_begin(struct row_outlet *outlet, struct error *error)
{
    if (outlet->has_begun)
        return true;
    outlet->has_begun = true;
    return outlet->sink->begin(outlet->sink, &outlet->result, error);
}

bool row_outlet_send(struct row_outlet *outlet, const struct row *row, struct error *error)
{
    return row_outlet_begin(outlet, error) &&
           outlet->sink->row(outlet->sink, &outlet->result, row, error);
}
