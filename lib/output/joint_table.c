#include "output/joint_table.h"

#include "base/unit.h"

/* A name that an earlier table has on another scale is no match, so no column mixes units. */
static size_t place_of(const struct joint_table *joint, const struct column *column)
{
    ptrdiff_t found = column_find(joint->columns.items, joint->table.column_count, column->name);
    if (found < 0)
        return joint->columns.count;
    const struct unit *own = unit_find(column->unit),
                      *known = unit_find(joint->columns.items[found].unit);
    return own->to_base == known->to_base ? (size_t)found : joint->columns.count;
}

bool joint_table_add(struct joint_table *joint, const struct table *table, column_places *places)
{
    for (size_t i = 0; i < table->column_count; i++) {
        size_t place = place_of(joint, &table->columns[i]);
        if (!array_extend(places, &place, 1) ||
            (place == joint->columns.count &&
             !array_extend(&joint->columns, &table->columns[i], 1)))
            return false;
    }
    joint->table = *table;
    joint->table.columns = joint->columns.items;
    joint->table.column_count = joint->columns.count;
    return array_reserve(&joint->values, joint->columns.count + 1);
}

const struct value *joint_table_place(struct joint_table *joint, const column_places *places,
                                      const struct value *values)
{
    for (size_t i = 0; i < joint->columns.count; i++)
        joint->values.items[i] = value_unknown();
    for (size_t i = 0; values && i < places->count; i++)
        joint->values.items[places->items[i]] = values[i];
    return joint->values.items;
}

void joint_table_free(struct joint_table *joint)
{
    array_free(&joint->columns);
    array_free(&joint->values);
}
