#include <inttypes.h>
#include <stdio.h>

#include "metrics/set_xml.h"

static void write_attribute(FILE *out, const char *name, const char *text)
{
    if (!text || !*text)
        return;
    fprintf(out, " %s=\"", name);
    while (*text) {
        size_t plain = strcspn(text, "&<\"");
        fwrite(text, 1, plain, out);
        text += plain;
        if (*text)
            fprintf(out, "&#%d;", *text++);
    }
    fputc('"', out);
}

static void write_metric(FILE *out, const struct metric *metric)
{
    fputs("<counter", out);
    write_attribute(out, "symbol_name", metric->column.name);
    write_attribute(out, "name", metric->column.title);
    write_attribute(out, "description", metric->column.description);
    write_attribute(out, "mdapi_group", metric->column.group);
    write_attribute(out, "units", metric->column.unit);
    write_attribute(out, "data_type", metric->is_real ? "float" : "uint64");
    write_attribute(out, "equation", metric->equation);
    write_attribute(out, "availability", metric->availability);
    fputs("/>\n", out);
}

static void write_block(FILE *out, const struct register_block *block)
{
    fputs("<register_config", out);
    write_attribute(out, "type", register_list_names[block->list]);
    write_attribute(out, "availability", block->availability);
    fputs(">\n", out);
    ARRAY_FOREACH (write, &block->writes)
        fprintf(out, "<register address=\"0x%" PRIx32 "\" value=\"0x%" PRIx32 "\"/>\n",
                write->address, write->value);
    fputs("</register_config>\n", out);
}

bool set_write_definition(struct metric_set *set, struct error *error)
{
    free(set->definition);
    set->definition = NULL;
    size_t size;
    FILE *out = open_memstream(&set->definition, &size);
    if (!out)
        return fail_no_memory(error);
    fputs("<set", out);
    write_attribute(out, "symbol_name", set->name);
    write_attribute(out, "name", set->title);
    write_attribute(out, "chipset", set->chipset);
    write_attribute(out, "sampled", set->sampled);
    write_attribute(out, "hw_config_guid", set->guid);
    write_attribute(out, "oa_format", set->unit == OA_UNIT_MEDIA ? MEDIA_OA_FORMAT : NULL);
    fputs(">\n", out);
    ARRAY_FOREACH (metric, &set->metrics)
        write_metric(out, metric);
    ARRAY_FOREACH (block, &set->blocks)
        write_block(out, block);
    fputs("</set>\n", out);
    bool failed = ferror(out);
    if (fclose(out) != 0 || failed)
        return fail_no_memory(error);
    /* What is recorded must be readable again. */
    return size <= SET_SIZE_MAX ||
           fail_input(error, "a set may take at most %d MiB", SET_SIZE_MAX >> 20);
}
