#include "format/picture/decoder.h"

#include "base/memory.h"
#include "mazed/grid.h"

/* Orientations 5 to 8 exchange rows and columns, and then mirror as 1 to 4 do. */
static void orient(Decoding *decoding, int32_t stored_rows, int32_t stored_cols) {
    Image *image = decoding->image;
    bool transposes = decoding->orientation > 4;
    int mirroring = (decoding->orientation - 1) % 4;
    image->rows = transposes ? stored_cols : stored_rows;
    image->cols = transposes ? stored_rows : stored_cols;
    ptrdiff_t across = mirroring == 1 || mirroring == 2 ? -1 : 1;
    ptrdiff_t down = mirroring >= 2 ? -image->cols : image->cols;
    decoding->origin =
        (across < 0 ? image->cols - 1 : 0) + (down < 0 ? -down * (image->rows - 1) : 0);
    decoding->row_stride = transposes ? across : down;
    decoding->col_stride = transposes ? down : across;
}

bool decoding_start(Decoding *decoding, size_t rows, size_t cols) {
    size_t most = decoding->options->max_pixels;
    most = most < MAZED_MAX_CELLS ? most : MAZED_MAX_CELLS;
    if (rows == 0 || cols == 0) {
        return problem_fail(decoding->problem, PROBLEM_EMPTY_MAZE,
                            "The picture has no pixels, so the maze has no cells.");
    }
    if (rows > most / cols) {
        return problem_fail(decoding->problem, PROBLEM_TOO_LARGE,
                            "The picture has %zu rows of %zu pixels, and the limit is %zu cells "
                            "(--max-cells).",
                            rows, cols, most);
    }
    orient(decoding, (int32_t)rows, (int32_t)cols);
    uint8_t *levels = decoding->image->levels = memory_alloc(rows, cols);
    if (!levels) {
        return problem_no_memory(decoding->problem);
    }
    memset(levels, 255, rows * cols);
    return true;
}

bool decoding_reserve(Decoding *decoding, size_t bytes) {
    if (!memory_reserve(bytes)) {
        return problem_no_memory(decoding->problem);
    }
    decoding->reserved += bytes;
    return true;
}

bool decoding_go_on(Decoding *decoding, size_t work) {
    return problem_check(decoding->problem, stop_meter_add(&decoding->meter, work));
}

void decoding_describe_damage(Decoding *decoding, const char *reason) {
    problem_set(decoding->problem, PROBLEM_UNREADABLE_FILE, "This %s is damaged: %s.",
                decoding->format_name, excerpt_of(reason, strlen(reason)).text);
}

static bool is_opaque_grey(Rgba pixel) {
    return pixel.red == pixel.green && pixel.green == pixel.blue && pixel.alpha == 255;
}

void decoding_set_palette(Decoding *decoding, uint8_t index, Rgba colour) {
    decoding->palette[index] = colour;
    decoding->palette_levels[index] = rgba_level(colour);
    decoding->palette_has_colours |= !is_opaque_grey(colour);
}

/* Colours get their memory at the first pixel that needs it: many pictures are grey all through. */
static bool start_colours(Decoding *decoding) {
    Image *image = decoding->image;
    size_t count = image_pixel_count(image);
    Rgba *colours = image->colours = memory_alloc(count, sizeof(Rgba));
    const uint8_t *levels = image->levels;
    for (size_t i = 0; colours && i < count; i++) {
        colours[i] = rgba_grey(levels[i]);
    }
    return colours || problem_no_memory(decoding->problem);
}

/* The pixels are source[indices[i]], or source[i] if there are no indices. */
static inline bool put(Decoding *decoding, PixelRun run, const Rgba *source,
                       const uint8_t *indices) {
    Image *image = decoding->image;
    ptrdiff_t first = decoding->origin + (ptrdiff_t)run.row * decoding->row_stride +
                      (ptrdiff_t)run.first_col * decoding->col_stride;
    ptrdiff_t stride = (ptrdiff_t)run.step * decoding->col_stride;
    ptrdiff_t count = (ptrdiff_t)run.count;
    bool seeks_colour =
        decoding->options->wants_colours && (!indices || decoding->palette_has_colours);
    for (ptrdiff_t i = 0; seeks_colour && !image->colours && i < count; i++) {
        if (!is_opaque_grey(source[indices ? indices[i] : i]) && !start_colours(decoding)) {
            return false;
        }
    }
    uint8_t *levels = image->levels + first;
    for (ptrdiff_t i = 0; i < count; i++) {
        levels[i * stride] = indices ? decoding->palette_levels[indices[i]] : rgba_level(source[i]);
    }
    Rgba *colours = image->colours;
    for (ptrdiff_t i = 0; colours && i < count; i++) {
        colours[first + i * stride] = source[indices ? indices[i] : i];
    }
    return decoding_go_on(decoding, run.count);
}

__attribute__((flatten, nonnull)) bool decoding_put_indices(Decoding *decoding, PixelRun run,
                                                            const uint8_t *indices) {
    return put(decoding, run, decoding->palette, indices);
}

__attribute__((flatten)) bool decoding_put_colours(Decoding *decoding, PixelRun run,
                                                   const Rgba *colours) {
    return put(decoding, run, colours, NULL);
}
