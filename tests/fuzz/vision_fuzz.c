/* An input is a byte for the size of a block of pixels, one for the blocks in a row, and then a
 * byte for each block, which picks its colour. */
#include "format/vision/recognise.h"
#include "fuzz/file_fuzzing.h"

enum { PREAMBLE = 2, MOST_BLOCKS = 400 };

static const Rgba COLOURS[] = {{0, 0, 0, 255},   {255, 255, 255, 255}, {255, 0, 0, 255},
                               {0, 200, 0, 255}, {0, 0, 255, 255},     {160, 160, 160, 255},
                               {0, 0, 0, 0},     {255, 220, 200, 255}};

static Image image_of(const uint8_t *blocks, int32_t rows, int32_t cols, int32_t side) {
    Image image = {.rows = rows * side, .cols = cols * side};
    image.levels = memory_alloc(image_pixel_count(&image), 1);
    image.colours = memory_alloc(image_pixel_count(&image), sizeof(Rgba));
    for (int32_t i = 0; i < image.rows * image.cols; i++) {
        Rgba colour = COLOURS[blocks[i / image.cols / side * cols + i % image.cols / side] % 8];
        image.colours[i] = colour;
        image.levels[i] =
            sample_on_white((3 * colour.red + 6 * colour.green + colour.blue) / 10, colour.alpha);
    }
    return image;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int32_t cols = size > PREAMBLE ? data[1] % 32 + 1 : 1;
    if (size < PREAMBLE + (size_t)cols || size > PREAMBLE + MOST_BLOCKS) {
        return 0;
    }
    size_t memory_before = memory_in_use();
    Image image =
        image_of(data + PREAMBLE, (int32_t)(size - PREAMBLE) / cols, cols, data[0] % 4 + 1);
    Analysis analysis = {0};
    SeenMaze seen = recognise_maze(&analysis, &image, (PixelRules){.threshold = 127});
    require(analysis.deadline.status == MAZED_OK);
    require(seen.ends.kind == ENDS_UNKNOWN || (bitmap_get(&seen.floor, seen.ends.cells[0]) &&
                                               bitmap_get(&seen.floor, seen.ends.cells[1])));
    bitmap_free(&seen.floor);
    buffer_free(&analysis.stack);
    image_free(&image);
    require(memory_in_use() == memory_before);
    return 0;
}
