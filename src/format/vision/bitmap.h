/* Sets of pixels, a bit each, and the morphology that finds a maze in them. */
#ifndef MAZED_FORMAT_VISION_BITMAP_H
#define MAZED_FORMAT_VISION_BITMAP_H

#include "base/buffer.h"
#include "base/stop.h"
#include "format/vision/geometry.h"
#include "grid/raster.h"

/* The deadline and the scratch memory of one analysis. Once the deadline's status is not MAZED_OK,
 * new bitmaps are empty and nothing here does anything, so a caller checks once, at the end. */
typedef struct {
    Deadline deadline;
    Buffer stack;
} Analysis;

/* Zeroed memory, or NULL. */
void *analysis_alloc(Analysis *analysis, size_t count, size_t item_size);

/* Each row starts a word, and its bits beyond `cols` are 0. Bitmaps that meet in one call have the
 * same size. Start one as {0}. */
typedef struct {
    int32_t rows;
    int32_t cols;
    size_t stride; /* words to a row */
    uint64_t *words;
} Bitmap;

Bitmap bitmap_new(Analysis *analysis, int32_t rows, int32_t cols);
Bitmap bitmap_copy(Analysis *analysis, const Bitmap *bitmap);
void bitmap_free(Bitmap *bitmap);

/* The pixels whose level is at most `threshold`. */
Bitmap bitmap_of_dark(Analysis *analysis, const uint8_t *levels, int32_t rows, int32_t cols,
                      int threshold);

static inline uint64_t *bitmap_row(const Bitmap *bitmap, int32_t row) {
    return bitmap->words + (size_t)row * bitmap->stride;
}

static inline Box bitmap_box(const Bitmap *bitmap) {
    return (Box){{0, 0}, {bitmap->rows - 1, bitmap->cols - 1}};
}

/* These take any cell and any box: what lies beyond the bitmap is clear, and stays so. */
static inline bool bitmap_get(const Bitmap *bitmap, MazedCell cell) {
    return box_holds(bitmap_box(bitmap), cell) &&
           bitmap_row(bitmap, cell.row)[cell.col >> 6] >> (cell.col & 63) & 1;
}

static inline void bitmap_put(Bitmap *bitmap, MazedCell cell, bool value) {
    if (box_holds(bitmap_box(bitmap), cell)) {
        uint64_t *word = &bitmap_row(bitmap, cell.row)[cell.col >> 6];
        *word = (*word & ~(UINT64_C(1) << (cell.col & 63))) | (uint64_t)value << (cell.col & 63);
    }
}

bool bitmap_has_any(const Bitmap *bitmap, Box box);
void bitmap_fill(Bitmap *bitmap, Box box);

/* The set pixel of the box that is nearest to `cell`, if there is one. */
bool bitmap_nearest(const Bitmap *bitmap, Box box, MazedCell cell, MazedCell *nearest);

/* Moves `cell` on to the first set pixel at or after it in reading order, if there is one. */
bool bitmap_next(const Bitmap *bitmap, MazedCell *cell);

void bitmap_invert(Bitmap *bitmap);
void bitmap_unite(Bitmap *bitmap, const Bitmap *other);
void bitmap_intersect(Bitmap *bitmap, const Bitmap *other);
void bitmap_subtract(Bitmap *bitmap, const Bitmap *other);
size_t bitmap_count(const Bitmap *bitmap);

/* The mean place of the set pixels. */
MazedCell bitmap_centroid(const Bitmap *bitmap);

/* How many sides of pixels lie between a set one and a clear one. */
size_t bitmap_perimeter(const Bitmap *bitmap);

/* The set pixels that have a clear one above, below or beside them. */
Bitmap bitmap_rim(Analysis *analysis, const Bitmap *bitmap);

/* Adds all that an octagon of that radius covers, centred on a set pixel. */
void bitmap_dilate(Analysis *analysis, Bitmap *bitmap, int32_t radius);

/* Adds all that an octagon, of that radius across, cannot cover without meeting a set pixel: a
 * morphological closing. With `from_outside` it has to slide in from beyond the edges. */
void bitmap_close(Analysis *analysis, Bitmap *bitmap, int32_t radius, bool from_outside);

/* Sets each pixel that is all that parts two set ones. */
void bitmap_bridge(Analysis *analysis, Bitmap *bitmap);

/* Erases the region of `seed`, and adds it to `into` unless that is NULL. Walls join at corners, so
 * that the floor between them does not. */
Region bitmap_take_region(Analysis *analysis, Bitmap *bitmap, MazedCell seed, Joining joining,
                          Bitmap *into);

/* Start it as {0}, and free `memory`. */
typedef struct {
    const Region *each;
    size_t count;
    Buffer memory;
} Regions;

/* Erases the regions of less than `min_area`, and lists the others in reading order. */
Regions bitmap_keep_regions(Analysis *analysis, Bitmap *bitmap, Joining joining, size_t min_area);

#endif
