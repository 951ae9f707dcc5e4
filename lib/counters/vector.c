/* All vector code. */
#include "counters/accumulate.h"

#ifdef __x86_64__

#include <immintrin.h>

#include "base/array.h"
#include "counters/field.h"

#define AVX2 __attribute__((target("avx2")))

/* Below this, turning wrap counts into sums costs more than counting them saves. */
enum { SHORTEST_COUNTED_RUN = 8 };
enum { WRAP_COUNT_REPORT_SIZE = 256, WIDE_COUNTERS = 32 };

/* How often each would-be counter fell from one report to the next. The layout picks the real. */
struct wrap_counts {
    uint32_t words[WRAP_COUNT_REPORT_SIZE / 4]; /* as 32-bit counters */
    uint32_t wide[WIDE_COUNTERS];               /* A0 to A31 as 40-bit counters */
};

/*
 * Reports are read in two strips, each so narrow that its last report and its tallies stay in
 * registers; and in blocks that stay in the first cache from the one strip to the other.
 */
enum { STRIP_VECTORS = 4, BLOCK_REPORTS = 64, HIGH_BYTES_OFFSET = 160 };

/* Eight words each: the low words of A0 to A31, and the rest, some of which overlap. */
static const size_t low_offsets[STRIP_VECTORS] = {16, 48, 80, 112};
static const size_t other_offsets[STRIP_VECTORS + 1] = {0, 144, 176, 208, 224};

AVX2 static inline __m256i load(const void *bytes)
{
    return _mm256_loadu_si256(bytes);
}

/* All ones in each word that did not fall: unsigned "at least" is the cheaper comparison. */
AVX2 static inline __m256i tally_words(__m256i *tally, __m256i *before, const uint8_t *bytes)
{
    __m256i after = load(bytes);
    __m256i kept = _mm256_cmpeq_epi32(_mm256_max_epu32(after, *before), after);
    *tally = _mm256_sub_epi32(*tally, kept);
    *before = after;
    return kept;
}

/* The same for 40-bit counters, a byte each. The high byte decides, and the low word breaks a tie.
 */
AVX2 static inline __m256i wide_kept(const __m256i low_kept[STRIP_VECTORS], __m256i high_before,
                                     __m256i high)
{
    /* Packing works within each half, and so shuffles groups of four. The permute undoes that. */
    __m256i packed = _mm256_packs_epi16(_mm256_packs_epi32(low_kept[0], low_kept[1]),
                                        _mm256_packs_epi32(low_kept[2], low_kept[3]));
    __m256i low = _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    __m256i lost_tie = _mm256_andnot_si256(low, _mm256_cmpeq_epi8(high, high_before));
    return _mm256_andnot_si256(lost_tie,
                               _mm256_cmpeq_epi8(_mm256_max_epu8(high, high_before), high));
}

/* How often each counter did not fall. */
struct tallies {
    __m256i low[LENGTH(low_offsets)], other[LENGTH(other_offsets)];
    uint32_t wide[WIDE_COUNTERS];
};

AVX2 static inline void tally_low_strip(struct tallies *tallies, const uint8_t *previous,
                                        struct report_run block)
{
    __m256i before[STRIP_VECTORS], kept[STRIP_VECTORS];
    __m256i high_before = load(previous + HIGH_BYTES_OFFSET), wide = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (size_t v = 0; v < STRIP_VECTORS; v++)
        before[v] = load(previous + low_offsets[v]);
    for (size_t i = 0; i < block.count; i++) {
#pragma GCC unroll 4
        for (size_t v = 0; v < STRIP_VECTORS; v++)
            kept[v] =
                tally_words(&tallies->low[v], &before[v], report_at(block, i) + low_offsets[v]);
        __m256i high = load(report_at(block, i) + HIGH_BYTES_OFFSET);
        wide = _mm256_sub_epi8(wide, wide_kept(kept, high_before, high));
        high_before = high;
    }
    uint8_t bytes[WIDE_COUNTERS];
    memcpy(bytes, &wide, sizeof bytes);
    for (size_t i = 0; i < WIDE_COUNTERS; i++)
        tallies->wide[i] += bytes[i];
}

