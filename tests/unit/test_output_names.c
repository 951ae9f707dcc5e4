/* The names of kernels and regions are the user's, and stay text in every format. */
#include "output/formats.h"
#include "unit.h"

/* Whether a row of that name, written in that format, has `expected` in it. */
static bool is_written_as(const struct output_format *format, const char *name,
                          const char *expected)
{
    static const struct column column = {"GpuBusy", "", "", "", "percent", NULL, false};
    const struct value busy = value_real(50);
    const struct table table = {BY_KERNEL, .columns = &column, .column_count = 1};
    const struct row row = {
        &table, {{{"name", .text = name}}, 1}, .end_ns = 1000, .count = 3, .values = &busy};
    const struct result result = {.table = &table, .total = &row};
    char *text = NULL;
    size_t size;
    struct error error;
    struct output output = {0};
    FILE *stream = open_memstream(&text, &size);
    bool written = stream && output_open(&output, format, NULL, stream, &error) &&
                   output.sink.begin(&output.sink, &result, &error) &&
                   output.sink.row(&output.sink, &result, &row, &error) &&
                   output.sink.end(&output.sink, &result, &error);
    output_close(&output);
    bool found = stream && fclose(stream) == 0 && written && strstr(text, expected);
    free(text);
    return found;
}

TEST(each_format_escapes_what_it_must)
{
    const char *name = "f<T>(\"a,b\")\\&%s";
    CU_ASSERT(is_written_as(&csv_format, name, "\n\"f<T>(\"\"a,b\"\")\\&%s\",3,"));
    CU_ASSERT(is_written_as(&json_format, name, "\"f<T>(\\\"a,b\\\")\\\\&%s\",\"count\":3,"));
    CU_ASSERT(is_written_as(&jsonl_format, name, "\"f<T>(\\\"a,b\\\")\\\\&%s\",\"count\":3,"));
    CU_ASSERT(is_written_as(&trace_format, name, "\"name\":\"f<T>(\\\"a,b\\\")\\\\&%s\""));
    CU_ASSERT(is_written_as(&prometheus_format, name, "=\"f<T>(\\\"a,b\\\")\\\\&%s\"} 3\n"));
    CU_ASSERT(is_written_as(&html_format, name, ">f&#60;T&#62;(&#34;a,b&#34;)\\&#38;%s<"));
}

TEST(a_spreadsheet_runs_no_name_as_a_formula)
{
    static const char *const formulas[] = {"=1+1", "+1", "-1", "@SUM(A1)", "  =1"};
    for (size_t i = 0; i < LENGTH(formulas); i++) {
        char field[32];
        snprintf(field, sizeof field, "\n\"'%s\",", formulas[i]);
        CU_ASSERT(is_written_as(&csv_format, formulas[i], field));
    }
    CU_ASSERT(is_written_as(&csv_format, "a=1", "\n\"a=1\","));
}
