/* The maze that a person sees in a picture: its floor, and its ends. */
#ifndef MAZED_FORMAT_VISION_RECOGNISE_H
#define MAZED_FORMAT_VISION_RECOGNISE_H

#include "format/vision/ends.h"

typedef enum {
    SHOWS_NO_PLAN,      /* shades, as in a photo, that no threshold parts into walls and floor */
    SHOWS_FADING_PAINT, /* a maze with a painted solution that cannot be told from the walls */
    SHOWS_PLAN,         /* walls or obstacles, without the outline of a maze */
    SHOWS_CELLS,        /* the same, with a pixel for each cell */
    SHOWS_MAZE,
} Subject;

typedef struct {
    Subject subject;
    Bitmap floor; /* of a maze, the outside is left out, but for a doorstep at each opening */
    bool floor_is_dark;
    bool may_be_negative; /* no maze was found, but the bright lines are thin enough for walls */
    bool has_paint;
    size_t mark_count;
    Ends ends;
    Outline outline; /* of a maze: its measures and openings, without its bitmaps */
} SeenMaze;

/* What the request says of the pixels. What it does not give is found in the picture. */
typedef struct {
    int threshold; /* if it is not given, the format's default */
    bool threshold_is_given;
    bool floor_is_dark;
    bool floor_is_given;
} PixelRules;

/* The caller frees the floor. */
SeenMaze recognise_maze(Analysis *analysis, const Image *image, PixelRules rules);

#endif
