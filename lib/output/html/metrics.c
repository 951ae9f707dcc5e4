/* Every metric of the total, under the headings of the set's groups. */
#include "base/key_index.h"
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/phrases.h"
#include "output/table/table.h"
#include "rows/span_metrics.h"

void html_print_measure(FILE *page, const struct result *result, size_t column)
{
    const struct row *total = result->total;
    const struct unit *unit = unit_find(result->total->table->columns[column].unit);
    struct value value = total->values[column];
    struct quantity rate = phrase_rate(result, total, column);
    if (unit->kind == UNIT_PERCENT && value_known(value))
        fprintf(page, "<i class=bar><i style=\"width:%.1f%%\"></i></i>",
                fmin(fmax(value_as_real(value), 0), 100));
    else if (*rate.text)
        markup(page, "<small>%s</small>", rate.text);
}

static void print_metric(FILE *page, const struct result *result, size_t index)
{
    const struct column *column = &result->total->table->columns[index];
    const struct unit *unit = unit_find(column->unit);
    const struct row *total = result->total;
    struct value value = total->values[index];
    markup(page, "<tr%s title=\"%s\"><th>%s<small>%s</small><td>%s",
           value_known(value) && value_as_real(value) != 0 ? "" : " class=nothing",
           column->description, column->name, column->title, quantity_text(value, unit).text);
    if (total->spreads && value_known(total->spreads[index]))
        markup(page, "<small>&plusmn; %s</small>", quantity_text(total->spreads[index], unit).text);
    fputs("<td class=measure>", page);
    html_print_measure(page, result, index);
    fputc('\n', page);
}

/* "EU Array" of "EU Array/Vertex Shader" gets a number; KEY_ABSENT when memory runs out. */
static size_t heading_of(struct key_index *headings, const struct column *column)
{
    return key_index_add(headings, column->group, strcspn(column->group, "/"));
}

/* What only a kernel, call or region has is not unknown in the total, but has no place there. */
static bool is_listed(const struct result *result, size_t column)
{
    return table_lists(result->total, column);
}

bool html_print_metrics(FILE *page, const struct result *result)
{
    struct key_index headings = {0};
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < result->total->table->column_count; i++)
        has_memory = !is_listed(result, i) ||
                     heading_of(&headings, &result->total->table->columns[i]) != KEY_ABSENT;
    if (headings.keys.count)
        markup(page, "<section id=%s><h2>Metrics</h2><div class=groups>",
               html_id(result, "metrics").text);
    for (size_t heading = 0; heading < headings.keys.count; heading++) {
        const char *name = headings.keys.items[heading].bytes;
        markup(page, "<div><h3>%s</h3><table>", *name ? name : "Other");
        for (size_t i = 0; i < result->total->table->column_count; i++)
            if (is_listed(result, i) &&
                heading_of(&headings, &result->total->table->columns[i]) == heading)
                print_metric(page, result, i);
        fputs("</table></div>\n", page);
    }
    fputs(headings.keys.count ? "</div></section>\n" : "", page);
    key_index_free(&headings);
    return has_memory;
}
