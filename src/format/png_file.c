/* PNG of every colour type and depth, a row at a time. Brightness comes from the stored samples:
 * gamma and colour profiles are skipped, so that a threshold means what a paint program shows. */
#include <png.h>

#include "base/memory.h"
#include "base/png_memory.h"
#include "format/pixels.h"

enum { DEFAULT_THRESHOLD = 127, RGBA = 4 };

typedef struct {
    Reading *reading;
    Span rest;
    png_structp png;
    png_infop info;
    bool is_indexed; /* a sample is then one byte, an index into level_of; else it is RGBA */
    uint8_t level_of[256];
    uint8_t *samples; /* one row, as libpng gives it */
    uint8_t *levels;  /* one row, or all of an interlaced picture */
} Decoder;

static void on_error(png_structp png, png_const_charp message) {
    Decoder *decoder = png_get_error_ptr(png);
    problem_set(decoder->reading->problem, PROBLEM_UNREADABLE_FILE, "This PNG is damaged: %s.",
                excerpt_of(message, strlen(message)).text);
    png_longjmp(png, 1);
}

/* The deadline is watched here too, since a few bytes may inflate to many that are no pixels. */
static void supply(png_structp png, png_bytep out, size_t size) {
    Decoder *decoder = png_get_io_ptr(png);
    if (span_size(decoder->rest) < size) {
        png_error(png, "it is cut short");
    }
    if (!reading_go_on(decoder->reading, size)) {
        png_longjmp(png, 1);
    }
    memcpy(out, decoder->rest.at, size);
    decoder->rest.at += size;
}

/* Luma as in ITU-R BT.601, lying on white. */
static uint8_t level_of(unsigned red, unsigned green, unsigned blue, unsigned alpha) {
    unsigned luma = (299 * red + 587 * green + 114 * blue + 500) / 1000;
    return (uint8_t)((luma * alpha + 255 * (255 - alpha) + 127) / 255);
}

static void tabulate_palette(Decoder *decoder) {
    png_colorp palette = NULL;
    png_bytep alphas = NULL;
    int count = 0;
    int alpha_count = 0;
    png_get_PLTE(decoder->png, decoder->info, &palette, &count);
    png_get_tRNS(decoder->png, decoder->info, &alphas, &alpha_count, NULL);
    for (int i = 0; i < count; i++) {
        decoder->level_of[i] = level_of(palette[i].red, palette[i].green, palette[i].blue,
                                        i < alpha_count ? alphas[i] : 255);
    }
}

static void tabulate_greys(Decoder *decoder, int depth) {
    size_t maximum = ((size_t)1 << depth) - 1;
    for (size_t sample = 0; sample <= maximum; sample++) {
        decoder->level_of[sample] = pixels_level(sample, maximum);
    }
    png_color_16p clear = NULL;
    if (png_get_tRNS(decoder->png, decoder->info, NULL, NULL, &clear) && clear) {
        decoder->level_of[clear->gray & maximum] = 255;
    }
}

static void choose_samples(Decoder *decoder) {
    png_structp png = decoder->png;
    int type = png_get_color_type(png, decoder->info);
    int depth = png_get_bit_depth(png, decoder->info);
    decoder->is_indexed =
        type == PNG_COLOR_TYPE_PALETTE || (type == PNG_COLOR_TYPE_GRAY && depth <= 8);
    png_set_packing(png);
    if (type == PNG_COLOR_TYPE_PALETTE) {
        tabulate_palette(decoder);
    } else if (decoder->is_indexed) {
        tabulate_greys(decoder, depth);
    } else {
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    }
    png_read_update_info(png, decoder->info);
}

/* Reads the next row of samples into every `step`th of the `cols` levels, from `first`. */
static void read_levels(Decoder *decoder, uint8_t *levels, size_t first, size_t step, size_t cols) {
    png_read_row(decoder->png, decoder->samples, NULL);
    const uint8_t *sample = decoder->samples;
    for (size_t col = first; decoder->is_indexed && col < cols; col += step) {
        levels[col] = decoder->level_of[*sample++];
    }
    for (size_t col = first; !decoder->is_indexed && col < cols; col += step, sample += RGBA) {
        levels[col] = level_of(sample[0], sample[1], sample[2], sample[3]);
    }
}

static bool read_interlaced(Decoder *decoder, size_t rows, size_t cols) {
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
        size_t first_col = PNG_PASS_START_COL(pass);
        size_t row_step = PNG_PASS_ROW_OFFSET(pass);
        size_t col_step = PNG_PASS_COL_OFFSET(pass);
        for (size_t row = PNG_PASS_START_ROW(pass); row < rows && first_col < cols;
             row += row_step) {
            read_levels(decoder, decoder->levels + row * cols, first_col, col_step, cols);
            if (!reading_go_on(decoder->reading, cols)) {
                return false;
            }
        }
    }
    return true;
}

static bool read_pixels(Decoder *decoder, size_t rows, size_t cols) {
    bool interlaced = png_get_interlace_type(decoder->png, decoder->info) != PNG_INTERLACE_NONE;
    decoder->samples = memory_alloc(png_get_rowbytes(decoder->png, decoder->info), 1);
    decoder->levels = memory_alloc(interlaced ? rows : 1, cols);
    if (!decoder->samples || !decoder->levels) {
        return problem_no_memory(decoder->reading->problem);
    }
    bool ok = !interlaced || read_interlaced(decoder, rows, cols);
    for (size_t row = 0; ok && row < rows; row++) {
        uint8_t *levels = decoder->levels + (interlaced ? row * cols : 0);
        if (!interlaced) {
            read_levels(decoder, levels, 0, 1, cols);
        }
        ok = pixels_put_row(decoder->reading, (int32_t)row, levels, DEFAULT_THRESHOLD);
    }
    return ok;
}

/* libpng reports errors by a jump to here, so whatever needs freeing lives in the decoder. */
static bool decode(Decoder *decoder) {
    png_structp png = decoder->png;
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_read_fn(png, decoder, supply);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* max_cells is the limit */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, decoder->info);
    size_t rows = png_get_image_height(png, decoder->info);
    size_t cols = png_get_image_width(png, decoder->info);
    if (!pixels_start(decoder->reading, rows, cols)) {
        return false;
    }
    choose_samples(decoder);
    return read_pixels(decoder, rows, cols);
}

bool png_file_read(Reading *reading, Span file) {
    Decoder decoder = {.reading = reading, .rest = file};
    bool out_of_memory = false;
    decoder.png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &decoder, on_error, png_memory_stay_quiet,
                                 &out_of_memory, png_memory_alloc, png_memory_free);
    decoder.info = png_create_info_struct(decoder.png);
    bool ok = decoder.info && decode(&decoder);
    png_destroy_read_struct(&decoder.png, &decoder.info, NULL);
    memory_free(decoder.samples);
    memory_free(decoder.levels);
    if (out_of_memory) {
        return problem_no_memory(reading->problem);
    }
    return ok && pixels_finish(reading);
}
