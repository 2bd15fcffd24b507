/* Nothing here knows about mazes. It all works on 64 pixels at a time, which is why dilation shifts
 * words instead of measuring each pixel's distance as grid/wall_distance.h does. */
#include "format/vision/bitmap.h"

#include "base/memory.h"
#include "grid/nearest.h"

void *analysis_alloc(Analysis *analysis, size_t count, size_t item_size) {
    if (!deadline_allows(&analysis->deadline, count)) {
        return NULL;
    }
    void *block = memory_zeroed(count, item_size);
    analysis->deadline.status = block ? MAZED_OK : MAZED_NO_MEMORY;
    return block;
}

static size_t word_count(const Bitmap *bitmap) {
    return (size_t)bitmap->rows * bitmap->stride;
}

/* One of two bitmaps may be empty after a failure. */
static size_t common_words(const Bitmap *a, const Bitmap *b) {
    return b->words ? word_count(a) : 0;
}

Bitmap bitmap_new(Analysis *analysis, int32_t rows, int32_t cols) {
    Bitmap bitmap = {rows, cols, ((size_t)cols + 63) / 64, NULL};
    bitmap.words = analysis_alloc(analysis, word_count(&bitmap), sizeof(uint64_t));
    return bitmap.words ? bitmap : (Bitmap){0};
}

Bitmap bitmap_copy(Analysis *analysis, const Bitmap *bitmap) {
    Bitmap copy = bitmap->words ? bitmap_new(analysis, bitmap->rows, bitmap->cols) : (Bitmap){0};
    if (copy.words) {
        memcpy(copy.words, bitmap->words, word_count(&copy) * sizeof(uint64_t));
    }
    return copy;
}

void bitmap_free(Bitmap *bitmap) {
    memory_free(bitmap->words);
    *bitmap = (Bitmap){0};
}

/* The fixed counts let the compiler compare many levels at once. */
static uint64_t dark_bits(const uint8_t levels[64], uint8_t threshold) {
    uint8_t flags[64];
    for (int i = 0; i < 64; i++) {
        flags[i] = levels[i] <= threshold;
    }
    return bits_of_flags(flags);
}

Bitmap bitmap_of_dark(Analysis *analysis, const uint8_t *levels, int32_t rows, int32_t cols,
                      int threshold) {
    Bitmap dark = bitmap_new(analysis, rows, cols);
    for (int32_t row = 0; row < dark.rows && deadline_allows(&analysis->deadline, dark.stride);
         row++) {
        uint64_t *word = bitmap_row(&dark, row);
        for (int32_t left = cols; left >= 64; left -= 64, levels += 64) {
            *word++ = dark_bits(levels, (uint8_t)threshold);
        }
        for (int32_t i = 0; i < cols % 64; i++) {
            *word |= (uint64_t)(*levels++ <= threshold) << i;
        }
    }
    return dark;
}

static Raster raster_of(const Bitmap *bitmap) {
    return (Raster){bitmap->words, 0, (int64_t)bitmap->stride * 64, bitmap_box(bitmap)};
}

bool bitmap_next(const Bitmap *bitmap, MazedCell *cell) {
    Raster raster = raster_of(bitmap);
    for (; cell->row < bitmap->rows; *cell = (MazedCell){cell->row + 1, 0}) {
        cell->col = raster_find(&raster, cell->row, cell->col, bitmap->cols, true);
        if (cell->col < bitmap->cols) {
            return true;
        }
    }
    return false;
}

void bitmap_fill(Bitmap *bitmap, Box box) {
    Raster raster = raster_of(bitmap);
    box = box_intersection(box, raster.box);
    for (int32_t row = box.low.row; row <= box.high.row; row++) {
        raster_put(&raster, (RasterRun){row, box.low.col, box.high.col + 1}, true);
    }
}

bool bitmap_nearest(const Bitmap *bitmap, Box box, MazedCell cell, MazedCell *nearest) {
    Raster raster = raster_of(bitmap);
    raster.box = box_intersection(box, raster.box);
    return nearest_in_raster(&raster, cell, nearest);
}

bool bitmap_has_any(const Bitmap *bitmap, Box box) {
    MazedCell found;
    return bitmap_nearest(bitmap, box, box.low, &found);
}

static void clear_spare_bits(Bitmap *bitmap) {
    Raster raster = raster_of(bitmap);
    for (int32_t row = 0; row < bitmap->rows; row++) {
        raster_put(&raster, (RasterRun){row, bitmap->cols, (int32_t)raster.pitch}, false);
    }
}

