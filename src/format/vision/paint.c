/* Pixels of strong colour are sorted into five hues. A hue that is a few small patches gives marks,
 * and any other is spread. Later, paint_erase() takes both out of the walls that a threshold gave.
 */
#include "format/vision/paint.h"

#include <stdlib.h>

#include "base/array.h"

enum {
    STRONG_TINT = 60,     /* how far paint is from the drawing's colours; red is 255 from grey */
    FAINT_TINT = 20,      /* and how far its smoothed edge is */
    FADED = 120,          /* paint that dims to this in every channel is on its way to black */
    FRINGE = 2,           /* the pixels around paint that smoothing or JPEG blends with it */
    MOST_OF_A_HUE = 5,    /* more patches than this are a pattern, not marks */
    SPECK_RATIO = 8,      /* a patch with so many times less area than the marks is a speck */
    PICTURE_PER_MARK = 3, /* a mark is at most this fraction of the picture wide */
};

/* Where each hue begins, in degrees from pure red. Orange is parted between red and yellow. */
enum { RED_FROM = -30, YELLOW_FROM = 24, GREEN_FROM = 72, BLUE_FROM = 174, PURPLE_FROM = 270 };

static const float SINE_OF_60 = 0.866F; /* the primaries lie 120 degrees apart */
static const float FULL_INK = 1.5F; /* a thin line is paler than its ink, by up to this factor */

/* Ratios of brightness. */
static const double AS_BRIGHT = 0.88;    /* but for the noise of compression */
static const double HARDLY_DARKER = 0.6; /* less than half of the pixel is a black wall */

/* A colour without its brightness. Greys are at the origin, and a blend of two colours lies on the
 * line between them. */
typedef struct {
    float x;
    float y;
} Tint;

static Tint tint_of(Rgba pixel, float scale) {
    return (Tint){scale * ((float)pixel.red - (float)(pixel.green + pixel.blue) / 2),
                  scale * SINE_OF_60 * (float)(pixel.green - pixel.blue)};
}

static bool is_near_line(Tint tint, Tint from, Tint to, float reach) {
    Tint along = {to.x - from.x, to.y - from.y};
    Tint off = {tint.x - from.x, tint.y - from.y};
    float share = (off.x * along.x + off.y * along.y) / (along.x * along.x + along.y * along.y + 1);
    share = share < 0 ? 0 : share > 1 ? 1 : share;
    off = (Tint){off.x - share * along.x, off.y - share * along.y};
    return off.x * off.x + off.y * off.y < reach * reach;
}

/* Whether the pixel is no blend of the two tones and grey. */
static inline bool stands_out(const Tones *tones, Rgba pixel, int least) {
    if (rgba_chroma(pixel) < least) {
        return false;
    }
    Tint tint = tint_of(pixel, 1);
    Rgba dark = tones->dark.colour;
    Rgba bright = tones->bright.colour;
    return !is_near_line(tint, (Tint){0}, tint_of(dark, FULL_INK), (float)least) &&
           !is_near_line(tint, (Tint){0}, tint_of(bright, FULL_INK), (float)least) &&
           !is_near_line(tint, tint_of(dark, 1), tint_of(bright, 1), (float)least);
}

static Hue hue_of(Rgba pixel) {
    int high = rgba_brightest_channel(pixel);
    int chroma = larger(rgba_chroma(pixel), 1);
    int degrees = high == pixel.red     ? 60 * (pixel.green - pixel.blue) / chroma
                  : high == pixel.green ? 60 * (pixel.blue - pixel.red) / chroma + 120
                                        : 60 * (pixel.red - pixel.green) / chroma + 240;
    return degrees < RED_FROM || degrees >= PURPLE_FROM ? HUE_PURPLE
           : degrees < YELLOW_FROM                      ? HUE_RED
           : degrees < GREEN_FROM                       ? HUE_YELLOW
           : degrees < BLUE_FROM                        ? HUE_GREEN
                                                        : HUE_BLUE;
}

static Rgba pixel_at(const Paint *paint, MazedCell cell) {
    return rgba_on_white(paint->image->colours[image_index(paint->image, cell)]);
}

/* The pixels of one hue, and the sums of their channels. */
typedef struct {
    Bitmap pixels;
    uint64_t count, red, green, blue;
} HueLayer;

