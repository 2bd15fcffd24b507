#include "format/vision/bitmap.h"

#include <stdlib.h>

#include "format/vision/geometry.h"
#include "support/random.h"
#include "support/suite.h"

#define FOR_EACH_PIXEL(cell, box)                                                                  \
    for (MazedCell cell = (box).low; (cell).row <= (box).high.row; (cell).row++)                   \
        for ((cell).col = (box).low.col; (cell).col <= (box).high.col; (cell).col++)

static bool are_equal(const Bitmap *a, const Bitmap *b) {
    return !memcmp(a->words, b->words, (size_t)a->rows * a->stride * sizeof *a->words);
}

static Bitmap random_bitmap(Analysis *analysis, Random *random, int percent) {
    uint8_t levels[20 * 140];
    for (size_t i = 0; i < sizeof levels; i++) {
        levels[i] = random_chance(random, percent) ? 127 : 128;
    }
    int32_t cols = random_between(random, 1, 140);
    Bitmap bitmap = bitmap_of_dark(analysis, levels, random_between(random, 1, 20), cols, 127);
    FOR_EACH_PIXEL(cell, bitmap_box(&bitmap)) {
        REQUIRE(bitmap_get(&bitmap, cell) == (levels[cell.row * cols + cell.col] == 127), "dark");
    }
    return bitmap;
}

static bool is_in_octagon(MazedCell centre, int32_t radius, MazedCell cell) {
    return abs(cell.row - centre.row) + abs(cell.col - centre.col) <= 2 * (radius - radius / 4);
}

START_TEST(a_closing_is_what_no_octagon_covers) {
    Random random = {1};
    for (int round = 0; round < 20; round++) {
        Analysis analysis = {0};
        int32_t radius = random_between(&random, 1, 9);
        Bitmap bitmap = random_bitmap(&analysis, &random, radius < 3 ? 10 : 1);
        Bitmap expected = bitmap_new(&analysis, bitmap.rows, bitmap.cols);
        bitmap_invert(&expected);
        FOR_EACH_PIXEL(centre, box_grown(bitmap_box(&bitmap), radius)) {
            bool fits = true;
            FOR_EACH_PIXEL(cell, box_about(centre, radius)) {
                fits &= !is_in_octagon(centre, radius, cell) || !bitmap_get(&bitmap, cell);
            }
            FOR_EACH_PIXEL(cell, box_about(centre, fits ? radius : -1)) {
                bitmap_put(&expected, cell,
                           bitmap_get(&expected, cell) && !is_in_octagon(centre, radius, cell));
            }
        }
        bitmap_close(&analysis, &bitmap, radius, false);
        ck_assert_msg(are_equal(&bitmap, &expected), "radius %d", radius);
        bitmap_free(&bitmap);
        bitmap_free(&expected);
    }
}
END_TEST

/* Spreads `region` over `bitmap` until nothing changes. */
static void grow_plainly(const Bitmap *bitmap, Joining joining, Bitmap *region) {
    for (size_t before = 0; before != bitmap_count(region);) {
        before = bitmap_count(region);
        FOR_EACH_PIXEL(cell, bitmap_box(bitmap)) {
            FOR_EACH_PIXEL(next, box_about(cell, bitmap_get(region, cell) ? 1 : -1)) {
                if (joining == JOIN_CORNERS || next.row == cell.row || next.col == cell.col) {
                    bitmap_put(region, next, bitmap_get(bitmap, next));
                }
            }
        }
    }
}

START_TEST(regions_and_nearest_pixels_are_those_of_a_plain_search) {
    Random random = {2};
    for (int round = 0; round < 60; round++) {
        Analysis analysis = {0};
        Bitmap bitmap = random_bitmap(&analysis, &random, round % 3 ? 55 : 97);
        MazedCell from = box_sample(bitmap_box(&bitmap), (uint32_t)round);
        MazedCell seed = from;
        bool is_found = bitmap_nearest(&bitmap, bitmap_box(&bitmap), from, &seed);
        ck_assert(is_found == (bitmap_count(&bitmap) > 0) && is_found == bitmap_get(&bitmap, seed));
        FOR_EACH_PIXEL(cell, bitmap_box(&bitmap)) {
            REQUIRE(!bitmap_get(&bitmap, cell) ||
                        pixel_distance(from, cell) >= pixel_distance(from, seed),
                    "a nearer pixel");
        }
        Bitmap expected = bitmap_new(&analysis, bitmap.rows, bitmap.cols);
        Bitmap found = bitmap_copy(&analysis, &expected);
        bitmap_put(&expected, seed, is_found);
        grow_plainly(&bitmap, round % 2, &expected);
        Region region = bitmap_take_region(&analysis, &bitmap, seed, round % 2, &found);
        ck_assert(are_equal(&found, &expected) && region.area == bitmap_count(&expected));
        bitmap_free(&bitmap);
        bitmap_free(&expected);
        bitmap_free(&found);
        buffer_free(&analysis.stack);
    }
}
END_TEST

SUITE("bitmaps", a_closing_is_what_no_octagon_covers,
      regions_and_nearest_pixels_are_those_of_a_plain_search)
