/* An input is one byte that picks the kind of PNG, two that give its size, and then its rows before
 * compression. They are wrapped in valid chunks, since a fuzzer cannot guess checksums. The same
 * input is also tried as raw chunks. */
#include <png.h>

#include "base/array.h"
#include "fuzz/file_fuzzing.h"

enum { PREAMBLE = 3, PALETTE_BYTES = 6 };

static const uint8_t DEPTHS_AND_TYPES[][2] = {{1, 0},  {2, 0}, {4, 0},  {8, 0}, {16, 0},
                                              {1, 3},  {2, 3}, {4, 3},  {8, 3}, {8, 2},
                                              {16, 2}, {8, 4}, {16, 4}, {8, 6}, {16, 6}};

static void on_bytes(png_structp png, png_bytep bytes, size_t size) {
    buffer_append(png_get_io_ptr(png), bytes, size);
}

static void write_chunk(png_structp png, const char *name, const uint8_t *data, size_t size) {
    png_write_chunk(png, (const uint8_t *)name, data, size);
}

/* A zlib stream that holds the rows as they are, in one stored block. */
static void write_rows(png_structp png, const uint8_t *rows, uint16_t size) {
    uint16_t inverse = (uint16_t)~size;
    const uint8_t opening[] = {0x78, 1, 0, size & 0xff, size >> 8, inverse & 0xff, inverse >> 8};
    write_chunk(png, "IDAT", opening, sizeof opening);
    write_chunk(png, "IDAT", rows, size);
    uint32_t low = 1;
    uint32_t high = 0;
    for (size_t i = 0; i < size; i++) {
        low = (low + rows[i]) % 65521;
        high = (high + low) % 65521;
    }
    const uint8_t ending[] = {1, 0, 0, 0xff, 0xff, high >> 8, high & 0xff, low >> 8, low & 0xff};
    write_chunk(png, "IDAT", ending, sizeof ending);
}

static void write_file(const uint8_t *data, size_t size, Buffer *file) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_set_write_fn(png, file, on_bytes, NULL);
    png_write_sig(png);
    const uint8_t *kind = DEPTHS_AND_TYPES[(data[0] & 15) % COUNT_OF(DEPTHS_AND_TYPES)];
    const uint8_t header[] = {0,       0,       0,       data[1], 0, 0,           0,
                              data[2], kind[0], kind[1], 0,       0, data[0] >> 7};
    write_chunk(png, "IHDR", header, sizeof header);
    const uint8_t *last_bytes = data + size - PALETTE_BYTES;
    write_chunk(png, "PLTE", last_bytes, PALETTE_BYTES);
    write_chunk(png, "tRNS", last_bytes, (data[0] >> 4 & 7) % (PALETTE_BYTES + 1));
    write_rows(png, data + PREAMBLE, (uint16_t)(size - PREAMBLE));
    write_chunk(png, "IEND", NULL, 0);
    png_destroy_write_struct(&png, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file("\x89PNG\r\n\x1a\n", data, size);
    if (size >= PALETTE_BYTES) {
        Buffer file = {0};
        write_file(data, size, &file);
        fuzz_file("", file.data, file.size);
        buffer_free(&file);
    }
    return 0;
}