static void sort_by_hue(Analysis *analysis, const Paint *paint, HueLayer layers[HUE_COUNT]) {
    const Image *image = paint->image;
    const Rgba *next = image->colours;
    for (MazedCell cell = {0};
         cell.row < image->rows && deadline_allows(&analysis->deadline, image->cols); cell.row++) {
        for (cell.col = 0; cell.col < image->cols; cell.col++) {
            Rgba pixel = rgba_on_white(*next++);
            if (!stands_out(paint->tones, pixel, STRONG_TINT)) {
                continue;
            }
            HueLayer *layer = &layers[hue_of(pixel)];
            if (layer->count++ == 0) {
                layer->pixels = bitmap_new(analysis, image->rows, image->cols);
            }
            bitmap_put(&layer->pixels, cell, true);
            layer->red += pixel.red;
            layer->green += pixel.green;
            layer->blue += pixel.blue;
        }
    }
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

/* False unless the hue is a few patches, each small enough for a mark. */
static bool add_patches(Analysis *analysis, const Bitmap *pixels, Hue hue, Marks *marks) {
    int32_t widest = (larger(pixels->rows, pixels->cols) + PICTURE_PER_MARK - 1) / PICTURE_PER_MARK;
    Bitmap unseen = bitmap_copy(analysis, pixels);
    bool is_patchy = true;
    for (MazedCell seed = {0}; is_patchy && deadline_allows(&analysis->deadline, MOST_MARKS) &&
                               bitmap_next(&unseen, &seed);) {
        Region patch = bitmap_take_region(analysis, &unseen, seed, JOIN_CORNERS, NULL);
        Mark mark = {hue, patch.box, patch.area, seed};
        bitmap_nearest(pixels, patch.box, box_centre(patch.box), &mark.cell);
        is_patchy = box_extent(patch.box) <= widest && add_mark(marks, mark);
    }
    bitmap_free(&unseen);
    uint32_t largest = 0;
    for (const Mark *mark = marks->each; mark < marks->each + marks->count; mark++) {
        is_patchy &= box_height(mark->box) <= widest; /* a line of words may be wider */
        largest = mark->hue == hue && mark->area > largest ? mark->area : largest;
    }
    size_t count = 0;
    for (const Mark *mark = marks->each; mark < marks->each + marks->count; mark++) {
        count += mark->hue == hue && mark->area >= largest / SPECK_RATIO;
    }
    return is_patchy && count <= MOST_OF_A_HUE;
}

/* Where the hue of a line lies between two, bits of it fall to the other. */
static bool is_bit_of_spread(const Paint *paint, const Mark *mark) {
    MazedCell beside;
    if (!bitmap_nearest(&paint->spread, box_grown(mark->box, 1), mark->cell, &beside)) {
        return false;
    }
    Tint other = tint_of(pixel_at(paint, beside), 1);
    return is_near_line(tint_of(pixel_at(paint, mark->cell), 1), other, other, 2 * STRONG_TINT);
}

void paint_find(Analysis *analysis, const Image *image, const Tones *tones, Paint *paint) {
    *paint = (Paint){.image = image, .tones = tones};
    HueLayer layers[HUE_COUNT] = {0};
    if (image->colours) {
        paint->pixels = bitmap_new(analysis, image->rows, image->cols);
        paint->spread = bitmap_new(analysis, image->rows, image->cols);
        sort_by_hue(analysis, paint, layers);
    }
    for (Hue hue = 0; hue < HUE_COUNT; hue++) {
        HueLayer *layer = &layers[hue];
        if (layer->count == 0) {
            continue;
        }
        paint->usual[hue] = (Rgba){layer->red / layer->count, layer->green / layer->count,
                                   layer->blue / layer->count, 255};
        bitmap_unite(&paint->pixels, &layer->pixels);
        Marks more = paint->marks;
        if (add_patches(analysis, &layer->pixels, hue, &more)) {
            paint->marks = more;
        } else {
            paint->has_spread = true;
            bitmap_unite(&paint->spread, &layer->pixels);
        }
        bitmap_free(&layer->pixels);
    }
    Marks *marks = &paint->marks;
    for (size_t i = marks->count; i-- > 0;) {
        if (is_bit_of_spread(paint, &marks->each[i])) {
            marks->each[i] = marks->each[--marks->count];
        }
    }
}

void paint_free(Paint *paint) {
    bitmap_free(&paint->pixels);
    bitmap_free(&paint->spread);
}

/* As it would be if the floor were bright. */
static Rgba upright(Rgba pixel, bool floor_is_dark) {
    return floor_is_dark ? (Rgba){255 - pixel.red, 255 - pixel.green, 255 - pixel.blue, 255}
                         : pixel;
}

/* Whether there is paint around the pixel, and none that is much brighter. Paint may well grow
 * darker along a route, but a wall is darker than what lies beside it. */
static bool is_even_paint(const Paint *paint, MazedCell cell, bool floor_is_dark) {
    static const MazedCell AROUND[] = {{-FRINGE, 0}, {FRINGE, 0}, {0, -FRINGE}, {0, FRINGE}};
    int own = rgba_level(upright(pixel_at(paint, cell), floor_is_dark));
    int painted = 0;
    for (size_t i = 0; i < COUNT_OF(AROUND); i++) {
        MazedCell other = {cell.row + AROUND[i].row, cell.col + AROUND[i].col};
        if (!bitmap_get(&paint->pixels, other)) {
            continue;
        }
        if (own < AS_BRIGHT * rgba_level(upright(pixel_at(paint, other), floor_is_dark))) {
            return false;
        }
        painted++;
    }
    return painted >= 3;
}

/* JPEG smears colour over the walls that paint touches, but leaves them their brightness. So a
 * tinted pixel is paint only if it is hardly darker than that paint usually is. A thin, smoothed
 * wall is no darker, but it is greyer than any blend of the paint with white. */
static bool is_paint(const Paint *paint, MazedCell cell, bool floor_is_dark, bool is_wary) {
    Rgba pixel = pixel_at(paint, cell);
    if (!stands_out(paint->tones, pixel, FAINT_TINT) || !paint->usual[hue_of(pixel)].alpha) {
        return false;
    }
    bool is_strong = bitmap_get(&paint->pixels, cell);
    if (is_strong && (paint->tones->is_crisp || is_even_paint(paint, cell, floor_is_dark))) {
        return true;
    }
    Rgba usual = upright(paint->usual[hue_of(pixel)], floor_is_dark);
    pixel = upright(pixel, floor_is_dark);
    int level = rgba_level(pixel);
    int usual_level = rgba_level(usual);
    int channel = rgba_brightest_channel(usual);
    int blend = channel + (255 - channel) * larger(level - usual_level, 0) / (256 - usual_level);
    int faint_wall = floor_is_dark ? 255 - paint->tones->bright.faint : paint->tones->dark.faint;
    is_wary &= 2 * faint_wall >= HARDLY_DARKER * usual_level;
    return level >= (is_strong ? HARDLY_DARKER : AS_BRIGHT) * usual_level &&
           (!is_wary || rgba_brightest_channel(pixel) >= AS_BRIGHT * blend);
}

void paint_erase(Analysis *analysis, const Paint *paint, const Bitmap *pixels, bool floor_is_dark,
                 bool is_wary, Bitmap *walls) {
    Bitmap near = bitmap_copy(analysis, pixels);
    bitmap_dilate(analysis, &near, FRINGE);
    bitmap_intersect(&near, walls);
    for (MazedCell cell = {0}; deadline_allows(&analysis->deadline, 1) && bitmap_next(&near, &cell);
         cell.col++) {
        bitmap_put(walls, cell, !is_paint(paint, cell, floor_is_dark, is_wary));
    }
    bitmap_free(&near);
}

bool paint_fades(Analysis *analysis, const Paint *paint, const Bitmap *floor, bool floor_is_dark) {
    for (MazedCell cell = {0};
         deadline_allows(&analysis->deadline, 1) && bitmap_next(&paint->pixels, &cell);
         cell.col++) {
        Rgba pixel = pixel_at(paint, cell);
        int own = rgba_brightest_channel(upright(pixel, floor_is_dark));
        int usual = rgba_brightest_channel(upright(paint->usual[hue_of(pixel)], floor_is_dark));
        if (own < FADED && own < AS_BRIGHT * usual && bitmap_get(floor, cell) &&
            is_even_paint(paint, cell, floor_is_dark)) {
            return true;
        }
    }
    return false;
}

static int by_falling_area(const void *a, const void *b) {
    const Mark *first = a;
    const Mark *second = b;
    return first->area != second->area ? (first->area < second->area) * 2 - 1
                                       : reads_before(second->cell, first->cell) * 2 - 1;
}

void marks_sort_out(Marks *marks) {
    Mark *each = marks->each;
    qsort(each, marks->count, sizeof *each, by_falling_area);
    while (marks->count > 2 && each[marks->count - 1].area < each[1].area / SPECK_RATIO) {
        marks->count--;
    }
    if (marks->count == 2 && (each[0].hue == each[1].hue ? reads_before(each[1].cell, each[0].cell)
                                                         : each[1].hue < each[0].hue)) {
        Mark source = each[1];
        each[1] = each[0];
        each[0] = source;
    }
}
