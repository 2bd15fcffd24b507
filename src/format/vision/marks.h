/* Patches of strong colour, with which people mark the ends of a maze. */
#ifndef MAZED_FORMAT_VISION_MARKS_H
#define MAZED_FORMAT_VISION_MARKS_H

#include "format/picture/image.h"
#include "format/vision/bitmap.h"

/* Of two marks, the source is the one whose hue comes first. */
typedef enum { HUE_RED, HUE_GREEN, HUE_BLUE, HUE_YELLOW, HUE_PURPLE, HUE_NONE } Hue;

/* HUE_NONE unless the colour is strong. */
Hue hue_of(Rgba pixel);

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
    bool has_spread_colour; /* some hue is that of walls, a floor or a line, and marks nothing */
} Marks;

void marks_find(Analysis *analysis, const Image *image, Marks *marks);

typedef enum { ERASE_SPARINGLY, ERASE_FROM_BRIGHT_FLOOR, ERASE_FROM_DARK_FLOOR } Erasure;

/* Erases the marks, with their smoothed edges, from `walls`. */
void marks_erase(Analysis *analysis, const Marks *marks, const Image *image, Erasure erasure,
                 Bitmap *walls);

/* Keeps the marks that may be ends, with the source first. Specks beside larger marks are none,
 * nor are other hues beside two that are red, green or blue. */
void marks_choose(Marks *marks);

#endif
