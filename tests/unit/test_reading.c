#include "recording/reading.h"
#include "unit.h"

enum { FRAME_SIZE = sizeof(struct record_header) + sizeof(struct private_header) };

/* The data of the one record that it was given. */
struct captured_record {
    struct record_sink sink;
    uint8_t data[512];
    size_t size;
};

static bool capture(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    struct captured_record *record = CONTAINER_OF(sink, struct captured_record, sink);
    struct private_header header;
    if (size > sizeof record->data)
        return fail_no_memory(error);
    memcpy(&header, (const uint8_t *)bytes + sizeof(struct record_header), sizeof header);
    record->size = header.length;
    memcpy(record->data, (const uint8_t *)bytes + FRAME_SIZE, record->size);
    return true;
}

static struct captured_record encode_example(void)
{
    struct process_reading process = {
        .pid = 4242,
        .name = "evil\033[2J\xff",
        .user = "ann",
        .container = "web\n",
        .profiled = true,
        .busy_percent = {value_real(0), value_real(12.5)},
        .region_count = 1,
        .memory = {{"vram0", value_integer(UINT64_MAX), value_unknown()}},
    };
    struct reading reading = {
        .start_ns = 123456789012345,
        .end_ns = 123456889012345,
        .gauges =
            {[GAUGE_FREQUENCY] = value_integer(1300000000), [GAUGE_TEMPERATURE] = value_real(-4.5)},
        .throttle_reasons = "pl1,thermal",
        .sensor_count = 2,
        .sensors = {{SENSOR_TEMPERATURE, "vram", value_real(-2)},
                    {SENSOR_FAN_RPM, "fan1", value_integer(900)}},
        .engine_count = 2,
        .engines = {{"render", 1, value_unknown()}, {"video", 2, value_real(50)}},
        .processes = {.items = &process, .count = 1},
    };
    struct captured_record record = {.sink.write = capture};
    CU_ASSERT(record_write_reading(&record.sink, &reading, &(struct error){0}));
    return record;
}

TEST(a_reading_comes_back_as_written_with_clean_names)
{
    struct captured_record record = encode_example();
    struct reading reading = {0};
    REQUIRE(reading_parse(&reading, record.data, record.size, &(struct error){0}));
    CU_ASSERT(reading.start_ns == 123456789012345 && reading.end_ns == 123456889012345);
    CU_ASSERT(reading.gauges[GAUGE_FREQUENCY].integer == 1300000000);
    CU_ASSERT(reading.gauges[GAUGE_TEMPERATURE].real == -4.5);
    CU_ASSERT(!value_known(reading.gauges[GAUGE_GPU_ENERGY]));
    CU_ASSERT_STRING_EQUAL(reading.throttle_reasons, "pl1,thermal");
    CU_ASSERT(!value_known(reading.engines[0].busy_percent));
    CU_ASSERT(reading.engines[1].capacity == 2 && reading.engines[1].busy_percent.real == 50);
    REQUIRE(reading.processes.count == 1);
    const struct process_reading *process = reading.processes.items;
    CU_ASSERT(process->pid == 4242 && process->profiled);
    CU_ASSERT_STRING_EQUAL(process->name, "evil?[2J?");
    CU_ASSERT(value_as_real(process->busy_percent[0]) == 0);
    CU_ASSERT(value_as_real(process->busy_percent[1]) == 12.5);
    CU_ASSERT_STRING_EQUAL(process->user, "ann");
    CU_ASSERT_STRING_EQUAL(process->container, "web?");
    CU_ASSERT(reading.sensor_count == 2 && reading.sensors[0].value.real == -2);
    CU_ASSERT(sensor_named(&reading, SENSOR_FAN_RPM, "fan1")->value.integer == 900);
    CU_ASSERT(process->memory[0].total_bytes.integer == UINT64_MAX);
    CU_ASSERT(!value_known(process->memory[0].resident_bytes));
    array_free(&reading.processes);
}

TEST(a_cut_reading_is_refused_except_where_the_additions_begin)
{
    struct captured_record record = encode_example();
    struct reading reading = {0};
    struct error error;
    size_t accepted = 0;
    for (size_t size = 0; size < record.size; size++) {
        if (reading_parse(&reading, record.data, size, &error)) {
            accepted++;
            CU_ASSERT(reading.processes.count == 1 && reading.sensor_count == 0);
        } else {
            CU_ASSERT(strstr(error.message, "ends too early") != NULL);
        }
    }
    CU_ASSERT(accepted == 1);
    array_free(&reading.processes);
}

TEST(later_gauges_sensors_and_trailing_bytes_are_ignored)
{
    const uint8_t data[] = {1,
                            5,
                            10,
                            GAUGE_COUNT + 1,
                            1,
                            9,
                            [5 + GAUGE_COUNT] = 1,
                            77,
                            0,
                            0,
                            0,
                            1,
                            SENSOR_KIND_COUNT,
                            0,
                            1,
                            5,
                            0xaa,
                            0xbb};
    struct reading reading = {0};
    CU_ASSERT(reading_parse(&reading, data, sizeof data, &(struct error){0}));
    CU_ASSERT(reading.end_ns == 15 && reading.gauges[GAUGE_FREQUENCY].integer == 9);
    CU_ASSERT(reading.sensor_count == 0);
}

TEST(impossible_readings_are_refused_with_the_reason)
{
    static const struct {
        uint8_t data[24];
        const char *reason;
    } cases[] = {
        {{2}, "version 2"},
        {{1, 0, 0, 0, 0, ENGINES_MAX + 1}, "out of range"},
        {{1, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f, 1}, "out of range"},
        {{1, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 2}, "out of range"},
        {{1, 0, 0, 1, 4}, "out of range"},
        {{1, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0xf8, 0x7f}, "not finite"},
        {{1, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0xf0, 0xbf}, "negative"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct reading reading = {0};
        struct error error;
        CU_ASSERT(!reading_parse(&reading, cases[i].data, sizeof cases[i].data, &error) &&
                  strstr(error.message, cases[i].reason));
    }
}