void bitmap_invert(Bitmap *bitmap) {
    for (size_t i = 0, count = word_count(bitmap); i < count; i++) {
        bitmap->words[i] = ~bitmap->words[i];
    }
    clear_spare_bits(bitmap);
}

void bitmap_unite(Bitmap *bitmap, const Bitmap *other) {
    for (size_t i = 0, count = common_words(bitmap, other); i < count; i++) {
        bitmap->words[i] |= other->words[i];
    }
}

void bitmap_intersect(Bitmap *bitmap, const Bitmap *other) {
    for (size_t i = 0, count = common_words(bitmap, other); i < count; i++) {
        bitmap->words[i] &= other->words[i];
    }
}

void bitmap_subtract(Bitmap *bitmap, const Bitmap *other) {
    for (size_t i = 0, count = common_words(bitmap, other); i < count; i++) {
        bitmap->words[i] &= ~other->words[i];
    }
}

size_t bitmap_count(const Bitmap *bitmap) {
    size_t count = 0;
    for (size_t i = 0; i < word_count(bitmap); i++) {
        count += (size_t)__builtin_popcountll(bitmap->words[i]);
    }
    return count;
}

MazedCell bitmap_centroid(const Bitmap *bitmap) {
    Raster raster = raster_of(bitmap);
    double area = 0;
    double rows = 0;
    double cols = 0;
    for (MazedCell cell = {0}; bitmap_next(bitmap, &cell);) {
        int32_t end = raster_find(&raster, cell.row, cell.col, bitmap->cols, false);
        double length = end - cell.col;
        area += length;
        rows += length * cell.row;
        cols += length * (cell.col + end - 1) / 2;
        cell.col = end;
    }
    return (MazedCell){(int32_t)(rows / fmax(area, 1)), (int32_t)(cols / fmax(area, 1))};
}

/* The 64 pixels from any cell on. */
static inline uint64_t bits_at(const Bitmap *bitmap, int32_t row, int32_t col) {
    if (row < 0 || row >= bitmap->rows) {
        return 0;
    }
    const uint64_t *words = bitmap_row(bitmap, row);
    size_t word = (size_t)(col >> 6); /* huge before the first */
    uint64_t low = word < bitmap->stride ? words[word] : 0;
    uint64_t high = word + 1 < bitmap->stride ? words[word + 1] : 0;
    return low >> (col & 63) | high << 1 << (63 - (col & 63));
}

size_t bitmap_perimeter(const Bitmap *bitmap) {
    size_t sides = 0;
    for (int32_t row = 0; row < bitmap->rows; row++) {
        for (int32_t col = 0; col < bitmap->cols; col += 64) {
            uint64_t bits = bits_at(bitmap, row, col);
            sides += (size_t)(__builtin_popcountll(bits & ~bits_at(bitmap, row - 1, col)) +
                              __builtin_popcountll(bits & ~bits_at(bitmap, row, col - 1)));
        }
    }
    return 2 * sides;
}

Bitmap bitmap_rim(Analysis *analysis, const Bitmap *bitmap) {
    Bitmap rim = bitmap_copy(analysis, bitmap);
    for (int32_t row = 0; row < rim.rows; row++) {
        for (int32_t col = 0; col < rim.cols; col += 64) {
            bitmap_row(&rim, row)[col >> 6] &=
                ~(bits_at(bitmap, row - 1, col) & bits_at(bitmap, row + 1, col) &
                  bits_at(bitmap, row, col - 1) & bits_at(bitmap, row, col + 1));
        }
    }
    return rim;
}

void bitmap_bridge(Analysis *analysis, Bitmap *bitmap) {
    Bitmap before = bitmap_copy(analysis, bitmap);
    for (int32_t row = 0; row < before.rows; row++) {
        for (int32_t col = 0; col < before.cols; col += 64) {
            uint64_t near[3][3];
            for (int i = 0; i < 9; i++) {
                near[i / 3][i % 3] = bits_at(&before, row + i / 3 - 1, col + i % 3 - 1);
            }
            uint64_t across = (near[0][0] | near[1][0] | near[2][0]) &
                              (near[0][2] | near[1][2] | near[2][2]) & ~(near[0][1] | near[2][1]);
            uint64_t down = (near[0][0] | near[0][1] | near[0][2]) &
                            (near[2][0] | near[2][1] | near[2][2]) & ~(near[1][0] | near[1][2]);
            bitmap_row(bitmap, row)[col >> 6] |= across | down;
        }
    }
    bitmap_free(&before);
}

