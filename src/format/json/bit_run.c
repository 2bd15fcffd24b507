#include "format/json/bit_run.h"

#include <string.h>

#include "base/cpu.h"
#include "json/screen.h"

#if CPU_CAN_BUILD_AVX2
#include <immintrin.h>
#endif

enum { LONGEST_STRIDE = 8 };

static uint64_t load_word(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The bits of a word that belong to its first cell, in either byte order. */
static uint64_t first_cell_mask(const BitSpelling *spelling) {
    static const uint8_t ONES[2 * LONGEST_STRIDE] = {255, 255, 255, 255, 255, 255, 255, 255};
    return load_word(spelling->mask) & load_word(ONES + LONGEST_STRIDE - spelling->stride);
}

static bool spells_a_cell(const BitSpelling *spelling, const char *text) {
    return spelling->stride > 0 &&
           ((load_word(text) ^ load_word(spelling->pattern)) & first_cell_mask(spelling)) == 0;
}

static bool learn_spelling(BitSpelling *spelling, const char *text) {
    const char *after = text + (text[1] == '.' && text[2] == '0' ? 3 : 1);
    size_t stride = *after == ',' ? (size_t)(json_skip_space(after + 1) - text) : SIZE_MAX;
    if (stride > LONGEST_STRIDE) {
        return false;
    }
    *spelling = (BitSpelling){.stride = stride};
    for (size_t at = 0; at + stride <= BIT_RUN_WINDOW; at += stride) {
        spelling->pattern[at] = '0';
        spelling->mask[at] = 0xfe;
        spelling->digits |= UINT32_C(1) << at;
    }
    /* By columns, so that the compiler does not make it a call of memcpy() for each cell. */
    for (size_t column = 1; column < stride; column++) {
        for (size_t at = 0; at + stride <= BIT_RUN_WINDOW; at += stride) {
            spelling->pattern[at + column] = (uint8_t)text[column];
            spelling->mask[at + column] = 0xff;
        }
    }
    return true;
}

static size_t read_portable(const BitSpelling *spelling, const char *text, size_t max,
                            uint64_t *bits) {
    uint64_t pattern = load_word(spelling->pattern);
    uint64_t mask = first_cell_mask(spelling);
    uint64_t word = 0;
    size_t count = 0;
    for (; count < max && ((load_word(text) ^ pattern) & mask) == 0; text += spelling->stride) {
        word |= (uint64_t)(*text & 1) << count % 64;
        if (++count % 64 == 0) {
            *bits++ = word;
            word = 0;
        }
    }
    *bits = word;
    return count;
}

#if CPU_CAN_BUILD_AVX2
/* Whole words of a spelling without spaces, the commonest, while they last. Returns their cells. */
CPU_AVX2 static size_t read_tight_words(const BitSpelling *spelling, const char *text, size_t max,
                                        uint64_t *bits) {
    const __m256i pattern = _mm256_loadu_si256((const __m256i *)spelling->pattern);
    const __m256i mask = _mm256_loadu_si256((const __m256i *)spelling->mask);
    size_t count = 0;
    for (; count + 64 <= max; count += 64, text += 128) {
        __m256i differs = _mm256_setzero_si256();
        uint64_t word = 0;
        __builtin_prefetch(text + 2048);
        __builtin_prefetch(text + 2048 + 64);
        UNROLL(4)
        for (size_t i = 0; i < 4; i++) {
            __m256i window = _mm256_loadu_si256((const __m256i *)text + i);
            uint32_t low_bits = (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(window, 7));
            differs = _mm256_or_si256(differs, _mm256_xor_si256(window, pattern));
            word |= (uint64_t)_pext_u32(low_bits, 0x55555555) << 16 * i;
        }
        if (!_mm256_testz_si256(differs, mask)) {
            break;
        }
        *bits++ = word;
    }
    return count;
}

/* Bits past the count are left as they fall. */
CPU_AVX2 static size_t read_avx2(const BitSpelling *spelling, const char *text, size_t max,
                                 uint64_t *bits) {
    const __m256i pattern = _mm256_loadu_si256((const __m256i *)spelling->pattern);
    const __m256i mask = _mm256_loadu_si256((const __m256i *)spelling->mask);
    const uint32_t digits = spelling->digits;
    const size_t window_cells = (size_t)__builtin_popcount(digits);
    const size_t window_bytes = window_cells * spelling->stride;
    size_t count = spelling->stride == 2 ? read_tight_words(spelling, text, max, bits) : 0;
    text += 2 * count;
    bits += count / 64;
    uint64_t word = 0;
    for (;; count += window_cells, text += window_bytes) {
        __m256i window = _mm256_loadu_si256((const __m256i *)text);
        __m256i agrees = _mm256_cmpeq_epi8(_mm256_and_si256(window, mask), pattern);
        uint32_t differs = ~(uint32_t)_mm256_movemask_epi8(agrees);
        uint32_t low_bits = (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(window, 7));
        uint64_t cells = _pext_u32(low_bits, digits);
        size_t filled = count % 64;
        word |= cells << filled;
        if (filled + window_cells >= 64) {
            *bits++ = word;
            word = cells >> (64 - filled);
        }
        if (differs || count + window_cells >= max) {
            *bits = word;
            count += _tzcnt_u32(differs) / (uint32_t)spelling->stride;
            return count < max ? count : max;
        }
    }
}
#endif

size_t bit_run_read(BitSpelling *spelling, const char **text, const char *end, size_t max,
                    uint64_t *bits) {
    if ((**text != '0' && **text != '1') || end - *text <= BIT_RUN_WINDOW ||
        !(spells_a_cell(spelling, *text) || learn_spelling(spelling, *text))) {
        return 0;
    }
    size_t readable = (size_t)(end - *text) - BIT_RUN_WINDOW;
    if (max * spelling->stride > readable) {
        max = readable / spelling->stride;
    }
#if CPU_CAN_BUILD_AVX2
    size_t count = (cpu_uses_avx2() ? read_avx2 : read_portable)(spelling, *text, max, bits);
#else
    size_t count = read_portable(spelling, *text, max, bits);
#endif
    *text += count * spelling->stride;
    return count;
}
