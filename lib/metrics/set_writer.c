#include <inttypes.h>
#include <stdio.h>

#include "metrics/set_xml.h"

static void write_attribute(FILE *stream, const char *name, const char *text)
{
    if (!text || !*text)
        return;
    fprintf(stream, " %s=\"", name);
    while (*text) {
        size_t plain = strcspn(text, "&<\"");
        fwrite(text, 1, plain, stream);
        text += plain;
        if (*text)
            fprintf(stream, "&#%d;", *text++);
    }
    fputc('"', stream);
}

static void write_metric(FILE *stream, const struct metric *metric)
{
    fputs("<counter", stream);
    write_attribute(stream, "symbol_name", metric->column.name);
    write_attribute(stream, "name", metric->column.title);
    write_attribute(stream, "description", metric->column.description);
    write_attribute(stream, "mdapi_group", metric->column.group);
    write_attribute(stream, "units", metric->column.unit);
    write_attribute(stream, "data_type", metric->is_real ? "float" : "uint64");
    write_attribute(stream, "equation", metric->equation);
    write_attribute(stream, "availability", metric->availability);
    fputs("/>\n", stream);
}

static void write_block(FILE *stream, const struct register_block *block)
{
    fputs("<register_config", stream);
    write_attribute(stream, "type", register_list_names[block->list]);
    write_attribute(stream, "availability", block->availability);
    fputs(">\n", stream);
    ARRAY_FOREACH (write, &block->writes)
        fprintf(stream, "<register address=\"0x%" PRIx32 "\" value=\"0x%" PRIx32 "\"/>\n",
                write->address, write->value);
    fputs("</register_config>\n", stream);
}

bool set_write_definition(struct metric_set *set, struct error *error)
{
    free(set->definition);
    set->definition = NULL;
    size_t size;
    FILE *stream = open_memstream(&set->definition, &size);
    if (!stream)
        return fail_no_memory(error);
    fputs("<set", stream);
    write_attribute(stream, "symbol_name", set->name);
    write_attribute(stream, "name", set->title);
    write_attribute(stream, "chipset", set->chipset);
    write_attribute(stream, "sampled", set->sampled);
    write_attribute(stream, "hw_config_guid", set->guid);
    write_attribute(stream, "oa_format", set->unit == OA_UNIT_MEDIA ? MEDIA_OA_FORMAT : NULL);
    fputs(">\n", stream);
    ARRAY_FOREACH (metric, &set->metrics)
        write_metric(stream, metric);
    ARRAY_FOREACH (block, &set->blocks)
        write_block(stream, block);
    fputs("</set>\n", stream);
    bool failed = ferror(stream);
    if (fclose(stream) != 0 || failed)
        return fail_no_memory(error);
    /* What is recorded must be readable again. */
    return size <= SET_SIZE_MAX ||
           fail_input(error, "a set may take at most %d MiB", SET_SIZE_MAX >> 20);
}
