#include "format/vision/marks.h"

#include <stdlib.h>

#include "format/vision/geometry.h"

enum {
    STRONG_CHROMA = 64, /* the largest channel less the smallest */
    FAINT_CHROMA = 20,
    FRINGE = 2, /* pixels around a mark that smoothing or JPEG blends with it */
    SAMPLES = 4096,
    MOST_OF_A_HUE = 5,
    SPECK_RATIO = 8, /* of areas */
};

static inline int brightest_channel(Rgba pixel) {
    pixel = rgba_on_white(pixel);
    return larger(pixel.red, larger(pixel.green, pixel.blue));
}

static inline int chroma_of(Rgba pixel) {
    pixel = rgba_on_white(pixel);
    return brightest_channel(pixel) - smaller(pixel.red, smaller(pixel.green, pixel.blue));
}

static inline Hue hue_above(Rgba pixel, int least_chroma) {
    pixel = rgba_on_white(pixel);
    int high = brightest_channel(pixel);
    int chroma = chroma_of(pixel);
    if (chroma < least_chroma) {
        return HUE_NONE;
    }
    int degrees = high == pixel.red     ? 60 * (pixel.green - pixel.blue) / chroma
                  : high == pixel.green ? 60 * (pixel.blue - pixel.red) / chroma + 120
                                        : 60 * (pixel.red - pixel.green) / chroma + 240;
    return degrees < -30 || degrees >= 270 ? HUE_PURPLE
           : degrees < 24                  ? HUE_RED
           : degrees < 72                  ? HUE_YELLOW
           : degrees < 174                 ? HUE_GREEN
                                           : HUE_BLUE;
}

Hue hue_of(Rgba pixel) {
    return hue_above(pixel, STRONG_CHROMA);
}

static void sort_by_hue(Analysis *analysis, const Image *image, Bitmap by_hue[HUE_NONE]) {
    const Rgba *pixel = image->colours;
    for (MazedCell cell = {0}; cell.row < image->rows && analysis_go_on(analysis, image->cols);
         cell.row++) {
        for (cell.col = 0; cell.col < image->cols; cell.col++) {
            Hue hue = hue_above(*pixel++, STRONG_CHROMA);
            if (hue == HUE_NONE) {
                continue;
            }
            if (!by_hue[hue].words) {
                by_hue[hue] = bitmap_new(analysis, image->rows, image->cols);
            }
            bitmap_put(&by_hue[hue], cell, true);
        }
    }
}

/* Thin coloured walls are strong in a few places only, and faint in all the others. */
static bool is_mostly_faint(const Image *image, const Bitmap *strong, Hue hue) {
    size_t faint = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        size_t index = image_index(image, box_sample(image_box(image), i));
        faint += hue_above(image_pixel(image, index), FAINT_CHROMA) == hue;
    }
    bool is_the_paper = faint > SAMPLES / 2;
    return !is_the_paper && faint > SAMPLES / 64 &&
           faint * image_pixel_count(image) / SAMPLES > 5 * bitmap_count(strong);
}

/* The letters of a word are one mark, and so is a patch whose hue wavers between two. */
static bool belong_together(const Mark *a, const Mark *b) {
    int32_t spacing = larger(box_extent(a->box), box_extent(b->box));
    spacing = smaller(spacing, smaller(box_height(a->box), box_height(b->box)) * 2) / 2;
    return boxes_meet(box_grown(a->box, a->hue == b->hue ? spacing : 0), b->box);
}

/* False if there is no room. */
static bool add_mark(Marks *marks, Mark mark) {
    for (size_t i = marks->count; i-- > 0;) {
        Mark other = marks->each[i];
        if (belong_together(&mark, &other)) {
            Mark joined = other.area > mark.area ? other : mark;
            joined.box = box_union(mark.box, other.box);
            joined.area = mark.area + other.area;
            mark = joined;
            marks->each[i] = marks->each[--marks->count];
            i = marks->count;
        }
    }
    if (marks->count == MOST_MARKS) {
        return false;
    }
    marks->each[marks->count++] = mark;
    return true;
}

