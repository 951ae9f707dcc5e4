#include "output/grid.h"

#include <stdarg.h>
#include <stdint.h>

#include "base/text.h"

enum { GAP = 2, NARROWEST_NAME = 10, NARROWEST_CUT = 16, CUT_MARK_WIDTH = 2 };

/* A name is of little use below the first, and would pad every line beyond the second. */
enum { NAME_WIDTH_WANTED = 44, NAME_WIDTH_MAX = 100 };

/* Before a column that may be dropped, a name gets one of so many parts of a wide line. */
enum { NAME_PARTS = 4 };

enum { DEPTH_SHOWN_MAX = 8 };

struct extent {
    size_t width;      /* 0: the column is left out */
    size_t unit_width; /* of what follows the number in a GRID_QUANTITY, with its space */
    size_t wanted;     /* the width before any was cut */
    size_t indent;     /* the deepest */
    struct elisions *names, own_names; /* of a GRID_NAME */
};

static void add_cell(struct grid *grid, char *text, enum style style, bool spans_line)
{
    struct grid_cell *cell = text ? array_append(&grid->cells) : NULL;
    if (!cell) {
        free(text);
        grid->out_of_memory = true;
        return;
    }
    text_clean(text, strlen(text) + 1, text, SIZE_MAX);
    *cell = (struct grid_cell){text, style, spans_line, 0};
}

void grid_add(struct grid *grid, enum style style, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    add_cell(grid, length < 0 ? NULL : text, style, false);
}

void grid_indent(struct grid *grid, size_t depth)
{
    if (!grid->out_of_memory)
        grid->cells.items[grid->cells.count - 1].indent =
            (uint8_t)(GAP * MIN(depth, DEPTH_SHOWN_MAX));
}

void grid_add_line(struct grid *grid, enum style style, const char *text)
{
    add_cell(grid, strdup(text), style, true);
}

static size_t unit_width(const struct grid_column *column, const char *text)
{
    return column->align == GRID_QUANTITY ? text_width(strchrnul(text, ' ')) : 0;
}

static void measure(const struct grid *grid, struct extent *extents)
{
    size_t place = 0;
    ARRAY_FOREACH (cell, &grid->cells) {
        if (cell->spans_line)
            continue;
        size_t column = place++ % grid->column_count;
        size_t unit = unit_width(&grid->columns[column], cell->text);
        extents[column].unit_width = MAX(extents[column].unit_width, unit);
        extents[column].width =
            MAX(extents[column].width, cell->indent + text_width(cell->text) - unit);
        extents[column].indent = MAX(extents[column].indent, cell->indent);
    }
    for (size_t i = 0; i < grid->column_count; i++) {
        const char *heading = grid->columns[i].heading;
        extents[i].width =
            MAX(extents[i].width + extents[i].unit_width, heading ? text_width(heading) : 0);
        extents[i].wanted = extents[i].width;
        if (grid->columns[i].squeeze == GRID_NAME)
            extents[i].width = MIN(extents[i].width, NAME_WIDTH_MAX);
    }
}

static size_t excess(const struct grid *grid, const struct extent *extents, size_t width)
{
    size_t total = 0;
    for (size_t i = 0; i < grid->column_count; i++)
        total += extents[i].width ? extents[i].width + (total ? GAP : 0) : 0;
    return total - MIN(total, width);
}

/* A name gives up its last columns only once there is nothing left to drop. */
static size_t cuttable(const struct grid *grid, const struct extent *extents, size_t column,
                       size_t narrowest_name)
{
    size_t width = extents[column].width;
    enum grid_squeeze squeeze = grid->columns[column].squeeze;
    size_t narrowest = squeeze == GRID_NAME  ? narrowest_name
                       : squeeze == GRID_CUT ? NARROWEST_CUT
                                             : width;
    return width - MIN(width, narrowest);
}

static void drop(struct grid *grid, struct extent *extents, size_t column)
{
    grid->first_dropped = column;
    do
        extents[column++].width = 0;
    while (column < grid->column_count && grid->columns[column].squeeze == GRID_FOLLOW);
    grid->dropped++;
}

/* Works from the right, and drops a column only where cutting the others is not enough. */
static void squeeze(struct grid *grid, struct extent *extents, size_t width)
{
    size_t slack = 0;
    for (size_t i = grid->column_count; i-- > 0;) {
        size_t over = grid->columns[i].squeeze == GRID_EXTRA ? excess(grid, extents, width) : 0;
        if (over)
            extents[i].width =
                over + NARROWEST_CUT <= extents[i].width ? extents[i].width - over : 0;
        slack += cuttable(grid, extents, i, MAX(NAME_WIDTH_WANTED, width / NAME_PARTS));
    }
    for (size_t i = grid->column_count; i-- > 0;)
        if (grid->columns[i].squeeze == GRID_DROP && excess(grid, extents, width) > slack)
            drop(grid, extents, i);
    for (size_t i = grid->column_count; i-- > 0;)
        extents[i].width -=
            MIN(cuttable(grid, extents, i, NARROWEST_NAME), excess(grid, extents, width));
}

