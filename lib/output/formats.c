#include "output/formats.h"

#include "base/text.h"

static const struct output_format *const formats[] = {
    &table_format, &json_format,       &jsonl_format, &csv_format,
    &trace_format, &prometheus_format, &html_format,
};

const struct output_format *output_format_find(const char *name, struct error *error)
{
    char names[128] = "";
    for (size_t i = 0; i < LENGTH(formats); i++) {
        if (strcasecmp(formats[i]->name, name) == 0)
            return formats[i];
        text_append(names, sizeof names, "%s%s", i ? ", " : "", formats[i]->name);
    }
    error_set(error, ERROR_INPUT, "there is no format '%s'; choose from %s", name, names);
    return NULL;
}