/* False if the hue is spread over the picture. */
static bool add_patches(Analysis *analysis, Bitmap *pixels, Hue hue, Marks *marks) {
    int32_t widest = (larger(pixels->rows, pixels->cols) + 2) / 3;
    Bitmap unseen = bitmap_copy(analysis, pixels);
    bool is_patchy = true;
    for (MazedCell seed = {0};
         is_patchy && analysis_go_on(analysis, MOST_MARKS) && bitmap_next(&unseen, &seed);) {
        Region patch = bitmap_take_region(analysis, &unseen, seed, JOIN_CORNERS, NULL);
        Mark mark = {hue, patch.box, patch.area, seed};
        bitmap_nearest(pixels, patch.box, box_centre(patch.box), &mark.cell);
        is_patchy = box_extent(patch.box) <= widest && add_mark(marks, mark);
    }
    bitmap_free(&unseen);
    uint32_t largest = 0;
    for (const Mark *mark = marks->each; mark < marks->each + marks->count; mark++) {
        is_patchy &= smaller(box_height(mark->box), box_width(mark->box)) <= widest;
        largest = mark->hue == hue && mark->area > largest ? mark->area : largest;
    }
    size_t count = 0;
    for (const Mark *mark = marks->each; mark < marks->each + marks->count; mark++) {
        count += mark->hue == hue && mark->area >= largest / SPECK_RATIO;
    }
    return is_patchy && count <= MOST_OF_A_HUE;
}

static bool are_alike(Rgba a, Rgba b) {
    return abs(a.red - b.red) + abs(a.green - b.green) + abs(a.blue - b.blue) < 2 * STRONG_CHROMA;
}

/* Where the hue of walls lies between two, bits of them fall to the other. */
static bool is_bit_of(const Image *image, const Mark *mark, const Bitmap *spread) {
    MazedCell beside;
    return bitmap_nearest(spread, box_grown(mark->box, 1), mark->cell, &beside) &&
           are_alike(image_pixel(image, image_index(image, mark->cell)),
                     image_pixel(image, image_index(image, beside)));
}

/* The chroma that few pixels of the hue exceed. */
static int usual_chroma(const Image *image, Hue hue) {
    uint32_t counts[256] = {0};
    uint32_t total = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        Rgba pixel = image->colours[image_index(image, box_sample(image_box(image), i))];
        bool is_of_hue = hue_above(pixel, FAINT_CHROMA) == hue;
        counts[chroma_of(pixel)] += is_of_hue;
        total += is_of_hue;
    }
    int chroma = 255;
    for (uint32_t seen = counts[chroma]; chroma > 0 && seen <= total / 6;) {
        seen += counts[--chroma];
    }
    return chroma;
}

/* Where a hue is that of the walls or the floor, as red is of brown, a second mark of that hue has
 * to be much stronger than they are. */
static void add_stronger_patches(Analysis *analysis, const Image *image, Bitmap *pixels, Hue hue,
                                 Marks *marks) {
    int least = usual_chroma(image, hue) + STRONG_CHROMA;
    for (MazedCell cell = {0}; analysis_go_on(analysis, 1) && bitmap_next(pixels, &cell);
         cell.col++) {
        bitmap_put(pixels, cell, chroma_of(image->colours[image_index(image, cell)]) >= least);
    }
    Marks more = *marks;
    if (add_patches(analysis, pixels, hue, &more) && more.count == 2 &&
        more.each[1].area >= more.each[0].area / SPECK_RATIO) {
        *marks = more;
    }
}

void marks_find(Analysis *analysis, const Image *image, Marks *marks) {
    Bitmap by_hue[HUE_NONE] = {0};
    *marks = (Marks){0};
    if (image->colours) {
        sort_by_hue(analysis, image, by_hue);
    }
    for (Hue hue = 0; hue < HUE_NONE; hue++) {
        Marks more = *marks;
        if (by_hue[hue].words && !is_mostly_faint(image, &by_hue[hue], hue) &&
            add_patches(analysis, &by_hue[hue], hue, &more)) {
            *marks = more;
            bitmap_free(&by_hue[hue]);
        }
    }
    for (Hue hue = 0; hue < HUE_NONE; hue++) {
        marks->has_spread_colour |= by_hue[hue].words != NULL;
        for (size_t i = marks->count; i-- > 0;) {
            if (is_bit_of(image, &marks->each[i], &by_hue[hue])) {
                marks->each[i] = marks->each[--marks->count];
            }
        }
    }
    for (Hue hue = 0; hue < HUE_NONE; hue++) {
        if (marks->count == 1 && hue <= HUE_BLUE && by_hue[hue].words) {
            add_stronger_patches(analysis, image, &by_hue[hue], hue, marks);
        }
        bitmap_free(&by_hue[hue]);
    }
}

