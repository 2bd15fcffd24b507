#include "format/vision/tone.h"

#include <stdlib.h>

#include "base/memory.h"
#include "format/vision/geometry.h"

enum {
    SAMPLED_LINES = 48, /* of rows, and of columns */
    SMALLEST_CONTRAST = 12,
    LIGHT_TILES = 32, /* to a side */
    DIMMEST_PAPER = 64,
};

typedef struct {
    size_t counts[256];
    size_t total;
} Histogram;

static void count_level(Histogram *histogram, int level) {
    histogram->counts[level]++;
    histogram->total++;
}

static int percentile(const Histogram *histogram, double percent) {
    int level = 0;
    size_t seen = histogram->counts[0];
    while (level < 255 && (double)seen * 100 <= (double)histogram->total * percent) {
        seen += histogram->counts[++level];
    }
    return level;
}

Rgba tone_margin_colour(const Image *image) {
    Histogram channels[3] = {0};
    size_t cols = (size_t)image->cols;
    for (size_t i = 0; i < SAMPLED_LINES; i++) {
        size_t row_start = i * (size_t)image->rows / SAMPLED_LINES * cols;
        size_t col = i * cols / SAMPLED_LINES;
        const size_t border[] = {col, image_pixel_count(image) - 1 - col, row_start,
                                 row_start + cols - 1};
        for (size_t side = 0; side < 4; side++) {
            Rgba pixel = rgba_on_white(image_pixel(image, border[side]));
            count_level(&channels[0], pixel.red);
            count_level(&channels[1], pixel.green);
            count_level(&channels[2], pixel.blue);
        }
    }
    return (Rgba){percentile(&channels[0], 50), percentile(&channels[1], 50),
                  percentile(&channels[2], 50), 255};
}

static int32_t largest(int32_t a, int32_t b, int32_t c) {
    return larger(a, larger(b, c));
}

static void convert_row(const Image *image, Tone tone, Rgba paper, size_t first, uint8_t *levels) {
    size_t end = first + (size_t)image->cols;
    for (size_t i = first; tone == TONE_NEGATIVE && i < end; i++) {
        levels[i] = 255 - image->levels[i];
    }
    for (size_t i = first; tone != TONE_NEGATIVE && i < end; i++) {
        Rgba pixel = rgba_on_white(image_pixel(image, i));
        levels[i] = tone == TONE_COLOURLESS
                        ? largest(pixel.red, pixel.green, pixel.blue)
                        : 255 - largest(abs(pixel.red - paper.red), abs(pixel.green - paper.green),
                                        abs(pixel.blue - paper.blue));
    }
}

/* The paper's brightness at a corner of the tiles is the greatest within half a tile of it. */
static float gain_at(const Image *image, int32_t tile, int32_t tile_row, int32_t tile_col) {
    Box whole = image_box(image);
    MazedCell corner = box_nearest(&whole, (MazedCell){tile_row * tile, tile_col * tile});
    Box box = box_intersection(box_about(corner, tile / 2), whole);
    int32_t paper = DIMMEST_PAPER;
    for (uint32_t i = 0; i < 128; i++) {
        MazedCell cell = box_sample(box, i);
        paper = larger(paper, image->levels[image_index(image, cell)]);
    }
    return 255.0F / (float)paper;
}

static void even_out_light(Analysis *analysis, const Image *image, uint8_t *levels) {
    int32_t tile = larger(image->rows, image->cols) / LIGHT_TILES + 1;
    float gains[LIGHT_TILES + 1][LIGHT_TILES + 1];
    for (int32_t row = 0; row <= LIGHT_TILES; row++) {
        for (int32_t col = 0; col <= LIGHT_TILES; col++) {
            gains[row][col] = gain_at(image, tile, row, col);
        }
    }
    const uint8_t *level = image->levels;
    for (int32_t row = 0; row < image->rows && analysis_go_on(analysis, image->cols); row++) {
        const float *above = gains[row / tile];
        const float *below = gains[row / tile + 1];
        float down = (float)(row % tile) / (float)tile;
        for (int32_t i = 0; i * tile < image->cols; i++) {
            float gain = above[i] + (below[i] - above[i]) * down;
            float step = (above[i + 1] + (below[i + 1] - above[i + 1]) * down - gain) / (float)tile;
            for (int32_t col = 0; col < smaller(tile, image->cols - i * tile); col++) {
                *levels++ = smaller((int32_t)((float)*level++ * (gain + step * (float)col)), 255);
            }
        }
    }
}