static bool shorten_names(const struct grid *grid, struct extent *extents)
{
    size_t place = 0;
    for (size_t i = 0; i < grid->column_count; i++)
        extents[i].names = i == 0 && grid->names ? grid->names : &extents[i].own_names;
    ARRAY_FOREACH (cell, &grid->cells) {
        if (cell->spans_line)
            continue;
        size_t column = place++ % grid->column_count;
        if (grid->columns[column].squeeze == GRID_NAME &&
            !elisions_add(extents[column].names, cell->text))
            return false;
    }
    for (size_t i = 0; i < grid->column_count; i++)
        if (!elisions_settle(extents[i].names,
                             extents[i].width - (extents[i].width < extents[i].wanted
                                                     ? MIN(extents[i].indent, extents[i].width / 2)
                                                     : 0)))
            return false;
    return true;
}

/* Spaces are owed rather than printed, so that no line ends in them. */
static void print_cell(const struct terminal *terminal, const struct grid_cell *cell, size_t width,
                       size_t indent, size_t *owed)
{
    size_t used = text_width(cell->text);
    bool is_cut = used > width;
    size_t length =
        is_cut ? text_fit(cell->text, width - MIN(width, CUT_MARK_WIDTH)) : strlen(cell->text);
    if (used > 0) {
        fprintf(terminal->out, "%*s", (int)(*owed + indent), "");
        terminal_print(terminal, cell->style, "%.*s%s", (int)length, cell->text,
                       is_cut ? ".." : "");
        *owed = 0;
    }
    *owed += width - (used > 0 ? indent + MIN(used, width) : 0) + GAP;
}

static size_t indent_of(const struct grid_column *column, const struct extent *extent,
                        const char *text)
{
    size_t used = text_width(text) + extent->unit_width - unit_width(column, text);
    return column->align == GRID_LEFT ? 0 : extent->width - MIN(extent->width, used);
}

static void print_headings(const struct grid *grid, const struct extent *extents,
                           const struct terminal *terminal)
{
    size_t owed = 0;
    for (size_t i = 0; i < grid->column_count; i++) {
        struct grid_cell cell = {.text = (char *)grid->columns[i].heading, .style = STYLE_BOLD};
        size_t spare = extents[i].width - MIN(extents[i].width, text_width(cell.text));
        if (extents[i].width)
            print_cell(terminal, &cell, extents[i].width,
                       grid->columns[i].align == GRID_LEFT ? 0 : spare, &owed);
    }
    fputc('\n', terminal->out);
}

/* One that needs more room to stay distinct ends its line, and the row goes on below. */
static void print_name(const struct terminal *terminal, struct grid_cell name, size_t start,
                       size_t width, size_t *owed)
{
    size_t used = name.indent + text_width(name.text);
    print_cell(terminal, &name, MAX(used, width), name.indent, owed);
    if (used <= width)
        return;
    fputc('\n', terminal->out);
    *owed = start + width + GAP;
}

static void print_rows(const struct grid *grid, const struct extent *extents,
                       const struct terminal *terminal)
{
    size_t column = 0, start = 0, owed = 0;
    ARRAY_FOREACH (cell, &grid->cells) {
        const struct extent *extent = &extents[column];
        if (cell->spans_line)
            print_cell(terminal, cell, terminal->width, 0, &owed);
        else if (grid->columns[column].squeeze == GRID_NAME)
            print_name(terminal,
                       (struct grid_cell){(char *)elisions_find(extent->names, cell->text),
                                          .style = cell->style, .indent = cell->indent},
                       start, extent->width, &owed);
        else if (extent->width)
            print_cell(terminal, cell, extent->width,
                       indent_of(&grid->columns[column], extent, cell->text), &owed);
        start += extent->width ? extent->width + GAP : 0;
        if (cell->spans_line || ++column == grid->column_count) {
            fputc('\n', terminal->out);
            column = start = owed = 0;
        }
    }
}

bool grid_print(struct grid *grid, const struct terminal *terminal, struct error *error)
{
    struct extent *extents =
        grid->out_of_memory ? NULL : calloc(grid->column_count, sizeof *extents);
    grid->first_dropped = grid->column_count;
    grid->dropped = 0;
    if (extents) {
        measure(grid, extents);
        squeeze(grid, extents, terminal->width);
    }
    bool printed = extents && shorten_names(grid, extents);
    if (printed && grid->columns[0].heading)
        print_headings(grid, extents, terminal);
    if (printed)
        print_rows(grid, extents, terminal);
    for (size_t i = 0; extents && i < grid->column_count; i++)
        elisions_free(&extents[i].own_names);
    free(extents);
    ARRAY_FOREACH (cell, &grid->cells)
        free(cell->text);
    array_free(&grid->cells);
    return printed || fail_no_memory(error);
}
