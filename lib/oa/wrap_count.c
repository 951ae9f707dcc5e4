#include "oa/wrap_count.h"

#ifdef __x86_64__

#include <immintrin.h>

#include "base/array.h"

#define AVX2 __attribute__((target("avx2")))

enum { HIGH_BYTES_OFFSET = 160, VECTORS = 9 };

/* Eight words each. The first four are the low words of A0 to A31; some of the rest overlap. */
static const size_t vector_offsets[VECTORS] = {16, 48, 80, 112, 144, 176, 208, 224, 0};

/* Steps in which a counter did not fall: unsigned "at least" is the cheaper comparison. */
struct tallies {
    __m256i words[VECTORS];
    __m256i wide; /* a byte each, so good for 255 steps */
};

AVX2 static inline __m256i load(const uint8_t *bytes)
{
    return _mm256_loadu_si256((const __m256i *)bytes);
}

AVX2 static inline void tally_step(struct tallies *tallies, const uint8_t *from, const uint8_t *to)
{
    __m256i kept[VECTORS];
#pragma GCC unroll 9
    for (size_t i = 0; i < VECTORS; i++) {
        __m256i after = load(to + vector_offsets[i]);
        kept[i] =
            _mm256_cmpeq_epi32(_mm256_max_epu32(after, load(from + vector_offsets[i])), after);
        tallies->words[i] = _mm256_sub_epi32(tallies->words[i], kept[i]);
    }
    /* Packing works within each half, so it shuffles the groups of four; the permute undoes that.
     */
    __m256i packed = _mm256_packs_epi16(_mm256_packs_epi32(kept[0], kept[1]),
                                        _mm256_packs_epi32(kept[2], kept[3]));
    __m256i low_kept =
        _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    /* The high byte decides, and the low word breaks a tie. */
    __m256i high_before = load(from + HIGH_BYTES_OFFSET), high = load(to + HIGH_BYTES_OFFSET);
    __m256i high_kept = _mm256_cmpeq_epi8(_mm256_max_epu8(high, high_before), high);
    __m256i lost_tie = _mm256_andnot_si256(low_kept, _mm256_cmpeq_epi8(high, high_before));
    tallies->wide = _mm256_sub_epi8(tallies->wide, _mm256_andnot_si256(lost_tie, high_kept));
}

AVX2 static void count_with_avx2(const uint8_t *previous, struct report_run run,
                                 struct wrap_counts *wraps)
{
    struct tallies tallies = {0};
    memset(wraps->wide, 0, sizeof wraps->wide);
    for (size_t done = 0; done < run.count; done += UINT8_MAX) {
        size_t steps = MIN(run.count - done, UINT8_MAX);
        tallies.wide = _mm256_setzero_si256();
        for (size_t i = done; i < done + steps; i++) {
            tally_step(&tallies, previous, report_at(run, i));
            previous = report_at(run, i);
        }
        uint8_t kept[WIDE_COUNTERS];
        _mm256_storeu_si256((__m256i *)kept, tallies.wide);
        for (size_t i = 0; i < WIDE_COUNTERS; i++)
            wraps->wide[i] += (uint32_t)steps - kept[i];
    }
#pragma GCC unroll 9
    for (size_t i = 0; i < VECTORS; i++)
        _mm256_storeu_si256((__m256i *)&wraps->words[vector_offsets[i] / 4],
                            _mm256_sub_epi32(_mm256_set1_epi32((int)run.count), tallies.words[i]));
}

bool wrap_count(const uint8_t *previous, struct report_run run, struct wrap_counts *wraps)
{
    if (!__builtin_cpu_supports("avx2"))
        return false;
    count_with_avx2(previous, run, wraps);
    return true;
}

#else

bool wrap_count(const uint8_t *previous, struct report_run run, struct wrap_counts *wraps)
{
    (void)previous, (void)run, (void)wraps;
    return false;
}

#endif