static void smooth(Analysis *analysis, const Image *image, uint8_t *levels) {
    size_t cols = (size_t)image->cols;
    memcpy(levels, image->levels, image_pixel_count(image));
    for (size_t row = 1; row + 1 < (size_t)image->rows && analysis_go_on(analysis, cols); row++) {
        const uint8_t *above = image->levels + (row - 1) * cols;
        int sums[2] = {0}; /* of the last two columns */
        for (size_t col = 0; col < cols; col++) {
            int sum = above[col] + above[col + cols] + above[col + 2 * cols];
            if (col >= 2) {
                levels[row * cols + col - 1] = (uint8_t)((sums[0] + sums[1] + sum) / 9);
            }
            sums[0] = sums[1];
            sums[1] = sum;
        }
    }
}

const uint8_t *tone_levels(Analysis *analysis, const Image *image, Tone tone) {
    if (tone == TONE_BRIGHTNESS) {
        return image->levels;
    }
    uint8_t *levels = analysis_alloc(analysis, image_pixel_count(image), 1);
    if (levels && tone == TONE_EVEN_LIGHT) {
        even_out_light(analysis, image, levels);
    } else if (levels && tone == TONE_SMOOTH) {
        smooth(analysis, image, levels);
    } else if (levels) {
        Rgba paper = tone_margin_colour(image);
        for (int32_t row = 0; row < image->rows && analysis_go_on(analysis, image->cols); row++) {
            convert_row(image, tone, paper, (size_t)row * (size_t)image->cols, levels);
        }
    }
    return levels;
}

void tone_free(const Image *image, const uint8_t *levels) {
    if (levels != image->levels) {
        memory_free((void *)levels);
    }
}

/* Some of a row or a column. */
typedef struct {
    const uint8_t *first;
    size_t step;
    size_t count;
} Line;

static Line sampled_line(const Image *image, const uint8_t *levels, uint32_t index) {
    enum { LONGEST = 8192 };
    size_t cols = (size_t)image->cols;
    MazedCell cell = box_sample(image_box(image), index / 2 + 1);
    return index % 2 ? (Line){levels + cell.col, cols, smaller(image->rows, LONGEST)}
                     : (Line){levels + cell.row * cols, 1, smaller(image->cols, LONGEST)};
}

/* Counts the lows and highs from which the line turns back by `swing` or more. */
static void count_extremes(Line line, int swing, Histogram *lows, Histogram *highs) {
    int low = 255;
    int high = 0;
    int trend = 0;
    for (size_t i = 0; i < line.count; i++) {
        int level = line.first[i * line.step];
        low = smaller(low, level);
        high = larger(high, level);
        if (trend <= 0 && level - low >= swing) {
            count_level(lows, low);
            high = level;
            trend = 1;
        } else if (trend >= 0 && high - level >= swing) {
            count_level(highs, high);
            low = level;
            trend = -1;
        }
    }
}

bool tone_contrast(const Image *image, const uint8_t *levels, Contrast *contrast) {
    Histogram all = {0};
    for (uint32_t index = 0; index < 2 * SAMPLED_LINES; index++) {
        Line line = sampled_line(image, levels, index);
        for (size_t i = 0; i < line.count; i++) {
            count_level(&all, line.first[i * line.step]);
        }
    }
    int range = percentile(&all, 99.9) - percentile(&all, 0.1);
    Histogram lows = {0};
    Histogram highs = {0};
    for (uint32_t index = 0; index < 2 * SAMPLED_LINES; index++) {
        count_extremes(sampled_line(image, levels, index), larger(range / 4, SMALLEST_CONTRAST),
                       &lows, &highs);
    }
    *contrast = (Contrast){.wall = percentile(&lows, 50),
                           .faint_wall = percentile(&lows, 75),
                           .floor = percentile(&highs, 50),
                           .is_uneven = 8 * percentile(&highs, 15) < 7 * percentile(&highs, 85),
                           .is_grainy = lows.total > all.total / 24 &&
                                        percentile(&lows, 50) > percentile(&all, 0.1) + range / 4};
    return lows.total > 0 && highs.total > 0 && contrast->wall < contrast->floor;
}
