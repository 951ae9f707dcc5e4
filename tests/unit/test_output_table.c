/* The table of kernels, from rows whose every figure is given. */
#include "base/unit.h"
#include "output/formats.h"
#include "unit.h"

static const struct column columns[] = {
    COLUMN("Spans", "TimeShare", "", "percent", ""),
    COLUMN("Spans", "TotalTime", "", "ns", ""),
    COLUMN("GPU", "MemoryOfPeak", "", "percent", ""),
    COLUMN("GPU", "MatrixOfPeak", "", "percent", ""),
    COLUMN("GPU", "MemoryBytesRead", "", "bytes", ""),
};
static const struct table table = {BY_KERNEL, .columns = columns, .column_count = LENGTH(columns)};

/* NAN is unknown. Both shares have the same uncertainty, and the bytes a tenth of it in MB. */
struct given {
    const char *name, *limit;
    double memory, matrix, uncertainty;
    unsigned int flags;
};

static bool send_given(struct output *output, const struct result *result,
                       const struct given *given)
{
    struct value margin = value_real(given->uncertainty), exact = value_integer(0);
    const struct value values[] = {value_real(25), value_integer(2000000),
                                   value_real(given->memory), value_real(given->matrix),
                                   value_integer(8000000)},
                       uncertainties[] = {exact, exact, margin, margin,
                                          value_real(given->uncertainty * 1e5)};
    const struct row row = {&table,
                            {{{"name", .text = given->name}}, 1},
                            .measured_ns = 2000000,
                            .count = 3,
                            .flags = given->flags,
                            .values = values,
                            .uncertainties = uncertainties,
                            .limit = given->limit};
    return output->sink.row(&output->sink, result, &row, &(struct error){0});
}

/* Runs of spaces become one. The text lasts until the next call. */
static const char *printed(const char *width, const struct given *rows, size_t count)
{
    static char text[4096];
    const struct result result = {
        .set = "Basic", .table = &table, .total = &(struct row){.table = &table}};
    struct error error;
    struct output output = {0};
    FILE *stream = fmemopen(text, sizeof text, "w");
    setenv("COLUMNS", width, 1);
    bool written = stream && output_open(&output, &table_format, NULL, stream, &error) &&
                   output.sink.begin(&output.sink, &result, &error);
    for (size_t i = 0; written && i < count; i++)
        written = send_given(&output, &result, &rows[i]);
    written = written && output.sink.end(&output.sink, &result, &error);
    unsetenv("COLUMNS");
    output_close(&output);
    CU_ASSERT(stream && fclose(stream) == 0 && written);
    char *end = text;
    for (const char *at = text; *at; at++)
        if (*at != ' ' || at[1] != ' ')
            *end++ = *at;
    *end = '\0';
    return text;
}

static const struct given kernels[] = {
    {"library::detail::multiply_matrices<128, library::Tile<float>, true>", "tensor-starved", 45,
     20, 1.2, 0},
    {"add", NULL, 88, 0, 0, 0},
    {"tiny", NULL, NAN, NAN, NAN, 1U << FLAG_SHORT | 1U << FLAG_UNRESOLVED},
};

TEST(a_narrow_table_has_the_peak_of_the_limit_or_else_the_highest)
{
    const char *text = printed("80", kernels, LENGTH(kernels));
    CU_ASSERT(strstr(text, "\nKernel Share Count Total Limit Of peak\n..multiply_matrices") !=
              NULL);
    CU_ASSERT(strstr(text, " 25.0 % 3 2.00 ms starved mat 20+-2%\n") != NULL);
    CU_ASSERT(strstr(text, "\nadd 25.0 % 3 2.00 ms - mem 88%\n") != NULL);
    CU_ASSERT(strstr(text, "\ntiny 25.0 % 3 2.00 ms - - ?\n") != NULL);
    CU_ASSERT(strstr(text, "\n +-: an estimate") && strstr(text, "\n ?: some of its counters"));
}

TEST(a_wide_table_has_every_peak_and_bytes_with_their_rate)
{
    const char *text = printed("240", kernels, LENGTH(kernels));
    CU_ASSERT(
        strstr(text,
               " tensor-starved 45.0 +-1.2 % 20.0 +-1.2 % 8.00 +-0.12 MB 4.00 +-0.06 GB/s ") !=
        NULL);
    CU_ASSERT(strstr(text, " - 88.0 % 0.0 % 8.00 MB 4.00 GB/s ") != NULL);
    CU_ASSERT(strstr(text, " - - - 8.00 +-? MB 4.00 +-? GB/s 0 short,unresolved\n") != NULL);
}

TEST(exact_figures_need_no_legend)
{
    CU_ASSERT_PTR_NULL(strstr(printed("200", &kernels[1], 1), "Legend"));
}

TEST(a_name_that_needs_more_room_gets_a_line_of_its_own)
{
    const struct given twins[] = {
        {.name = "a_name_that_differs_from_the_next_in_letter_case_alone"},
        {.name = "A_name_that_differs_from_the_next_in_letter_case_alone"}};
    const char *text = printed("80", twins, LENGTH(twins));
    CU_ASSERT(
        strstr(text, "\nA_name_that_differs_from_the_next_in_letter_case_alone\n 25.0 % 3 ") !=
        NULL);
}

TEST(an_estimate_never_looks_exact)
{
    const struct unit *bytes = unit_find("bytes");
    CU_ASSERT_STRING_EQUAL(quantity_estimate(value_real(54.9e9), value_real(1), bytes).text,
                           "54.9 +-0.1 GB");
    CU_ASSERT_STRING_EQUAL(quantity_estimate(value_real(0), value_real(3e6), bytes).text,
                           "0.00 +-3.00 MB");
    CU_ASSERT_STRING_EQUAL(quantity_estimate(value_unknown(), value_real(1), bytes).text, "-");
}
