/* Paint is strong colour that is neither the walls' nor the floor's: a drawn solution, or a mark.
 * A mark is a patch of it, such as people put at the ends of a maze. */
#ifndef MAZED_FORMAT_VISION_PAINT_H
#define MAZED_FORMAT_VISION_PAINT_H

#include "format/vision/tone.h"

/* Of two marks, the source is the one whose hue comes first. */
typedef enum { HUE_RED, HUE_GREEN, HUE_BLUE, HUE_YELLOW, HUE_PURPLE, HUE_COUNT } Hue;

typedef struct {
    Hue hue;
    Box box;
    uint32_t area;
    MazedCell cell; /* in its middle */
} Mark;

enum { MOST_MARKS = 64 };

typedef struct {
    Mark each[MOST_MARKS];
    size_t count;
} Marks;

/* The bitmaps have no size if the picture is grey. */
typedef struct {
    const Image *image;
    const Tones *tones;
    Bitmap pixels;
    Bitmap spread; /* the pixels of the hues that form no marks: lines, areas and scatterings */
    bool has_spread;
    Marks marks;
    Rgba usual[HUE_COUNT]; /* the mean colour of each hue; transparent if it is absent */
} Paint;

void paint_find(Analysis *analysis, const Image *image, const Tones *tones, Paint *paint);
void paint_free(Paint *paint);

/* Erases the paint among `pixels`, with its smoothed edges, from `walls`. If `is_wary`, it spares
 * what could be a thin wall that JPEG has tinted. */
void paint_erase(Analysis *analysis, const Paint *paint, const Bitmap *pixels, bool floor_is_dark,
                 bool is_wary, Bitmap *walls);

/* Whether paint on the floor fades to the walls' black or white, where it cannot be erased. */
bool paint_fades(Analysis *analysis, const Paint *paint, const Bitmap *floor, bool floor_is_dark);

/* Drops specks beside larger marks. If two are left, the source comes first. */
void marks_sort_out(Marks *marks);

#endif
