/* Metrics as heights on a timeline, where neighbouring rows may have measured unequal times. */
#pragma once

#include "base/clock.h"
#include "base/unit.h"
#include "rows/row.h"

/* A row's times and energies say what its percentages and powers do, so they need asking for. */
static inline bool level_is_wanted(const struct table *table, size_t column)
{
    const struct unit *unit = unit_find(table->columns[column].unit);
    return table->columns_were_chosen || unit_has_rate(unit) || !unit_adds_up(unit);
}

/* The value in its own unit; for a count, for each second measured. */
static inline struct value level_of(const struct row *row, size_t column, const struct unit *unit)
{
    if (!unit_has_rate(unit))
        return row->values[column];
    return value_real(value_as_real(row->values[column]) * (double)NS_PER_S /
                      (double)row->measured_ns);
}
