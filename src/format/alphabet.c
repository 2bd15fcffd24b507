#include "format/alphabet.h"

#include "base/cpu.h"

#if CPU_CAN_BUILD_AVX2
#include <immintrin.h>

CPU_AVX2 SPECIALISED uint64_t members_of(const uint8_t set[16], const char text[32]) {
    __m256i bit_by_sixteen = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0));
    __m256i characters = _mm256_loadu_si256((const __m256i *)text);
    __m256i sixteens = _mm256_and_si256(_mm256_srli_epi16(characters, 4), _mm256_set1_epi8(15));
    __m256i table = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)set));
    __m256i found = _mm256_and_si256(_mm256_shuffle_epi8(table, characters),
                                     _mm256_shuffle_epi8(bit_by_sixteen, sixteens));
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(found, _mm256_setzero_si256()));
}

CPU_AVX2 SPECIALISED uint64_t word_of_members(const uint8_t set[16], const char text[64]) {
    return members_of(set, text) | members_of(set, text + 32) << 32;
}

/* There are at least 64. The last word is read from where the text ends. */
CPU_AVX2 static size_t sort_avx2(const Alphabet *given, const char *text, size_t size,
                                 uint64_t *open) {
    Alphabet alphabet = *given;
    for (size_t count = 0;; count += 64) {
        size_t overlap = size - count < 64 ? 64 - (size - count) : 0;
        uint64_t known = word_of_members(alphabet.known, text + count - overlap) >> overlap;
        uint64_t opens = word_of_members(alphabet.open, text + count - overlap) >> overlap;
        open[count / 64] = opens;
        if (~known || count + 64 == size) {
            size_t last = _tzcnt_u64(~known);
            open[count / 64] = _bzhi_u64(opens, (unsigned)last);
            return count + last;
        }
    }
}
#endif

static uint64_t is_member(const uint8_t set[16], uint8_t character) {
    return (unsigned)set[character % 16] >> character / 16 & 1;
}

size_t alphabet_sort(const Alphabet *alphabet, const char *text, size_t size, uint64_t *open) {
#if CPU_CAN_BUILD_AVX2
    if (size >= 64 && cpu_uses_avx2()) {
        return sort_avx2(alphabet, text, size, open);
    }
#endif
    uint64_t opens = *open = 0;
    size_t count = 0;
    for (; count < size && is_member(alphabet->known, (uint8_t)text[count]); count++) {
        opens = count % 64 ? opens : 0;
        opens |= is_member(alphabet->open, (uint8_t)text[count]) << count % 64;
        open[count / 64] = opens;
    }
    return count;
}
