/* Uncompressed BMP through stb_image, of which only that decoder is compiled.
 *
 * The library sees each file as bands of rows, all under one kind of header. So it needs little
 * memory, the deadline is seen between bands, and two of its faults are never met: it misreads
 * some versions of the header, and takes an index beyond a short palette from its stack. */
#include "base/memory.h"
#include "format/picture/decoder.h"

#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_MALLOC(size) allocate(size)
#define STBI_REALLOC(block, size) memory_resize(block, size, 1)
#define STBI_FREE(block) memory_free(block)

static _Thread_local bool lacked_memory;

static inline void *allocate(size_t size) {
    void *block = memory_alloc(size, 1);
    lacked_memory |= !block;
    return block;
}

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb/stb_image.h>

/* Where the fields lie, in every header but that of OS/2. */
enum {
    AT_DATA_OFFSET = 10,
    AT_HEADER_SIZE = 14,
    AT_WIDTH = 18,
    AT_HEIGHT = 22,
    AT_DEPTH = 28,
    AT_COMPRESSION = 30,
    AT_MASKS = 54,
};

enum {
    OLDEST_HEADER_SIZE = 40,
    HEADER_SIZE = 108, /* version 4 */
    AT_PALETTE = AT_HEADER_SIZE + HEADER_SIZE,
    PALETTE_BYTES = 256 * 4,
    BIT_FIELDS = 3,
    PIXELS_PER_BAND = 1 << 16,
};

typedef struct {
    size_t rows;
    size_t cols;
    bool is_top_down;
    size_t row_bytes;
    const char *data;
    uint8_t head[AT_PALETTE + PALETTE_BYTES];
    size_t head_size;
} Bmp;

static uint32_t get_word(const void *bytes, size_t offset) {
    uint32_t word;
    memcpy(&word, (const char *)bytes + offset, sizeof word);
    return le32toh(word);
}

static void set_word(void *bytes, size_t offset, size_t value) {
    uint32_t word = htole32((uint32_t)value);
    memcpy((char *)bytes + offset, &word, sizeof word);
}

/* `head` is all that stands before the pixels. */
static void restate_header(Span head, size_t header_size, size_t depth, Bmp *bmp) {
    size_t mask_bytes = header_size >= OLDEST_HEADER_SIZE + 16 ? 16 : 12;
    Span palette = {head.at + AT_HEADER_SIZE + header_size, head.end};
    memcpy(bmp->head, head.at, span_size(span_head(head, AT_MASKS + mask_bytes)));
    memcpy(bmp->head + AT_PALETTE, palette.at, span_size(span_head(palette, PALETTE_BYTES)));
    bmp->head_size = AT_PALETTE + (depth < 16 ? PALETTE_BYTES : 0);
    set_word(bmp->head, AT_DATA_OFFSET, bmp->head_size);
    set_word(bmp->head, AT_HEADER_SIZE, HEADER_SIZE);
}

/* The fourth byte of a plain pixel is its opacity, unless it is 0 all over the picture. The library
 * would decide that anew for each band. */
static void state_masks(Bmp *bmp) {
    bool has_alpha = false;
    for (size_t at = 3; !has_alpha && at < bmp->rows * bmp->row_bytes; at += 4) {
        has_alpha = bmp->data[at] != 0;
    }
    const uint32_t masks[] = {0xff0000, 0xff00, 0xff, has_alpha ? 0xff000000 : 0};
    for (size_t i = 0; i < 4; i++) {
        set_word(bmp->head, AT_MASKS + 4 * i, masks[i]);
    }
    set_word(bmp->head, AT_COMPRESSION, BIT_FIELDS);
}

static bool read_header(Decoding *decoding, Span file, Bmp *bmp) {
    if (span_size(file) < AT_MASKS) {
        return decoding_fail_as_damaged(decoding, "it is cut short");
    }
    size_t header_size = get_word(file.at, AT_HEADER_SIZE);
    size_t compression = get_word(file.at, AT_COMPRESSION);
    if (header_size < OLDEST_HEADER_SIZE || (compression != 0 && compression != BIT_FIELDS)) {
        return problem_fail(decoding->problem, PROBLEM_UNREADABLE_FILE,
                            "This BMP is %s, which cannot be read. Save it as a PNG.",
                            header_size < OLDEST_HEADER_SIZE ? "of the OS/2 kind" : "compressed");
    }
    size_t offset = get_word(file.at, AT_DATA_OFFSET);
    size_t depth = get_word(file.at, AT_DEPTH) & 0xffff;
    int64_t height = (int32_t)get_word(file.at, AT_HEIGHT);
    bmp->rows = (size_t)llabs(height);
    bmp->cols = get_word(file.at, AT_WIDTH);
    bmp->is_top_down = height < 0;
    bmp->row_bytes = (bmp->cols * depth + 31) / 32 * 4;
    bool has_known_depth = depth <= 32 && (depth == 1 || depth == 4 || (depth && depth % 8 == 0));
    if (offset < AT_HEADER_SIZE + header_size || !has_known_depth) {
        return decoding_fail_as_damaged(decoding, "its header is invalid");
    }
    if (!decoding_start(decoding, bmp->rows, bmp->cols)) {
        return false;
    }
    if (offset + bmp->rows * bmp->row_bytes > span_size(file)) {
        return decoding_fail_as_damaged(decoding, "it is cut short");
    }
    bmp->data = file.at + offset;
    restate_header((Span){file.at, bmp->data}, header_size, depth, bmp);
    if (depth == 32 && compression != BIT_FIELDS) {
        state_masks(bmp);
    }
    return true;
}

/* `band` has room for the header and the rows. */
static bool read_band(Decoding *decoding, Bmp *bmp, size_t first, size_t rows, uint8_t *band) {
    set_word(bmp->head, AT_HEIGHT, -rows);
    uint8_t *end = mempcpy(mempcpy(band, bmp->head, bmp->head_size),
                           bmp->data + first * bmp->row_bytes, rows * bmp->row_bytes);
    int unused;
    lacked_memory = false;
    Rgba *pixels =
        (Rgba *)stbi_load_from_memory(band, (int)(end - band), &unused, &unused, &unused, 4);
    bool ok =
        pixels || (lacked_memory ? problem_no_memory(decoding->problem)
                                 : decoding_fail_as_damaged(decoding, "its header is invalid"));
    for (size_t i = 0; ok && i < rows; i++) {
        size_t row = bmp->is_top_down ? first + i : bmp->rows - 1 - first - i;
        ok = decoding_put_colours(decoding, whole_row(row, bmp->cols), pixels + i * bmp->cols);
    }
    memory_free(pixels);
    return ok;
}

bool bmp_decode(Decoding *decoding, Span file) {
    Bmp bmp = {0};
    if (!read_header(decoding, file, &bmp)) {
        return false;
    }
    size_t band_rows = PIXELS_PER_BAND / (bmp.cols + 1) + 1;
    uint8_t *band = memory_alloc(bmp.head_size + band_rows * bmp.row_bytes, 1);
    bool ok = band || problem_no_memory(decoding->problem);
    for (size_t first = 0; ok && first < bmp.rows; first += band_rows) {
        ok = read_band(decoding, &bmp, first,
                       bmp.rows - first < band_rows ? bmp.rows - first : band_rows, band);
    }
    memory_free(band);
    return ok;
}
