#include "format/json/packed.h"

#include "base/cpu.h"
#include "base/span.h"
#include "format/json/bit_run.h"
#include "json/screen.h"

#if CPU_CAN_BUILD_AVX2
#include <immintrin.h>
#endif

/* A narrow row takes more room as words than as text, so it is packed only in a small body. */
enum { FEWEST_COLS = 32, SMALL_BODY = 8192, MOST_COLS = 1 << 16, SPARE_WORDS = 2 };

/* A row while it is filled. Its words are zero from `count` on. */
typedef struct {
    uint64_t *words;
    size_t plane_words;
    size_t count;
} Row;

/* A run that ends a plane adds nothing to the word after it. */
static inline void append_bits(const Row *row, size_t plane, uint64_t bits) {
    uint64_t *word = row->words + plane * row->plane_words + row->count / 64;
    word[0] |= bits << row->count % 64;
    word[1] |= bits >> 1 >> (63 - row->count % 64);
}

#if CPU_CAN_BUILD_AVX2
/* A bit for each of 64 bytes. */
typedef struct {
    uint64_t digit, comma, space, one, below_six;
    uint64_t value[4]; /* of the number that ends on this byte */
} Classes;

CPU_AVX2 SPECIALISED uint64_t mask_of(__m256i bytes, int half) {
    return (uint64_t)(uint32_t)_mm256_movemask_epi8(bytes) << 32 * half;
}

CPU_AVX2 SPECIALISED __m256i equals(__m256i bytes, char byte) {
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte));
}

CPU_AVX2 SPECIALISED __m256i at_most(__m256i bytes, char most) {
    return _mm256_cmpeq_epi8(_mm256_min_epu8(bytes, _mm256_set1_epi8(most)), bytes);
}

CPU_AVX2 SPECIALISED void classify(const char *text, int half, Classes *classes) {
    __m256i bytes = _mm256_loadu_si256((const __m256i *)text + half);
    __m256i before = _mm256_loadu_si256((const __m256i *)(text - 1) + half);
    __m256i digits = _mm256_sub_epi8(bytes, _mm256_set1_epi8('0'));
    __m256i values =
        _mm256_add_epi8(digits, _mm256_and_si256(equals(before, '1'), _mm256_set1_epi8(10)));
    classes->digit |= mask_of(at_most(digits, 9), half);
    classes->below_six |= mask_of(at_most(digits, 5), half);
    classes->comma |= mask_of(equals(bytes, ','), half);
    classes->space |= mask_of(equals(bytes, ' '), half);
    classes->one |= mask_of(equals(bytes, '1'), half);
    UNROLL(4)
    for (int k = 0; k < 4; k++) {
        classes->value[k] |= mask_of(_mm256_slli_epi16(values, 7 - k), half);
    }
}

/* Takes up to `max` numbers below 16, each with its comma, and may stop early. */
CPU_AVX2 static const char *take_small_numbers(const char *text, const char *end, size_t max,
                                               Row *row) {
    while (end - text >= 64) {
        Classes is = {0};
        classify(text, 0, &is);
        classify(text, 1, &is);
        uint64_t after_digit = is.digit << 1;
        uint64_t second = is.digit & after_digit;
        uint64_t odd = ~(is.digit | is.comma | is.space) | (is.comma & ~after_digit) |
                       (is.space & after_digit) |
                       (second & (~(is.one << 1 & is.below_six) | second << 1));
        uint64_t commas = _bzhi_u64(is.comma, (unsigned)_tzcnt_u64(odd));
        size_t count = (size_t)__builtin_popcountll(commas);
        if (count == 0 || row->count + count > max) {
            break;
        }
        UNROLL(4)
        for (size_t k = 0; k < 4; k++) {
            append_bits(row, k, _pext_u64(is.value[k], commas >> 1));
        }
        row->count += count;
        text += 64 - _lzcnt_u64(commas);
    }
    return text;
}
#endif

/* Takes what it can in bulk, but never the row's last cell. */
static const char *take_run(const PackedRows *packed, BitSpelling *spelling, const char *text,
                            const char *end, Row *row) {
    if (packed->planes == 1) {
        row->count = bit_run_read(spelling, &text, end, packed->cols - 1, row->words);
        size_t last = row->count / 64;
        row->words[last] &= (UINT64_C(1) << row->count % 64) - 1;
        memset(row->words + last + 1, 0, (row->plane_words - last) * sizeof *row->words);
        return text;
    }
    memset(row->words, 0, (packed->planes * row->plane_words + 1) * sizeof *row->words);
#if CPU_CAN_BUILD_AVX2
    return cpu_uses_avx2() ? take_small_numbers(text, end, packed->cols - 1, row) : text;
#else
    return text;
#endif
}

/* `text` is after the row's bracket. Returns its end, or NULL. */
static const char *pack_row(const PackedRows *packed, BitSpelling *spelling, const char *text,
                            const char *end) {
    Row row = {packed_plane(packed, packed->rows, 0), (packed->cols + 63) / 64, 0};
    text = take_run(packed, spelling, json_skip_space(text), end, &row);
    for (; row.count < packed->cols; row.count++) {
        text = json_skip_space(text);
        if (!is_digit(*text)) {
            return NULL;
        }
        unsigned value = (unsigned)(*text++ - '0');
        value = value == 1 && is_digit(*text) ? 10 + (unsigned)(*text++ - '0') : value;
        text = json_skip_space(text + (text[0] == '.' && text[1] == '0' ? 2 : 0));
        if (value >> packed->planes || *text++ != (row.count + 1 < packed->cols ? ',' : ']')) {
            return NULL;
        }
        for (size_t plane = 0; plane < packed->planes; plane++) {
            append_bits(&row, plane, value >> plane & 1);
        }
    }
    return text;
}

/* `text` is at the first row. */
static const char *pack_rows(JsonParser *parser, const char *text, const char *end,
                             PackedRows *packed) {
    size_t most_rows = (size_t)(end - text) / (2 * packed->cols) + 1;
    size_t words = most_rows * packed->planes * ((packed->cols + 63) / 64) + SPARE_WORDS;
    packed->words = json_parser_alloc(parser, words * sizeof *packed->words);
    BitSpelling spelling = {0};
    StopMeter meter = {.stop = parser->stop};
    while (packed->words && *text == '[' && (text = pack_row(packed, &spelling, text + 1, end)) &&
           stop_meter_add(&meter, packed->cols / 8) == MAZED_OK) {
        packed->rows++;
        text = json_skip_space(text);
        if (*text != ',') {
            return *text == ']' ? text + 1 : NULL;
        }
        text = json_skip_space(text + 1);
    }
    return NULL;
}

const char *packed_read(JsonParser *parser, const char *text, const char *end, PackedRows *packed) {
    text = json_skip_space(text + 1);
    Span first = span_head((Span){text, end}, (size_t)16 * MOST_COLS);
    first.end = *text == '[' ? memchr(text, ']', span_size(first)) : NULL;
    size_t cols = first.end ? span_count(first, ",") + 1 : 0;
    if (cols == 0 || (cols < FEWEST_COLS && end - text > SMALL_BODY) ||
        span_size(first) > 16 * cols || !is_digit(*json_skip_space(text + 1))) {
        return NULL;
    }
    bool is_binary = span_find(first, "23456789") == first.end;
    *packed = (PackedRows){.cols = cols, .planes = is_binary ? 1 : 4};
    const char *after = pack_rows(parser, text, end, packed);
    packed->words = after ? packed->words : NULL;
    return after;
}