/* JPEG smears colour over the walls that a mark touches, but leaves them their brightness. So a
 * tinted pixel may be the mark's only if it is hardly more like a wall than the mark's middle is.
 */
static bool may_be_of_mark(const Image *image, const Mark *mark, MazedCell cell, int flips) {
    size_t index = image_index(image, cell);
    int level = image->levels[index] ^ flips;
    int middle = image->levels[image_index(image, mark->cell)] ^ flips;
    return hue_of(image->colours[index]) != HUE_NONE
               ? 10 * level >= 6 * middle
               : hue_above(image->colours[index], FAINT_CHROMA) == mark->hue &&
                     10 * level >= 9 * middle;
}

/* A thin, smoothed wall is no darker than a mark. But it is greyer than a blend of the mark with
 * white, and it leads on to pixels that are `surely_walls`. */
static bool is_surely_of_mark(const Image *image, const Mark *mark, MazedCell cell,
                              const Bitmap *surely_walls) {
    size_t index = image_index(image, cell);
    size_t middle = image_index(image, mark->cell);
    int channel = brightest_channel(image->colours[middle]);
    int whiter = larger(image->levels[index] - image->levels[middle], 0);
    int blend = channel + (255 - channel) * whiter / (256 - image->levels[middle]);
    return 8 * brightest_channel(image->colours[index]) >= 7 * blend ||
           !bitmap_has_any(surely_walls,
                           box_about(cell, smaller(box_extent(mark->box) * 2 / 5, 16)));
}

static void erase(Analysis *analysis, const Marks *marks, const Image *image, int flips,
                  const Bitmap *surely_walls, Bitmap *walls) {
    for (const Mark *mark = marks->each; mark < marks->each + marks->count; mark++) {
        Box box = box_intersection(box_grown(mark->box, FRINGE), bitmap_box(walls));
        for (MazedCell cell = box.low;
             cell.row <= box.high.row && analysis_go_on(analysis, box_width(box)); cell.row++) {
            for (cell.col = box.low.col; cell.col <= box.high.col; cell.col++) {
                if (bitmap_get(walls, cell) && may_be_of_mark(image, mark, cell, flips) &&
                    (!surely_walls || is_surely_of_mark(image, mark, cell, surely_walls))) {
                    bitmap_put(walls, cell, false);
                }
            }
        }
    }
}

void marks_erase(Analysis *analysis, const Marks *marks, const Image *image, Erasure erasure,
                 Bitmap *walls) {
    if (erasure != ERASE_SPARINGLY) {
        erase(analysis, marks, image, erasure == ERASE_FROM_DARK_FLOOR ? 255 : 0, NULL, walls);
        return;
    }
    Bitmap surely_walls = bitmap_copy(analysis, walls);
    erase(analysis, marks, image, 0, NULL, &surely_walls);
    erase(analysis, marks, image, 0, &surely_walls, walls);
    bitmap_free(&surely_walls);
}

static int by_falling_area(const void *a, const void *b) {
    const Mark *first = a;
    const Mark *second = b;
    return first->area != second->area ? (first->area < second->area) * 2 - 1
                                       : reads_before(second->cell, first->cell) * 2 - 1;
}

void marks_choose(Marks *marks) {
    Mark *each = marks->each;
    qsort(each, marks->count, sizeof *each, by_falling_area);
    while (marks->count > 2 && each[marks->count - 1].area < each[1].area / SPECK_RATIO) {
        marks->count--;
    }
    Mark primaries[MOST_MARKS];
    size_t count = 0;
    for (size_t i = 0; i < marks->count; i++) {
        primaries[count] = each[i];
        count += each[i].hue <= HUE_BLUE;
    }
    if (count == 2) {
        memcpy(each, primaries, 2 * sizeof *each);
        marks->count = 2;
    }
    if (marks->count == 2 && (each[0].hue == each[1].hue ? reads_before(each[1].cell, each[0].cell)
                                                         : each[1].hue < each[0].hue)) {
        Mark source = each[1];
        each[1] = each[0];
        each[0] = source;
    }
}
