#include "analysis/analysis.h"
#include "base/clock.h"
#include "counters/context.h"
#include "rows/run.h"
#include "unit.h"

enum { REPORTS = 6, REPORT_SIZE = 256, TICKS_PER_REPORT = 19200, THREADS_PER_REPORT = 7 };

static const char definition[] =
    "<set name='Test' symbol_name='Test' hw_config_guid='0'><counter name='Threads' "
    "symbol_name='Threads' "
    "description='' data_type='uint64' units='threads' equation='A 4 READ'/></set>";

struct memory_sink {
    struct record_sink sink;
    ARRAY(uint8_t) bytes;
    size_t header_end, report_ends[REPORTS];
};

static bool keep_bytes(struct record_sink *sink, const void *bytes, size_t size,
                       struct error *error)
{
    return array_extend(&CONTAINER_OF(sink, struct memory_sink, sink)->bytes, bytes, size) ||
           fail_no_memory(error);
}

static void write_recording(struct memory_sink *file, enum dialect dialect)
{
    struct error error;
    struct metric_set *set = metric_set_parse(definition, strlen(definition), "test", &error);
    struct recording_header header = {
        .streams = {{.gpu = {.platform = platform_by_pci_id(0x9a49), .report_clock_hz = 19200000},
                     .set = set,
                     .dialect = dialect}}};
    header.streams->gpu.topology = (struct topology){1, 1, 8, {{0xff}}};
    header.streams->layout = oa_layout_for(header.streams->gpu.platform, OA_UNIT_RENDER);
    file->sink.write = keep_bytes;
    REQUIRE(set && record_write_header(&file->sink, &header, &error));
    file->header_end = file->bytes.count;
    REQUIRE(
        record_write_correlation(&file->sink, dialect, (struct correlation){NS_PER_S, 0}, &error));
    for (uint32_t i = 0; i < REPORTS; i++) {
        uint32_t words[REPORT_SIZE / 4] = {
            REASON_TIMER, (i + 1) * TICKS_PER_REPORT, [8] = i * THREADS_PER_REPORT, [63] = i % 2};
        REQUIRE(record_write_samples(&file->sink, (uint8_t *)words, 1, REPORT_SIZE, &error));
        file->report_ends[i] = file->bytes.count;
    }
    REQUIRE(record_write_correlation(&file->sink, dialect,
                                     (struct correlation){2 * NS_PER_S, 19200000}, &error));
    REQUIRE(record_write_end(&file->sink, 2 * NS_PER_S, &error));
    metric_set_free(set);
}

/* Feeds the first `size` bytes in pieces of random lengths up to `longest`. */
static enum error_kind analyse(const uint8_t *bytes, size_t size, size_t longest, uint64_t *seed,
                               struct run *run)
{
    struct error error = {0};
    struct analysis *analysis = analysis_new(&(struct analysis_options){0}, run_sink(run), &error);
    REQUIRE(analysis);
    struct record_sink *sink = analysis_sink(analysis);
    bool fed = true;
    for (size_t done = 0, piece; fed && done < size; done += piece) {
        piece = unit_random(seed) % longest + 1;
        piece = MIN(piece, size - done);
        fed = sink->write(sink, bytes + done, piece, &error);
    }
    bool finished = fed && analysis_finish(analysis, &error);
    analysis_free(analysis);
    return finished ? ERROR_NONE : error.kind;
}

static void check_cut(const struct memory_sink *file, size_t cut, size_t longest_piece,
                      uint64_t *seed)
{
    size_t whole_reports = 0;
    while (whole_reports < REPORTS && file->report_ends[whole_reports] <= cut)
        whole_reports++;
    struct run run = {0};
    enum error_kind outcome = analyse(file->bytes.items, cut, longest_piece, seed, &run);
    if (whole_reports < 2) {
        CU_ASSERT_EQUAL(outcome, cut < file->header_end ? ERROR_INPUT : ERROR_MEASURE);
    } else {
        REQUIRE(outcome == ERROR_NONE);
        CU_ASSERT_EQUAL(run.result.capture.reports, whole_reports);
        CU_ASSERT_EQUAL(run.result.total->values[0].integer,
                        (whole_reports - 1) * THREADS_PER_REPORT);
        CU_ASSERT_EQUAL(run.result.capture.complete, cut == file->bytes.count);
        CU_ASSERT_EQUAL(!warnings_find(&run.result.warnings, WARN_INCOMPLETE),
                        cut == file->bytes.count);
    }
    run_free(&run);
}

TEST(a_recording_cut_at_any_byte_decodes_up_to_its_last_whole_record)
{
    uint64_t seed = 1;
    for (enum dialect dialect = 0; dialect < DIALECT_COUNT; dialect++) {
        struct memory_sink file = {0};
        write_recording(&file, dialect);
        for (size_t cut = 0; cut <= file.bytes.count; cut++)
            check_cut(&file, cut, 2 * file.bytes.count, &seed);
        array_free(&file.bytes);
    }
}

TEST(how_the_bytes_arrive_makes_no_difference)
{
    uint64_t seed = 2;
    struct memory_sink file = {0};
    write_recording(&file, DIALECT_I915);
    for (size_t longest_piece = 1; longest_piece < 600; longest_piece++)
        check_cut(&file, file.bytes.count, longest_piece, &seed);
    array_free(&file.bytes);
}
