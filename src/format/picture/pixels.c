/* A pixel is the value 1 where it is bright, and 0 where it is dark. */
#include "format/picture/image.h"
#include "format/readers.h"
#include "grid/grid.h"

static bool suits_a_picture(const Legend *legend) {
    if (legend->values_are_costs || (legend->has_range && legend->max > 1)) {
        return false;
    }
    for (int level = 2; level <= 255; level++) {
        if (legend_names(legend, cell_value_of_number(level))) {
            return false;
        }
    }
    return legend_is_default(legend) || legend->has_range ||
           legend_names(legend, cell_value_of_number(0)) ||
           legend_names(legend, cell_value_of_number(1));
}

static bool pixels_start(Reading *reading, size_t rows, size_t cols) {
    if (!suits_a_picture(reading->options->legend)) {
        return problem_fail(reading->problem, PROBLEM_INVALID_FIELD,
                            "In a picture, `open` and `costs` can name only 1 (a bright pixel) and "
                            "0 (a dark one). Use `threshold` to say how bright that is.");
    }
    return reading_start(reading, rows, cols);
}

static bool pixels_put_row(Reading *reading, int32_t row, const uint8_t *levels,
                           int default_threshold) {
    int threshold = reading->options->threshold;
    threshold = threshold < 0 ? default_threshold : threshold;
    int32_t cols = reading->maze->grid->cols;
    for (int32_t col = 0; col < cols; col += 64) {
        size_t count = cols - col < 64 ? (size_t)(cols - col) : 64;
        uint64_t bright = 0;
        for (size_t i = 0; i < count; i++) {
            bright |= (uint64_t)(*levels++ > threshold) << i;
        }
        if (!builder_put_bits(&reading->builder, (MazedCell){row, col}, &bright, count)) {
            return false;
        }
    }
    return true;
}

/* The cells of the border, clockwise from the top left. */
static MazedCell border_cell(const MazedGrid *grid, int32_t step) {
    int32_t bottom = grid->rows - 1;
    int32_t right = grid->cols - 1;
    if (step < right + bottom) {
        return step < right ? (MazedCell){0, step} : (MazedCell){step - right, right};
    }
    step -= right + bottom;
    return step < right ? (MazedCell){bottom, right - step} : (MazedCell){bottom - step + right, 0};
}

static bool reads_before(MazedCell a, MazedCell b) {
    return a.row < b.row || (a.row == b.row && a.col < b.col);
}

/* A gap is a run of open cells, which may turn a corner; its first in reading order stands for it.
 */
static bool find_two_gaps(const MazedGrid *grid, MazedCell gaps[2]) {
    int32_t length = 2 * (grid->rows + grid->cols - 2);
    int32_t first_wall = 0;
    while (first_wall < length && grid_cell_is_open(grid, border_cell(grid, first_wall))) {
        first_wall++;
    }
    int count = 0;
    bool in_gap = false;
    for (int32_t step = 0; step < length; step++) {
        MazedCell cell = border_cell(grid, (first_wall + step) % length);
        bool is_open = grid_cell_is_open(grid, cell);
        if (is_open && !in_gap && count++ == 2) {
            return false;
        }
        if (is_open && (!in_gap || reads_before(cell, gaps[count - 1]))) {
            gaps[count - 1] = cell;
        }
        in_gap = is_open;
    }
    return count == 2;
}

static bool pixels_finish(Reading *reading) {
    Maze *maze = reading->maze;
    MazedCell gaps[2];
    if (reading->options->source_given || reading->options->destination_given ||
        maze->grid->rows == 1 || maze->grid->cols == 1 || !find_two_gaps(maze->grid, gaps)) {
        return true;
    }
    bool swapped = reads_before(gaps[1], gaps[0]);
    maze->has_source = true;
    maze->source = gaps[swapped];
    return problem_check(reading->problem, cell_list_push(&maze->destinations, gaps[!swapped]));
}

bool picture_read(Reading *reading, Span file) {
    ImageOptions options = {.max_pixels = reading->options->max_cells,
                            .stop = reading->options->stop};
    Image image = {0};
    bool ok = image_decode(file, &options, &image, reading->problem) &&
              pixels_start(reading, (size_t)image.rows, (size_t)image.cols);
    for (int32_t row = 0; ok && row < image.rows; row++) {
        ok = pixels_put_row(reading, row, image.levels + (size_t)row * (size_t)image.cols,
                            image.format == IMAGE_PGM ? 250 : 127);
    }
    image_free(&image);
    return ok && pixels_finish(reading);
}
