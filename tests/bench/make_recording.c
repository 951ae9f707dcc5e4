/* Writes a long recording of RenderBasic, as i915-perf-recorder would, to standard output. */
#include <stdio.h>

#include "base/clock.h"
#include "base/parse.h"
#include "counters/context.h"
#include "recording/writer.h"

enum {
    PERIOD_TICKS = 256,
    CLOCKS_PER_REPORT = 16000,
    REPORTS_PER_CONTEXT = 5000,
    REPORTS_PER_CORRELATION = 75000
};

static const struct model {
    const char *name, *guid;
    uint32_t pci_id;
    uint16_t subslices;
    uint64_t clock_hz;
} models[] = {
    {"tgl", "0fc397c0-4833-492c-9ccd-4929d574d5b8", 0x9a49, 6, 19200000},
    {"dg2", "47b237c5-ed48-465b-b869-0d7ef59a6982", 0x56a0, 32, 38400000},
};

static void put_record(uint32_t type, const void *payload, size_t size)
{
    static const uint8_t zeros[sizeof(uint64_t)];
    size_t padding = -size % sizeof zeros;
    struct record_header header = {.type = type,
                                   .size = (uint16_t)(sizeof header + size + padding)};
    fwrite(&header, sizeof header, 1, stdout);
    fwrite(payload, 1, size, stdout);
    fwrite(zeros, 1, padding, stdout);
}

static void put_header(const struct model *model, const struct oa_layout *layout)
{
    struct igt_device device = {model->clock_hz,
                                model->pci_id,
                                0,
                                300000000,
                                1300000000,
                                0,
                                0,
                                layout->format_ids[DIALECT_I915],
                                "RenderBasic",
                                "",
                                0};
    snprintf(device.set_guid, sizeof device.set_guid, "%s", model->guid);
    struct topology topology = {1, model->subslices, 16, {{0}}};
    memset(topology.eu_masks[0], 0xff, model->subslices * sizeof topology.eu_masks[0][0]);
    uint8_t encoded[TOPOLOGY_ENCODED_MAX];
    put_record(RECORD_IGT_VERSION, &(struct igt_version){IGT_FORMAT_VERSION, 0},
               sizeof(struct igt_version));
    put_record(RECORD_IGT_DEVICE, &device, sizeof device);
    put_record(RECORD_IGT_TOPOLOGY, encoded, topology_encode(&topology, encoded));
}

static void put_correlation(const struct model *model, uint64_t ticks)
{
    struct correlation correlation = {
        .cpu_ns = NS_PER_S + (int64_t)scale_u64(ticks, NS_PER_S, model->clock_hz),
        .engine_ticks = ticks / platform_by_pci_id(model->pci_id)->report_clock_ratio,
    };
    put_record(RECORD_CORRELATION, &correlation, sizeof correlation);
}

/* Every counter grows by a random amount, those that sum over the EUs by far more, and all wrap. */
static void advance(const struct oa_layout *layout, uint64_t *counters, uint8_t *report,
                    uint64_t *seed)
{
    for (const struct field_run *run = layout->runs; run->count; run++) {
        for (size_t i = 0; i < run->count; i++, counters++) {
            size_t number = run->first + i;
            bool sums_eus = run->bank == BANK_A && number >= 7 && number <= 20;
            uint64_t step = (*seed = *seed * 6364136223846793005 + 1442695040888963407) >> 33;
            step %= sums_eus ? 48 * CLOCKS_PER_REPORT : CLOCKS_PER_REPORT;
            *counters += run->bank == BANK_TIME    ? PERIOD_TICKS
                         : run->bank == BANK_CLOCK ? CLOCKS_PER_REPORT
                                                   : step;
            memcpy(report + run->offset + 4 * i, counters, 4);
            if (run->bits == 40)
                report[run->high_offset + i] = (uint8_t)(*counters >> 32);
        }
    }
}

static void put_recording(const struct model *model, uint64_t count)
{
    const struct oa_layout *layout =
        oa_layout_for(platform_by_pci_id(model->pci_id), OA_UNIT_RENDER);
    uint64_t counters[SLOTS_MAX] = {0}, seed = 1;
    put_header(model, layout);
    for (uint64_t n = 0; n < count; n++) {
        if (n % REPORTS_PER_CORRELATION == 0)
            put_correlation(model, counters[SLOT_TIME]);
        uint32_t words[REPORT_SIZE_MAX / 4] = {
            REASON_TIMER | 1 << 16, 0, 0x20 + 0x20 * (uint32_t)(n / REPORTS_PER_CONTEXT % 3)};
        advance(layout, counters, (uint8_t *)words, &seed);
        put_record(RECORD_SAMPLE, words, layout->size);
    }
    put_correlation(model, counters[SLOT_TIME] + PERIOD_TICKS);
}

int main(int argc, char **argv)
{
    struct error error;
    uint64_t count;
    for (size_t i = 0; argc == 3 && i < LENGTH(models); i++) {
        if (strcmp(argv[1], models[i].name) == 0 &&
            parse_count(argv[2], 1, UINT32_MAX, &count, &error)) {
            put_recording(&models[i], count);
            return fflush(stdout) != 0 || ferror(stdout);
        }
    }
    fputs("usage: make_recording tgl|dg2 REPORTS\n", stderr);
    return EXIT_FAILURE;
}