AVX2 static inline void tally_other_strip(struct tallies *tallies, const uint8_t *previous,
                                          struct report_run block)
{
    __m256i before[LENGTH(other_offsets)];
#pragma GCC unroll 5
    for (size_t v = 0; v < LENGTH(before); v++)
        before[v] = load(previous + other_offsets[v]);
    for (size_t i = 0; i < block.count; i++)
#pragma GCC unroll 5
        for (size_t v = 0; v < LENGTH(before); v++)
            tally_words(&tallies->other[v], &before[v], report_at(block, i) + other_offsets[v]);
}

AVX2 static inline void store_falls(uint32_t *falls, size_t steps, __m256i kept)
{
    _mm256_storeu_si256((__m256i *)falls, _mm256_sub_epi32(_mm256_set1_epi32((int)steps), kept));
}

AVX2 static void count_wraps(const uint8_t *previous, struct report_run run,
                             struct wrap_counts *wraps)
{
    struct tallies tallies = {0};
    for (size_t done = 0; done < run.count; done += BLOCK_REPORTS) {
        struct report_run block = {report_at(run, done), run.stride,
                                   MIN(run.count - done, BLOCK_REPORTS)};
        tally_low_strip(&tallies, previous, block);
        tally_other_strip(&tallies, previous, block);
        previous = report_at(block, block.count - 1);
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < STRIP_VECTORS; v++) {
        store_falls(&wraps->words[low_offsets[v] / 4], run.count, tallies.low[v]);
        store_falls(&wraps->wide[8 * v], run.count, load(&tallies.wide[8 * v]));
    }
#pragma GCC unroll 5
    for (size_t v = 0; v < LENGTH(other_offsets); v++)
        store_falls(&wraps->words[other_offsets[v] / 4], run.count, tallies.other[v]);
}

/* A sum of steps is the last value less the first, plus one lap for each wrap between them. */
static void add_ends_and_laps(const struct oa_layout *layout, const uint8_t *first,
                              const uint8_t *last, const struct wrap_counts *wraps, uint64_t *slot)
{
    for (const struct field_run *next = layout->runs; next->count; next++) {
        const struct field_run run = *next;
        const uint32_t *laps =
            run.bits == 40 ? &wraps->wide[run.first] : &wraps->words[run.offset / 4];
        for (size_t i = 0; i < run.count; i++)
            *slot++ += field_load(last, &run, i) - field_load(first, &run, i) +
                       ((uint64_t)laps[i] << run.bits);
    }
}

/* field_load() for four counters. */
AVX2 static inline __m256i load_four(const uint8_t *report, const struct field_run *run,
                                     size_t index)
{
    if (run->bits > 40)
        return load(report + run->offset + 8 * index);
    __m256i low =
        _mm256_cvtepu32_epi64(_mm_loadu_si128((const void *)(report + run->offset + 4 * index)));
    if (run->bits < 40)
        return low;
    __m128i high = _mm_cvtsi32_si128((int)load_u32(report + run->high_offset + index));
    return _mm256_or_si256(low, _mm256_slli_epi64(_mm256_cvtepu8_epi64(high), 32));
}

AVX2 static void add_step(const struct oa_layout *layout, const uint8_t *from, const uint8_t *to,
                          uint64_t *slot)
{
    for (const struct field_run *next = layout->runs; next->count; next++) {
        const struct field_run run = *next;
        uint64_t mask = low_bits(run.bits);
        size_t i = 0;
        for (; i + 4 <= run.count; i += 4, slot += 4) {
            __m256i step = _mm256_sub_epi64(load_four(to, &run, i), load_four(from, &run, i));
            step = _mm256_and_si256(step, _mm256_set1_epi64x((int64_t)mask));
            _mm256_storeu_si256((__m256i *)slot, _mm256_add_epi64(load(slot), step));
        }
        for (; i < run.count; i++)
            *slot++ += (field_load(to, &run, i) - field_load(from, &run, i)) & mask;
    }
}

void oa_accumulate_avx2(const struct oa_layout *layout, const uint8_t *previous,
                        struct report_run run, struct counter_sums *sums)
{
    if (run.count >= SHORTEST_COUNTED_RUN && layout->size == WRAP_COUNT_REPORT_SIZE) {
        struct wrap_counts wraps;
        count_wraps(previous, run, &wraps);
        add_ends_and_laps(layout, previous, report_at(run, run.count - 1), &wraps, sums->slots);
        return;
    }
    for (size_t i = 0; i < run.count; i++)
        add_step(layout, i ? report_at(run, i - 1) : previous, report_at(run, i), sums->slots);
}

#endif
