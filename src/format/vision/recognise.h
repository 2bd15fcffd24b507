/* The maze that a person sees in a picture: its floor, and its ends. */
#ifndef MAZED_FORMAT_VISION_RECOGNISE_H
#define MAZED_FORMAT_VISION_RECOGNISE_H

#include "format/vision/marks.h"
#include "format/vision/outline.h"

typedef enum {
    ENDS_UNKNOWN,
    ENDS_AT_OPENINGS,
    ENDS_AT_MARKS,
    ENDS_AT_OPENING_AND_MARK,
    ENDS_AT_OPENING_AND_CENTRE,
} EndsKind;

/* Start it as {0}. If the picture shows neither a maze nor two marks, it has no floor. */
typedef struct {
    Bitmap floor;
    OutlineKind outline;
    int32_t corridor; /* its width in pixels, where there is an outline */
    size_t edge;      /* the length of the corridors' sides, in pixels */
    bool has_margin;
    bool has_sibling;
    bool is_whole;
    bool is_negative; /* the floor is dark, though the request did not say so */
    size_t opening_count;
    Opening openings[MOST_OPENINGS];
    size_t mark_count;
    EndsKind ends_kind;
    MazedCell ends[2];
    bool ends_are_joined;
    /* For a picture without a floor: */
    bool may_be_maze;     /* it has a margin, and many lines within that */
    bool may_be_negative; /* of a maze with a pixel per cell */
    int better_threshold; /* if its darkest parts are above the usual one; else 0 */
} SeenMaze;

/* What the request says of the pixels. */
typedef struct {
    int threshold;
    bool threshold_is_given;
    bool floor_is_dark;
    bool floor_is_given;
} PixelRules;

/* `walls` are those of the picture read as cells. The caller frees `seen->floor`. */
void recognise_maze(Analysis *analysis, const Image *image, const Bitmap *walls, PixelRules rules,
                    SeenMaze *seen);

#endif
