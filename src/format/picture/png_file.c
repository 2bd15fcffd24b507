/* PNG of every colour type and depth, through libpng, a row at a time. */
#include <png.h>

#include "base/memory.h"
#include "base/png_memory.h"
#include "format/picture/decoder.h"

typedef struct {
    Decoding *decoding;
    Span rest;
    png_structp png;
    png_infop info;
    bool is_indexed; /* a pixel is then one byte, an index into the palette; else it is RGBA */
    void *row;
} PngReader;

static void on_error(png_structp png, png_const_charp message) {
    PngReader *reader = png_get_error_ptr(png);
    decoding_fail_as_damaged(reader->decoding, message);
    png_longjmp(png, 1);
}

/* The deadline is watched here too, since a few bytes may inflate to many that are no pixels. */
static void supply(png_structp png, png_bytep out, size_t size) {
    PngReader *reader = png_get_io_ptr(png);
    if (span_size(reader->rest) < size) {
        png_error(png, "it is cut short");
    }
    if (!decoding_go_on(reader->decoding, size)) {
        png_longjmp(png, 1);
    }
    memcpy(out, reader->rest.at, size);
    reader->rest.at += size;
}

static void set_palette(PngReader *reader) {
    png_colorp palette = NULL;
    png_bytep alphas = NULL;
    int count = 0;
    int alpha_count = 0;
    png_get_PLTE(reader->png, reader->info, &palette, &count);
    png_get_tRNS(reader->png, reader->info, &alphas, &alpha_count, NULL);
    for (int i = 0; i <= 255; i++) {
        png_color colour = i < count ? palette[i] : (png_color){0};
        decoding_set_palette(
            reader->decoding, (uint8_t)i,
            (Rgba){colour.red, colour.green, colour.blue, i < alpha_count ? alphas[i] : 255});
    }
}

static void set_greys(PngReader *reader, int depth) {
    size_t maximum = ((size_t)1 << depth) - 1;
    png_color_16p clear = NULL;
    png_get_tRNS(reader->png, reader->info, NULL, NULL, &clear);
    for (size_t sample = 0; sample <= maximum; sample++) {
        uint8_t level = sample_scaled(sample, maximum);
        uint8_t alpha = clear && sample == (clear->gray & maximum) ? 0 : 255;
        decoding_set_palette(reader->decoding, (uint8_t)sample, (Rgba){level, level, level, alpha});
    }
}

static void choose_samples(PngReader *reader) {
    png_structp png = reader->png;
    int type = png_get_color_type(png, reader->info);
    int depth = png_get_bit_depth(png, reader->info);
    reader->is_indexed =
        type == PNG_COLOR_TYPE_PALETTE || (type == PNG_COLOR_TYPE_GRAY && depth <= 8);
    png_set_packing(png);
    if (type == PNG_COLOR_TYPE_PALETTE) {
        set_palette(reader);
    } else if (reader->is_indexed) {
        set_greys(reader, depth);
    } else {
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    }
    png_read_update_info(png, reader->info);
}

/* Reads `run`, and the like of it in every `row_step`th row below. */
static bool read_pass(PngReader *reader, PixelRun run, size_t row_step, size_t rows) {
    bool ok = true;
    for (; ok && run.count > 0 && run.row < rows; run.row += row_step) {
        png_read_row(reader->png, reader->row, NULL);
        ok = reader->is_indexed ? decoding_put_indices(reader->decoding, run, reader->row)
                                : decoding_put_colours(reader->decoding, run, reader->row);
    }
    return ok;
}

static bool read_pixels(PngReader *reader, size_t rows, size_t cols) {
    reader->row = memory_alloc(png_get_rowbytes(reader->png, reader->info), 1);
    bool ok = reader->row || problem_no_memory(reader->decoding->problem);
    if (png_get_interlace_type(reader->png, reader->info) == PNG_INTERLACE_NONE) {
        return ok && read_pass(reader, whole_row(0, cols), 1, rows);
    }
    for (int pass = 0; ok && pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
        PixelRun run = {PNG_PASS_START_ROW(pass), PNG_PASS_START_COL(pass),
                        PNG_PASS_COL_OFFSET(pass), PNG_PASS_COLS(cols, pass)};
        ok = read_pass(reader, run, PNG_PASS_ROW_OFFSET(pass), rows);
    }
    return ok;
}

/* As in browsers, Exif data counts only if it comes before the pixels. */
static bool read_orientation(PngReader *reader) {
    png_uint_32 size = 0;
    png_bytep exif = NULL;
    return !png_get_eXIf_1(reader->png, reader->info, &size, &exif) ||
           decoding_read_exif(reader->decoding, (Span){(char *)exif, (char *)exif + size});
}

/* libpng reports errors by a jump to here, so whatever needs freeing lives in the reader. */
static bool decode(PngReader *reader) {
    png_structp png = reader->png;
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_read_fn(png, reader, supply);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* max_pixels is the limit */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf", 1);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, reader->info);
    size_t rows = png_get_image_height(png, reader->info);
    size_t cols = png_get_image_width(png, reader->info);
    if (!read_orientation(reader) || !decoding_start(reader->decoding, rows, cols)) {
        return false;
    }
    choose_samples(reader);
    return read_pixels(reader, rows, cols);
}

bool png_decode(Decoding *decoding, Span file) {
    PngReader reader = {.decoding = decoding, .rest = file};
    bool out_of_memory = false;
    reader.png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &reader, on_error, png_memory_stay_quiet,
                                 &out_of_memory, png_memory_alloc, png_memory_free);
    reader.info = png_create_info_struct(reader.png);
    bool ok = reader.info && decode(&reader);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    memory_free(reader.row);
    return out_of_memory ? problem_no_memory(decoding->problem) : ok;
}
