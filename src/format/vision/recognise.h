/* The maze that a person sees in a picture: its floor, and its ends. */
#ifndef MAZED_FORMAT_VISION_RECOGNISE_H
#define MAZED_FORMAT_VISION_RECOGNISE_H

#include "format/vision/ends.h"

typedef enum {
    SHOWS_NO_PLAN, /* shades, as in a photo, that no threshold parts into walls and floor */
    SHOWS_PLAN,    /* walls or obstacles, without the outline of a maze */
    SHOWS_CELLS,   /* the same, with a pixel for each cell */
    SHOWS_OPEN_MAZE,
    SHOWS_MAZE, /* its outline is closed but for the openings */
} Subject;

typedef struct {
    Subject subject;
    Bitmap floor; /* of a maze, the outside is left out, but for a doorstep at each opening */
    bool floor_is_dark;
    bool may_be_negative; /* no maze was found, but the bright lines are thin enough for walls */
    bool has_paint;
    size_t mark_count;
    Ends ends;
    /* These are set for a maze: */
    int32_t corridor; /* its width in pixels */
    bool has_margin;
    bool has_sibling;
    size_t opening_count;
    Opening openings[MOST_OPENINGS];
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
