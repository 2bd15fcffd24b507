/* A canvas as a PNG, with a palette of the inks in use and as few bits to a pixel as they need; or
 * in full colour, where it has a backdrop. */
#include <png.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/png_memory.h"
#include "render/canvas.h"

/* Past this, hard compression costs more time than its bytes are worth. */
enum { MOST_PIXELS_TO_PACK_WELL = 1500000 };

typedef struct {
    Canvas *canvas;
    Buffer *out;
    png_structp png;
    png_infop info;
    uint8_t index_of[INK_COUNT];
    int depth;
    uint8_t *packed; /* one row */
} Encoder;

/* The settings are fixed, so an error is a lack of memory. */
static void on_error(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void on_bytes(png_structp png, png_bytep bytes, size_t size) {
    buffer_append(png_get_io_ptr(png), bytes, size);
}

static void on_flush(png_structp png) {
    (void)png;
}

static size_t pixel_count(const Canvas *canvas) {
    return (size_t)canvas->width * (size_t)canvas->height;
}

static void choose_palette(Encoder *encoder) {
    const Canvas *canvas = encoder->canvas;
    bool used[INK_COUNT] = {0};
    for (const uint8_t *ink = canvas->inks, *end = ink + pixel_count(canvas); ink < end; ink++) {
        used[*ink] = true;
    }
    png_color palette[INK_COUNT];
    int count = 0;
    for (Ink ink = 0; ink < INK_COUNT; ink++) {
        uint32_t colour = ink_colour(ink);
        palette[count] = (png_color){colour >> 16, colour >> 8 & 0xff, colour & 0xff};
        encoder->index_of[ink] = (uint8_t)count;
        count += used[ink];
    }
    encoder->depth = count <= 2 ? 1 : count <= 4 ? 2 : count <= 16 ? 4 : 8;
    png_set_IHDR(encoder->png, encoder->info, (uint32_t)canvas->width, (uint32_t)canvas->height,
                 encoder->depth, PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(encoder->png, encoder->info, palette, count);
}

/* Runs of equal differences are quick to find, and are most of what a drawing has. */
static void choose_full_colour(Encoder *encoder) {
    const Canvas *canvas = encoder->canvas;
    png_set_IHDR(encoder->png, encoder->info, (uint32_t)canvas->width, (uint32_t)canvas->height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(encoder->png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_strategy(encoder->png, Z_RLE);
}

static void colour_row(const Encoder *encoder, size_t y, const uint8_t *inks) {
    enum { PALE_OPACITY = 110 };
    const Canvas *canvas = encoder->canvas;
    const Image *backdrop = canvas->backdrop;
    size_t first = y / (size_t)canvas->scale * (size_t)backdrop->cols;
    uint8_t *out = encoder->packed;
    for (size_t i = first; i < first + (size_t)backdrop->cols; i++) {
        Rgba under = image_pixel(backdrop, i);
        under.alpha = canvas->backdrop_is_pale ? under.alpha * PALE_OPACITY / 255 : under.alpha;
        under = rgba_on_white(under);
        for (int32_t copy = 0; copy < canvas->scale; copy++, inks++) {
            uint32_t colour = *inks == INK_BACKDROP ? 0 : ink_colour(*inks);
            *out++ = *inks == INK_BACKDROP ? under.red : colour >> 16;
            *out++ = *inks == INK_BACKDROP ? under.green : colour >> 8 & 0xff;
            *out++ = *inks == INK_BACKDROP ? under.blue : colour & 0xff;
        }
    }
}

static void pack_row(const Encoder *encoder, const uint8_t *inks, const uint8_t *end) {
    int depth = encoder->depth;
    for (uint8_t *out = encoder->packed; inks < end; out++) {
        unsigned byte = 0;
        for (int shift = 8 - depth; shift >= 0 && inks < end; shift -= depth) {
            byte |= (unsigned)encoder->index_of[*inks++] << shift;
        }
        *out = (uint8_t)byte;
    }
}

static MazedStatus write_rows(Encoder *encoder) {
    Canvas *canvas = encoder->canvas;
    size_t width = (size_t)canvas->width;
    for (size_t y = 0; y < (size_t)canvas->height; y++) {
        const uint8_t *inks = canvas->inks + y * width;
        if (canvas->backdrop) {
            colour_row(encoder, y, inks);
        } else {
            pack_row(encoder, inks, inks + width);
        }
        png_write_row(encoder->png, encoder->packed);
        MazedStatus status = stop_meter_add(&canvas->meter, width);
        if (status != MAZED_OK) {
            return status;
        }
    }
    png_write_end(encoder->png, NULL);
    return MAZED_OK;
}

static MazedStatus encode(Encoder *encoder) {
    png_structp png = encoder->png;
    if (setjmp(png_jmpbuf(png))) {
        return MAZED_NO_MEMORY;
    }
    png_set_write_fn(png, encoder->out, on_bytes, on_flush);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_check_for_invalid_index(png, 0);
    png_set_compression_level(png, pixel_count(encoder->canvas) > MOST_PIXELS_TO_PACK_WELL ? 1 : 6);
    if (encoder->canvas->backdrop) {
        choose_full_colour(encoder);
    } else {
        choose_palette(encoder);
    }
    png_write_info(png, encoder->info);
    return write_rows(encoder);
}

MazedStatus canvas_write_png(Canvas *canvas, Buffer *out) {
    Encoder encoder = {.canvas = canvas, .out = out};
    bool out_of_memory = false;
    encoder.packed = memory_alloc((size_t)canvas->width, canvas->backdrop ? 3 : 1);
    encoder.png =
        png_create_write_struct_2(PNG_LIBPNG_VER_STRING, NULL, on_error, png_memory_stay_quiet,
                                  &out_of_memory, png_memory_alloc, png_memory_free);
    encoder.info = png_create_info_struct(encoder.png);
    MazedStatus status = encoder.packed && encoder.info ? encode(&encoder) : MAZED_NO_MEMORY;
    png_destroy_write_struct(&encoder.png, &encoder.info);
    memory_free(encoder.packed);
    return out_of_memory || out->failed ? MAZED_NO_MEMORY : status;
}