/* Adds the pixels of `from`, moved down and to the right. */
static void add_moved(Analysis *analysis, Bitmap *bitmap, const Bitmap *from, int32_t down,
                      int32_t right) {
    Bitmap source = *from; /* a local, which the writes below cannot alias */
    for (int32_t row = 0;
         row < bitmap->rows && deadline_allows(&analysis->deadline, bitmap->stride); row++) {
        uint64_t *word = bitmap_row(bitmap, row);
        for (int32_t col = 0; col < bitmap->cols; col += 64) {
            *word++ |= bits_at(&source, row - down, col - right);
        }
    }
    clear_spare_bits(bitmap);
}

/* By a line of `reach` steps to either side, whose length triples in each round. */
static void dilate_along(Analysis *analysis, Bitmap *bitmap, int down, int right, int32_t reach) {
    for (int32_t done = 0, more; done < reach; done += more) {
        more = smaller(2 * done + 1, reach - done);
        Bitmap before = bitmap_copy(analysis, bitmap);
        add_moved(analysis, bitmap, &before, down * more, right * more);
        add_moved(analysis, bitmap, &before, -down * more, -right * more);
        bitmap_free(&before);
    }
}

/* An octagon is the sum of four lines. Its level and upright sides are at least `radius` long, so
 * it does not bulge into a gap of that width in such a wall. */
void bitmap_dilate(Analysis *analysis, Bitmap *bitmap, int32_t radius) {
    int32_t slanted = radius / 4;
    dilate_along(analysis, bitmap, 0, 1, radius - 2 * slanted);
    dilate_along(analysis, bitmap, 1, 0, radius - 2 * slanted);
    dilate_along(analysis, bitmap, 1, 1, slanted);
    dilate_along(analysis, bitmap, 1, -1, slanted);
}

void bitmap_close(Analysis *analysis, Bitmap *bitmap, int32_t radius, bool from_outside) {
    int32_t pad = radius + 1;
    Bitmap centres = bitmap_new(analysis, bitmap->rows + 2 * pad, bitmap->cols + 2 * pad);
    add_moved(analysis, &centres, bitmap, pad, pad);
    bitmap_dilate(analysis, &centres, radius);
    bitmap_invert(&centres);
    if (from_outside) {
        Bitmap reached = bitmap_new(analysis, centres.rows, centres.cols);
        bitmap_take_region(analysis, &centres, (MazedCell){0, 0}, JOIN_SIDES, &reached);
        bitmap_free(&centres);
        centres = reached;
    }
    bitmap_dilate(analysis, &centres, radius);
    bitmap_invert(&centres);
    add_moved(analysis, bitmap, &centres, -pad, -pad);
    bitmap_free(&centres);
}

Region bitmap_take_region(Analysis *analysis, Bitmap *bitmap, MazedCell seed, Joining joining,
                          Bitmap *into) {
    Region region = {.seed = seed, .box = {seed, seed}};
    if (analysis->deadline.status == MAZED_OK) {
        Raster raster = raster_of(bitmap);
        Raster taken = raster_of(into ? into : bitmap);
        FloodFill fill = {joining, into ? &taken : NULL, &analysis->stack,
                          &analysis->deadline.meter};
        analysis->deadline.status = raster_take_region(&raster, seed, fill, &region);
    }
    return region;
}

Regions bitmap_keep_regions(Analysis *analysis, Bitmap *bitmap, Joining joining, size_t min_area) {
    Buffer list = {0};
    Bitmap unseen = bitmap_copy(analysis, bitmap);
    for (MazedCell seed = {0};
         analysis->deadline.status == MAZED_OK && bitmap_next(&unseen, &seed);) {
        Region region = bitmap_take_region(analysis, &unseen, seed, joining, NULL);
        if (region.area < min_area) {
            bitmap_take_region(analysis, bitmap, seed, joining, NULL);
        } else {
            buffer_append(&list, &region, sizeof region);
        }
    }
    bitmap_free(&unseen);
    analysis->deadline.status = list.failed ? MAZED_NO_MEMORY : analysis->deadline.status;
    size_t count = analysis->deadline.status == MAZED_OK ? list.size / sizeof(Region) : 0;
    return (Regions){(const Region *)list.data, count, list};
}
